"""The party's ship, between combats."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine import book

from .. import access
from ..access import Viewer
from ..actions import ship_combats, ships
from ..forms.base import Form
from ..forms.ships import CombatForm, RepairForm, ShipForm
from ..presenters.ships import present_repairers, tell_ending
from ..queries import ships as queries
from ..queries.characters import party
from . import roll_memory
from .identity import known_person, person_of

RECENT_COMBATS = 10


@require_safe
def ship(request: HttpRequest, uid: str) -> HttpResponse:
    return _page(request, access.campaign(person_of(request), uid))


def _page(request: HttpRequest, viewer: Viewer, **sent: Form) -> HttpResponse:
    campaign, found = viewer.campaign, queries.ship_of(viewer.campaign)
    combats = campaign.ship_combats.order_by("-id")[:RECENT_COMBATS]
    context: dict[str, Any] = {
        "viewer": viewer,
        "ship": found,
        "form": ShipForm(None, viewer, found),
        "live": queries.live_combat(campaign),
        "combats": [(combat, tell_ending(combat)) for combat in combats],
        "result": roll_memory.result(request, campaign),
        "repair_form": RepairForm(),
    }
    if found:
        able = party(campaign).filter(rest=0).prefetch_related("items") if found.damage else []
        context |= {
            "vessel": queries.own_vessel(found),
            "pilot": queries.pilot_of(found),
            "why_no_pilot": queries.why_no_pilot(found),
            "damage": [book.SHIP_DAMAGE[slug] for slug in found.damage],
            "repairers": present_repairers(able, found, viewer),
            "combat_form": viewer.is_referee and CombatForm(None, campaign),
        }
    return render(request, "ships/ship.html", context | sent)


@require_POST
def save(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, writing=True)
    form = ShipForm(request.POST, viewer, queries.ship_of(viewer.campaign))
    if form.is_valid():
        with form.showing_refusals():
            ships.save_ship(person, viewer.campaign, form.facts(), form.cleaned_data["seen"])
            messages.success(request, "Saved.")
            return redirect("ship", uid)
    return _page(request, viewer, form=form)


@require_POST
def repair(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), RepairForm(request.POST)
    viewer = access.campaign(person, uid, writing=True)
    who, _, slug = request.POST.get("repair", "").partition(" ")
    character = next((c for c in party(viewer.campaign) if c.uid == who), None)
    if form.is_valid() and character:
        with form.showing_refusals():
            faces = form.cleaned_data["faces"]
            roll = ships.repair_in_port(person, character, slug, faces=faces)
            roll_memory.show_result(request, viewer.campaign, roll)
            return redirect("ship", uid)
    return _page(request, viewer, repair_form=form)


@require_POST
def start_combat(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    form = CombatForm(request.POST, viewer.campaign)
    if form.is_valid():
        with form.showing_refusals():
            return redirect(ship_combats.start(person, viewer.campaign, **form.details()))
    return _page(request, viewer, combat_form=form)
