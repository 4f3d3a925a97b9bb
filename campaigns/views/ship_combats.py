from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine import book

from .. import access
from ..access import Viewer
from ..actions import ship_combats
from ..forms.base import Form
from ..forms.ships import ExchangeForm, RepairForm
from ..models import Fight, ShipCombat
from ..presenters.ships import present_combat
from ..queries.ships import ship_of
from .fights import log_context
from .identity import known_person, person_of
from .withdrawn import leave_ship_combat, or_else

# Who boards, for each of the referee's buttons that ends a combat in boarding.
BOARDERS = {"boarding": ship_combats.OURS, "boarded": ship_combats.THEIRS}


@require_safe
@or_else(leave_ship_combat)
def combat(request: HttpRequest, uid: str) -> HttpResponse:
    return _page(request, *access.ship_combat(person_of(request), uid))


def _page(request: HttpRequest, viewer: Viewer, found: ShipCombat, **sent: Form) -> HttpResponse:
    ship, fight = ship_of(viewer.campaign), found.fight
    assert ship
    may_see_fight = fight and (
        fight.state in Fight.SHOWN_TO_PLAYERS or (fight.is_prepared and viewer.is_referee)
    )
    context = log_context(request, viewer, found) | {
        "viewer": viewer,
        "combat": found,
        "shown": present_combat(found, ship, viewer),
        "fight": fight if may_see_fight else None,
        "page_url": found.get_absolute_url() if sent else "",
        "exchange_form": ExchangeForm(),
        "repair_form": RepairForm(),
        "damage_table": book.SHIP_DAMAGE.values(),
    }
    return render(request, "ships/combat.html", context | sent)


def _round(request: HttpRequest) -> int:
    text = request.POST.get("round", "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0


@require_POST
@or_else(leave_ship_combat)
def fly(request: HttpRequest, uid: str, side: int) -> HttpResponse:
    """A ship's choice for the round, or its decision after one."""
    person = known_person(request)
    found = access.ship_combat(person, uid, writing=True)[1]
    access.require(side in (ship_combats.OURS, ship_combats.THEIRS))
    if option := request.POST.get("decision"):
        ship_combats.decide(person, found, side, option)
    else:
        ship_combats.choose(person, found, side, request.POST.get("choice", ""), _round(request))
    return redirect(found)


@require_POST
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
            )
            return redirect(found)
    return _page(request, viewer, found, exchange_form=form)


@require_POST
def repair(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), RepairForm(request.POST)
    viewer, found = access.ship_combat(person, uid, writing=True)
    if form.is_valid() and "repair" in request.POST:
        with form.showing_refusals():
            who, _, slug = request.POST["repair"].rpartition(" ")
            faces = form.cleaned_data["faces"]
            ship_combats.repair(person, found, who, slug, faces=faces)
            return redirect(found)
    return _page(request, viewer, found, repair_form=form)


@require_POST
def override(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, found = access.ship_combat(person, uid)
    access.require(viewer.is_referee)
    ending = request.POST.get("end", "")
    if ending in BOARDERS:
        ship_combats.call_off(person, found, boarding=True, boarder=BOARDERS[ending])
    elif ending:
        ship_combats.call_off(person, found)
    else:
        side = ship_combats.THEIRS if request.POST.get("side") == "1" else ship_combats.OURS
        slug = request.POST.get("on") or request.POST.get("off", "")
        ship_combats.override(person, found, side, slug, on="on" in request.POST)
    return redirect(found)
