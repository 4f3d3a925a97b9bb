"""What a sheet's Play tab sends: rolls, healing and effects."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rules.engine.attempts import talents
from rules.engine.combat.aiming import is_expertise

from .. import access
from ..actions import effects, hit_points, rolls
from ..forms.rolls import ModifierForm, SituationForm, TrayForm
from ..models import Character, Person, Roll, Step
from ..queries.fights import fight_of
from ..queries.playing import is_worth_hitting
from . import roll_memory
from .http import is_htmx, previous_page
from .identity import known_person
from .panels import come_back, show_here
from .results import show_refusal, show_result


@require_POST
def attempt(request: HttpRequest, uid: str) -> HttpResponse:
    """Keep the options, and roll if an attempt was tapped, or take the time to prepare it."""
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    character, form = rights.character, SituationForm(request.POST, rights.character.rulebook)
    if not rights.is_referee:
        form.retype("secret", "")
    if "prepare" in request.POST:
        form.retype("prepared", "on")
    form.one_target(before := roll_memory.options(request, character))
    if "clear" in request.POST:
        kept = {name: value for name, value in form.typed().items() if name in ("secret", "target")}
        roll_memory.keep_options(request, character, kept)
        return come_back(request, character)
    if form.is_valid():
        chosen = request.POST.get("attempt") or request.POST.get("prepare")
        if not chosen:
            roll_memory.keep_options(request, character, form.typed())
            return come_back(request, character)
        with form.showing_refusals():
            made = _roll(request, person, character, chosen, form)
            kept = form.typed(without=form.ONE_ROLL)
            if isinstance(made, Step) and not is_worth_hitting(made, kept.get("target", "")):
                kept.pop("target", None)  # so that the sheet offers the next one
            # Most rolls leave the buttons as they were. A healer's may have an offer to withdraw.
            is_healer = any(talent.heals for talent in talents(character.build))
            is_same = isinstance(made, Roll) and before == form.typed() == kept and not is_healer
            roll_memory.keep_options(request, character, kept)
            return show_result(request, rights, made, is_form_unchanged=is_same)
    messages.error(request, form.every_error())
    return show_refusal(request, rights, options=form)


def _roll(
    request: HttpRequest, person: Person, character: Character, chosen: str, form: SituationForm
) -> Roll | Step:
    dice = {name: form.cleaned_data[name] for name in ("d20s", "other_faces", "secret")}
    aim, shown = form.aim(), request.POST.get("fight")
    if shown is not None or aim.target or aim.patient:
        aim = replace(aim, anyway=shown is None or chosen in request.POST.getlist("anyway"))
        return rolls.roll_from_sheet(
            person, character, chosen, form.situation(), aim, fight_shown=shown, **dice
        )
    # A script that knows nothing of fights gets the plain roll that it has always had.
    roll = rolls.roll_attempt(person, character, chosen, form.situation(), **dice)
    if not is_expertise(chosen, character.rulebook) and fight_of(character):
        messages.info(request, "That roll named no target, so it didn't count in the fight.")
    return roll


@require_POST
def tray(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    form = TrayForm(request.POST)
    if form.is_valid():
        with form.showing_refusals():
            roll = rolls.roll_dice(person, rights.character, **form.cleaned_data)
            roll_memory.keep_tray(request)
            return show_result(request, rights, roll)
    return show_refusal(request, rights, tray=form)


@require_POST
def heal(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    roll = access.own_roll(person, uid)
    patient = hit_points.apply_healing(person, roll, request.POST.get("patient", ""))
    messages.success(request, f"{patient.name} is at {patient.hp} of {patient.max_hp} hit points.")
    if is_htmx(request) and roll.character:
        return show_here(request, roll.character, redraw=["result"], result=None)
    return redirect(previous_page(request))


@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    """Put a result away by drawing its page again, since a result is shown only once."""
    return redirect(previous_page(request))


@require_POST
def switch_effect(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    key = request.POST.get("on") or request.POST.get("off", "")
    if "remove" in request.POST:
        effects.remove_modifier(person, character, request.POST["remove"])
    else:
        effects.set_effect(person, character, key, on="on" in request.POST)
    return come_back(request, character)


@require_POST
def add_modifier(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    form = ModifierForm(request.POST)
    if form.is_valid():
        with form.showing_refusals():
            effects.add_modifier(person, character, **form.cleaned_data)
            return come_back(request, character)
    return show_here(request, character, modifier_form=form)
