"""The list of fights, and preparing one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine.combat.simulate import MAX_ROUNDS, TACTICS
from rules.engine.combat.state import FOES, PARTY

from .. import access
from ..actions import encounters
from ..forms.fights import AboardForm, FightNameForm, MonstersForm
from ..presenters.deadliness import present_deadliness
from ..presenters.fights import tell_venue
from ..queries import fights as queries
from .fights import fight_page
from .http import form_page, posted
from .identity import known_person, person_of

PAGE_SIZE = 30


@form_page
def index(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), FightNameForm(posted(request))
    viewer = access.campaign(person, uid)
    if form.is_valid() and "name" in request.POST:
        return redirect(encounters.prepare(person, viewer.campaign, form.cleaned_data["name"]))
    page = Paginator(queries.fights(viewer), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "fights/index.html", {"viewer": viewer, "page": page, "form": form})


@require_POST
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, fight = access.fight(person, uid, referee=True)
    if "delete" in request.POST:
        encounters.delete(person, fight)
        messages.success(request, "Deleted. You can undo that under Manage.")
        return redirect("fights", viewer.campaign.uid)
    if "aboard" in request.POST:
        place = AboardForm(request.POST, fight)
        if place.is_valid():
            with place.showing_refusals():
                encounters.set_aboard(person, fight, place.cleaned_data["aboard"])
                return redirect(fight)
        return fight_page(request, viewer, fight, aboard_form=place)
    form = FightNameForm(request.POST)
    if form.is_valid():
        with form.showing_refusals():
            encounters.rename(person, fight, form.cleaned_data["name"])
            return redirect(fight)
    return fight_page(request, viewer, fight, name_form=form)


@require_POST
def add_monsters(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, fight = access.fight(person, uid, referee=True)
    form = MonstersForm(request.POST, viewer.campaign)
    if form.is_valid():
        with form.showing_refusals():
            encounters.add_monsters(person, fight, **form.cleaned_data)
            return redirect(fight)
    return fight_page(request, viewer, fight, monsters_form=form)


@require_POST
def add_characters(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    fight = access.fight(person, uid, referee=True)[1]
    uids = [uid for uid in request.POST.getlist("character") if uid.isalnum()]
    encounters.add_characters(person, fight, uids)
    return redirect(fight)


@require_safe
def deadliness(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, fight = access.fight(person_of(request), uid, referee=True)
    loaded = queries.load(fight)
    state = loaded.state
    context = {"viewer": viewer, "fight": fight, "tactics": TACTICS, "most_rounds": MAX_ROUNDS}
    if not state.beaten:
        context["found"], context["bars"] = present_deadliness(state)
        context["sizes"] = [len(state.side(side)) for side in (PARTY, FOES)]
        context["aboard"] = tell_venue(loaded.venue)
        context["needs_holy_water"] = any(foe.regenerates for foe in state.side(FOES))
    return render(request, "fights/deadliness.html", context)
