"""Running a fight."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from rules.engine.combat.acting import Order
from rules.engine.combat.moves import is_waited_for
from rules.engine.combat.state import PARTY

from .. import access
from ..actions import encounters, fights, steps
from ..forms.fights import ActionForm, BeginForm, OverrideForm, TurnForm
from ..models import Combatant, Fight, Person
from ..queries import fights as queries
from .evening.whereabouts import senders_evening
from .fight_answers import address_of, open_afresh, show_with
from .http import form_page
from .identity import known_person, person_of
from .panels import come_back
from .withdrawn import leave_fight, or_else


@require_safe
@or_else(leave_fight)
def fight(request: HttpRequest, uid: str) -> HttpResponse:
    found = access.fight(person_of(request), uid).row
    picks = {name: request.GET.get(name, "") for name in ("actor", "target")}
    return redirect(address_of(found, log_page=request.GET.get("page", ""), **picks))


@require_POST
def begin(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), BeginForm(request.POST)
    viewer, found = access.fight(person, uid, referee=True)
    table = senders_evening(request, viewer).table if "session" in request.POST else None
    if form.is_valid():
        with form.showing_refusals():
            fights.begin(person, found, table=table, **form.cleaned_data)
            return open_afresh(request, found)
    return show_with(request, found, fight_turn_form=form)


@require_POST
def next_turn(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), TurnForm(request.POST)
    found = access.fight(person, uid, referee=True).row
    if "end" in request.POST:
        fights.end(person, found)
        return open_afresh(request, found, picked="")
    if form.is_valid():
        with form.showing_refusals():
            moment = request.POST.get("moment", "")
            if "attack" not in request.POST:
                fights.next_turn(person, found, moment, **form.cleaned_data)
            elif fights.attack_with_all(person, found, moment, **form.cleaned_data):
                _explain_a_second_turn(request, found)
            return come_back(request, found, actor="", target="")
    return show_with(request, found, fight_turn_form=form)


def _explain_a_second_turn(request: HttpRequest, before: Fight) -> None:
    """Say why no monster attacked, when the party ended one round and begins the next."""
    ended_a_round = before.turn == PARTY and (before.first != PARTY or not before.round)
    if ended_a_round and Fight.objects.filter(pk=before.pk, first=PARTY).exists():
        messages.info(request, "The party won the initiative, so it acts again first.")


@require_POST
def morale(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found = access.fight(person, uid, referee=True).row
    fights.check_morale(person, found)
    return come_back(request, found)


@require_POST
@or_else(leave_fight)
def act(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), ActionForm(request.POST)
    viewer, found = access.fight(person, uid)
    access.require(viewer.can_write)
    if "move" not in request.POST:
        picks = _new_picks(request, found)
        return come_back(request, address_of(found, **picks), **picks)
    if form.is_valid():
        with form.showing_refusals():
            order = form.order()
            dice = {name: form.cleaned_data[name] for name in ("d20s", "other_faces")}
            fights.act(person, found, order, **dice)
            picks = _picks_after(order, request.POST.get("target", ""), found)
            return come_back(request, address_of(found, **picks), **picks)
    if viewer.campaign.is_active:
        messages.error(request, form.every_error())
    return show_with(request, found, action_form=form)


def _new_picks(request: HttpRequest, fight: Fight) -> dict[str, str]:
    """Return the actor and target that were chosen. A new actor inherits only a monster to hit."""
    state, sent = queries.load(fight).state, request.POST
    actor, target = (state.find(sent.get(name, "")) for name in ("actor", "target"))
    if actor is None:
        return {"actor": "", "target": ""}
    is_new = actor.key != sent.get("picked_for", actor.key)
    if target and is_new and (actor.monster or not target.monster):
        target = None
    return {"actor": actor.key, "target": target.key if target else ""}


def _picks_after(order: Order, target_key: str, fight: Fight) -> dict[str, str]:
    """Return the picks to keep. Whoever has more to do stays in hand, and so does a monster hit."""
    state = queries.load(fight).state
    actor, target = state.find(order.actor), state.find(target_key)
    goes_on = actor is not None and is_waited_for(state, actor)
    stays = target is not None and target.is_worth_hitting and (goes_on or bool(target.monster))
    return {"actor": order.actor if goes_on else "", "target": target_key if stays else ""}


@form_page
def combatant(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    row = access.combatant(person, uid)
    if request.method != "POST":
        return redirect(address_of(row.fight, opened=row.uid))
    if "remove" in request.POST:
        encounters.take_out(person, row)
        return come_back(request, row.fight, opened="")
    if "target" in request.POST:
        fights.set_target(person, row, request.POST["target"])
        return come_back(request, row.fight, **_stale_target(request))
    return _override(request, person, row)


def _stale_target(request: HttpRequest) -> dict[str, str]:
    """Return a pick that clears the target, if the row says that it is in the acting block."""
    return {"target": ""} if "is_marked" in request.POST else {}


def _override(request: HttpRequest, person: Person, row: Combatant) -> HttpResponse:
    fighter = queries.load(row.fight).state.find(row.uid)
    if fighter is None:
        messages.info(request, "That combatant's part in the fight is over.")
        return come_back(request, row.fight)
    form = OverrideForm(request.POST, fighter)
    if form.is_valid():
        with form.showing_refusals():
            fights.override(person, row, form.override())
            now = queries.load(row.fight).state.find(row.uid)
            picks = {} if now and now.is_worth_hitting else _stale_target(request)
            if "from_editor" in request.POST:
                picks["opened"] = ""
            return come_back(request, row.fight, **picks)
    if not {"from_editor", "from_row"} & set(request.POST):  # The field may be out of sight.
        messages.error(request, form.every_error())
    return show_with(request, row.fight, change_form=form)


@require_POST
def undo(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    step = access.step(person, uid)
    steps.undo_step(person, step)
    messages.success(request, f"Undone: {step.lines[0]['headline']}")
    return come_back(request, step.owner)
