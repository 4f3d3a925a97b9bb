"""Preparing a fight, and changing who is in it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from rules.engine import book
from rules.engine.combat.simulate import MAX_ROUNDS, TACTICS
from rules.engine.combat.state import FOES, PARTY

from .. import access
from ..actions import encounters, reactions, sightings
from ..actions.loot import set_loot
from ..forms.fights import (
    AboardForm,
    FightNameForm,
    MonstersForm,
    NameOnlyForm,
    PlannedLootForm,
    ReactionForm,
    counted_monsters,
)
from ..jobs.waiting import slow
from ..models import Fight
from ..models.base import MAX_NAME
from ..presenters.deadliness import present_deadliness
from ..queries import fights as queries
from .evening.whereabouts import senders_evening
from .fight_answers import ALL, open_afresh, show_with, stage_address
from .http import form_page
from .identity import known_person, person_of
from .panels import Context, come_back, show_here


@form_page
def index(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), FightNameForm(request.POST)
    viewer = access.campaign(person, uid)
    address = stage_address(viewer.campaign, fight=ALL)
    if "name" not in request.POST:
        return redirect(address)
    if form.is_valid():
        name, table = form.cleaned_data["name"], senders_evening(request, viewer).table
        return open_afresh(request, encounters.prepare(person, viewer.campaign, name, table=table))
    return show_here(request, address, new_fight_form=form)


@require_POST
def fight_these(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    monsters, table = counted_monsters(request.POST), senders_evening(request, viewer).table
    fight = sightings.fight_these(person, viewer.campaign, monsters, table=table)
    return open_afresh(request, fight)


@require_POST
def reaction(request: HttpRequest, uid: str) -> HttpResponse:
    """Roll for the monsters of the `fight` that is named, or else for each `monster`."""
    person, form = known_person(request), ReactionForm(request.POST)
    viewer = access.campaign(person, uid, referee=True)
    campaign, fight_uid = viewer.campaign, request.POST.get("fight", "")
    fight = queries.fights(viewer).filter(uid=fight_uid).first() if fight_uid.isalnum() else None
    if fight:
        foes = queries.load(fight).state.side(FOES)
        monsters = [foe.monster for foe in foes if foe.monster and not foe.has_fallen]
    else:
        names = dict.fromkeys(name[:MAX_NAME] for name in request.POST.getlist("monster"))
        found = [sightings.monster_called(campaign, name) for name in names]
        monsters = [monster for monster, _ in found]
    if form.is_valid():
        with form.showing_refusals():
            roll = reactions.roll_reaction(
                person,
                campaign,
                monsters,
                form.cleaned_data["speaker"],
                table=senders_evening(request, viewer).table,
                faces=form.cleaned_data["faces"],
                secret=form.cleaned_data["secret"],
            )
            if fight or "tell" in request.POST:  # A phone has the feed in another tab.
                messages.info(request, roll.lines[0]["headline"])
            if fight is None:
                return come_back(request, stage_address(campaign))
            return come_back(request, fight, opened="")
    if fight:
        return show_with(request, fight, reaction_form=form)
    messages.error(request, form.every_error())
    return come_back(request, stage_address(campaign))


@require_POST
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, fight = access.fight(person, uid, referee=True)
    if "delete" in request.POST:
        encounters.delete(person, fight)
        messages.success(request, "Deleted. You can undo that under Manage.")
        return open_afresh(request, fight, picked=ALL)
    if "carry_on" in request.POST:
        encounters.carry_on_at(person, fight, senders_evening(request, viewer).table)
        return open_afresh(request, fight)
    if "aboard" in request.POST:
        place = AboardForm(request.POST, fight)
        if place.is_valid():
            with place.showing_refusals():
                encounters.set_aboard(person, fight, place.cleaned_data["aboard"])
                return come_back(request, fight, opened="")
        return show_with(request, fight, aboard_form=place)
    form = FightNameForm(request.POST, fight)
    if form.is_valid():
        with form.showing_refusals():
            encounters.rename(person, fight, form.cleaned_data["name"])
            return come_back(request, fight, opened="")
    return show_with(request, fight, fight_name_form=form)


@require_POST
def loot(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    fight = access.fight(person, uid, referee=True).row
    form = PlannedLootForm(request.POST, fight)
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            set_loot(person, fight, clean["loot"], clean["loot_credits"])
            return come_back(request, fight, opened="")
    return show_with(request, fight, fight_loot_form=form)


@require_POST
def add_monsters(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, fight = access.fight(person, uid, referee=True)
    form = MonstersForm(request.POST, viewer.campaign)
    if form.is_valid():
        with form.showing_refusals():
            encounters.add_monsters(person, fight, **form.cleaned_data)
            return come_back(request, fight, opened="")
    return show_with(request, fight, monsters_form=form)


@require_POST
def add_characters(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, fight = access.fight(person, uid, referee=True)
    if "tonight" in request.POST:
        encounters.use_tonights_party(person, fight, senders_evening(request, viewer).table)
    else:
        uids = [uid for uid in request.POST.getlist("character") if uid.isalnum()]
        encounters.add_characters(person, fight, uids)
    return come_back(request, fight, opened="")


@require_POST
def add_name_only(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, fight = access.fight(person, uid, referee=True)
    tonight = queries.party_at(viewer.campaign, senders_evening(request, viewer).table)
    outside = queries.name_only_outside(queries.load(fight), tonight)
    form = NameOnlyForm(request.POST, outside, viewer.campaign.rules.base_defense)
    if form.is_valid():
        with form.showing_refusals():
            who, hit_points, defense, bab = (form.cleaned_data[name] for name in form.fields)
            bab = book.NAME_ONLY.bab if bab is None else bab
            encounters.add_name_only(person, fight, who, hit_points, defense, bab)
            has_more = any(each.uid != who and each in tonight for each in outside)
            return come_back(request, fight, opened="characters" if has_more else "")
    return show_with(request, fight, name_only_form=form)


@slow
@require_safe
def deadliness(request: HttpRequest, uid: str) -> HttpResponse:
    """Show how deadly a fight is.

    That takes a while to work out, so it is in this answer only, and no redraw repeats it.
    """
    fight = access.fight(person_of(request), uid, referee=True).row
    return show_with(request, fight, deadliness=_deadliness(fight))


def _deadliness(fight: Fight) -> Context:
    state = queries.load(fight).state
    context: Context = {"tactics": TACTICS, "most_rounds": MAX_ROUNDS}
    if not state.beaten and fight.state != Fight.State.ENDED:
        context["found"], context["bars"] = present_deadliness(state)
        context["sizes"] = [len(state.side(side)) for side in (PARTY, FOES)]
        context["needs_holy_water"] = any(foe.regenerates for foe in state.side(FOES))
    return context
