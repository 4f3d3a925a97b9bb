"""Where the Ship tab's forms are sent, during a combat."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from rules.engine.ships import BOARDING

from .. import access
from ..access import Viewer
from ..actions import ship_combats
from ..forms.ships import ExchangeForm, RepairForm
from ..models import Edit, ShipCombat
from .evening.ship import senders_session, ship_tab, show_refused
from .identity import known_person, person_of
from .panels import come_back
from .withdrawn import or_else

# Who boards, for each of the referee's buttons that ends a combat in boarding.
BOARDERS = {"boarding": ship_combats.OURS, "boarded": ship_combats.THEIRS}


def _back_to_the_ship(request: HttpRequest, uid: str) -> HttpResponse | None:
    """Return a redirect for a member whose ship combat has been undone, and so has no row left."""
    if ShipCombat.objects.filter(uid=uid).exists():
        return None
    started = Edit.objects.filter(table="shipcombat", after__uid=uid).first()
    if started is None or started.change.campaign is None:
        return None
    viewer = access.member(person_of(request), started.change.campaign)
    messages.info(request, "The referee took back the start of that ship combat.")
    return come_back(request, ship_tab(viewer.campaign), stage="ship", combat="")


@require_safe
@or_else(_back_to_the_ship)
def combat(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, found = access.ship_combat(person_of(request), uid)
    # With no pick, the tab follows the combat under way, and then goes back to the ship.
    return redirect(ship_tab(viewer.campaign, found if found.ending else None))


def _round(request: HttpRequest) -> int:
    text = request.POST.get("round", "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _carry_on(request: HttpRequest, viewer: Viewer, found: ShipCombat) -> HttpResponse:
    """Return to the combat or, for a referee when it has come to boarding, go on to its fight."""
    found.refresh_from_db()
    if viewer.is_referee and found.ending == BOARDING and found.fight:
        return come_back(request, found, stage="fight", fight=found.fight.uid, opened="")
    return come_back(request, found)


@require_POST
@or_else(_back_to_the_ship)
def fly(request: HttpRequest, uid: str, side: int) -> HttpResponse:
    """Take a ship's choice for the round, or its decision after one."""
    person = known_person(request)
    viewer, found = access.ship_combat(person, uid, writing=True)
    access.require(side in (ship_combats.OURS, ship_combats.THEIRS))
    session = senders_session(request, viewer)
    if option := request.POST.get("decision"):
        ship_combats.decide(person, found, side, option, session=session)
    else:
        choice = request.POST.get("choice", "")
        ship_combats.choose(person, found, side, choice, _round(request), session=session)
    return _carry_on(request, viewer, found)


@require_POST
@or_else(_back_to_the_ship)
def roll(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), ExchangeForm(request.POST)
    viewer, found = access.ship_combat(person, uid, writing=True)
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            ship_combats.roll_exchange(
                person,
                found,
                _round(request),
                faces=clean["faces"],
                foe_faces=clean["foe_faces"],
                called=(clean["verdict"], clean["foe_verdict"]),
                session=senders_session(request, viewer),
            )
            return come_back(request, found)
    return show_refused(request, viewer.campaign, "ship_exchange_form", form)


@require_POST
@or_else(_back_to_the_ship)
def repair(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), RepairForm(request.POST)
    viewer, found = access.ship_combat(person, uid, writing=True)
    if form.is_valid() and "repair" in request.POST:
        with form.showing_refusals():
            who, _, slug = request.POST["repair"].rpartition(" ")
            faces, session = form.cleaned_data["faces"], senders_session(request, viewer)
            ship_combats.repair(person, found, who, slug, faces=faces, session=session)
            return come_back(request, found)
    return show_refused(request, viewer.campaign, "ship_repair_form", form)


@require_POST
@or_else(_back_to_the_ship)
def override(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, found = access.ship_combat(person, uid)
    access.require(viewer.is_referee)
    ending, session = request.POST.get("end", ""), senders_session(request, viewer)
    if ending in BOARDERS:
        boarder = BOARDERS[ending]
        ship_combats.call_off(person, found, boarding=True, boarder=boarder, session=session)
    elif ending:
        ship_combats.call_off(person, found, session=session)
    else:
        side = ship_combats.THEIRS if request.POST.get("side") == "1" else ship_combats.OURS
        slug, on = request.POST.get("on") or request.POST.get("off", ""), "on" in request.POST
        ship_combats.override(person, found, side, slug, on=on, session=session)
    return _carry_on(request, viewer, found)
