"""Who is at the table, and how they stand."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.views.decorators.http import require_POST

from rules.engine import book
from rules.engine.refusal import Refusal

from ... import access
from ...actions import effects, hit_points, party
from ...forms.party import ArrivalForm, TypedHitPointsForm
from ...forms.rolls import ModifierForm
from ...models import Character, Person, Session
from ...models.counters import Counter
from ...models.log import Fate
from ...presenters.party import party_cards
from ...queries.characters import characters_in
from ...queries.party import absentees, members
from ...queries.purse import credits_of
from ..http import is_refresh
from ..identity import known_person
from ..panels import Context, Panel, Screen, come_back, show_here
from .whereabouts import tonight_address

# What each button in a card's fold does, by the value that it sends.
CHANGES: dict[str, Callable[[Person, Session, Character], None]] = {
    "leaves": party.leave,
    "drops-out": partial(party.leave, shares=False),
    "comes-back": party.rejoin,
    "never-here": party.strike_off,
    "dies": partial(party.meet_fate, fate=Fate.DEAD),
    "retires": partial(party.meet_fate, fate=Fate.RETIRED),
    "recovers": party.recover,
}


def present_party(screen: Screen) -> Context:
    evening = screen.evening
    if evening is None:
        return {"party_cards": None}
    context: Context = {
        "party_cards": party_cards(evening, members(evening)),
        "modifier_targets": book.MODIFIER_TARGETS,
        "runs_party": evening.viewer.can_run and evening.live is not None,
    }
    if evening.viewer.can_run and evening.live:
        away, replacing = absentees(evening.live), screen.query.get("replacing", "")
        context["arrival_form"] = ArrivalForm(None, away, first=replacing)
        context["absent_players"] = absent = {each.player.uid for each in away}
        # Only the link opens the form, so that it stays shut once the referee has shut it.
        is_by_the_link = screen.request.method == "GET" and not is_refresh(screen.request)
        context["is_replacing"] = is_by_the_link and replacing in absent
    if not any(panel.follows is Counter.PURSE for panel in screen.panels):
        context["purse_in_party"] = f"{credits_of(evening):,}"
    return context


PARTY = Panel(
    "party", "party/party.html", present_party, follows=Counter.PARTY, reads=("replacing",)
)
PANELS = (PARTY,)


def _screen_of(character: Character) -> str:
    return tonight_address(character.campaign) if character.campaign else resolve_url(character)


@require_POST
def type_hit_points(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    form = TypedHitPointsForm(request.POST)
    if not form.is_valid():
        return show_here(request, _screen_of(character), card_hp_form=form, refused_card=uid)
    if change := form.change_from(character.hp):
        character, excess = hit_points.change_hit_points(person, character, change)
        if excess:
            messages.info(request, f"{character.name} is at {character.hp} of {character.max_hp}.")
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
    return show_here(request, _screen_of(character), card_modifier_form=form, refused_card=uid)


@require_POST
def arrive(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    if not session.is_live:
        raise Refusal(f"{session.label} is no longer running. Correct it from its page.")
    form = ArrivalForm(request.POST, absentees(session))
    if form.is_valid():
        with form.showing_refusals():
            party.arrive(person, session, form.arrival())
            return come_back(request, tonight_address(viewer.campaign), replacing="")
    return show_here(request, tonight_address(viewer.campaign), arrival_form=form)


@require_POST
def change_part(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    character = characters_in(viewer.campaign).filter(uid=request.POST.get("character")).first()
    change = CHANGES.get(request.POST.get("change", ""))
    if character is None or change is None:
        raise Refusal("Choose a character, and what has happened to them.")
    change(person, session, character)
    return come_back(request, tonight_address(viewer.campaign), replacing="")
