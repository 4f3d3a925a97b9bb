from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from .. import access
from ..actions import effects, hit_points, rolls
from ..forms.rolls import ModifierForm, SituationForm, TrayForm
from ..models import Campaign, Character, Person
from . import roll_memory
from .http import is_htmx, previous_page
from .identity import known_person
from .sheet import sheet_page
from .sheet_tabs import PLAY


@require_POST
def attempt(request: HttpRequest, uid: str) -> HttpResponse:
    """Keeps the options, and rolls if an attempt was tapped, or takes the time to prepare it."""
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    character, form = rights.character, SituationForm(request.POST)
    if not rights.is_referee:
        form.retype("secret", "")
    if "prepare" in request.POST:
        form.retype("prepared", "on")
    form.one_target(roll_memory.options(request, character))
    if "clear" in request.POST:
        roll_memory.keep_options(request, character, {"secret": form.data.get("secret", "")})
        return redirect(character)
    if form.is_valid():
        with form.showing_refusals():
            if chosen := request.POST.get("attempt") or request.POST.get("prepare"):
                dice = {name: form.cleaned_data[name] for name in ("d20s", "other_faces", "secret")}
                roll = rolls.roll_attempt(person, character, chosen, form.situation(), **dice)
                roll_memory.show_result(request, character, roll)
            typed = form.typed(without=form.ONE_ROLL if chosen else ())
            roll_memory.keep_options(request, character, typed)
            if is_htmx(request):  # the commonest tap of all is spared a second round trip
                return sheet_page(request, access.character(person, uid))
            return redirect(character)
    roll_memory.clear_result(request)
    messages.error(request, form.every_error())
    return sheet_page(request, rights, PLAY, options=form)


@require_POST
def tray(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    form = TrayForm(request.POST)
    if _roll_tray(request, person, rights.character, form):
        return redirect(rights.character)
    return sheet_page(request, rights, PLAY, tray=form)


def _roll_tray(
    request: HttpRequest, person: Person, place: Character | Campaign, form: TrayForm
) -> bool:
    if form.is_valid():
        with form.showing_refusals():
            roll = rolls.roll_dice(person, place, **form.cleaned_data)
            roll_memory.show_result(request, place, roll)
            roll_memory.keep_tray(request)
            return True
    if form.is_bound:
        roll_memory.clear_result(request)
    return False


@require_POST
def heal(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    roll = access.own_roll(person, uid)
    patient = hit_points.apply_healing(person, roll, request.POST.get("patient", ""))
    messages.success(request, f"{patient.name} is at {patient.hp} of {patient.max_hp} hit points.")
    roll_memory.clear_result(request)
    return redirect(previous_page(request))


@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    roll_memory.clear_result(request)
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
    return redirect(character)


@require_POST
def add_modifier(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    form = ModifierForm(request.POST)
    if form.is_valid():
        with form.showing_refusals():
            effects.add_modifier(person, rights.character, **form.cleaned_data)
            return redirect(rights.character)
    return sheet_page(request, rights, PLAY, modifier_form=form)
