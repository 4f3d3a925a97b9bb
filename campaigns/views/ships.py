"""Where the Ship tab's forms are sent, between combats."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..actions import ship_combats, ships
from ..forms.ships import CombatForm, RepairForm, ShipForm
from ..queries.characters import party
from ..queries.ships import ship_of
from .evening.ship import senders_session, ship_tab, show_refused
from .identity import known_person, person_of
from .panels import come_back, show_here


@require_safe
def ship(request: HttpRequest, uid: str) -> HttpResponse:
    return redirect(ship_tab(access.campaign(person_of(request), uid).campaign))


@require_POST
def save(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, writing=True)
    form = ShipForm(request.POST, viewer, ship_of(viewer.campaign))
    if form.is_valid():
        with form.showing_refusals():
            ships.save_ship(person, viewer.campaign, form.facts(), form.cleaned_data["seen"])
            messages.success(request, "Saved.")
            return come_back(request, ship_tab(viewer.campaign))
    return show_refused(request, viewer.campaign, "ship_form", form)


@require_POST
def repair(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), RepairForm(request.POST)
    campaign = access.campaign(person, uid, writing=True).campaign
    who, _, slug = request.POST.get("repair", "").partition(" ")
    character = next((c for c in party(campaign) if c.uid == who), None)
    if character is None:
        form.refuse(None, "Choose a repair for a character who is still in play.")
    elif form.is_valid():
        with form.showing_refusals():
            roll = ships.repair_in_port(person, character, slug, faces=form.cleaned_data["faces"])
            return show_here(request, ship_tab(campaign), ship_repair_roll=roll)
    return show_refused(request, campaign, "ship_repair_form", form)


@require_POST
def start_combat(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign, session = viewer.campaign, senders_session(request, viewer)
    form = CombatForm(request.POST, campaign, session)
    if form.is_valid():
        with form.showing_refusals():
            combat = ship_combats.start(person, campaign, **form.details(), session=session)
            return come_back(request, combat, combat="", log_page="")
    return show_refused(request, campaign, "ship_combat_form", form)
