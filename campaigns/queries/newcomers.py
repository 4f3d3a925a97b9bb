"""Characters that come to a campaign from under other rules."""

from dataclasses import replace

from django.db.models import F, QuerySet

from rules.engine import rule_changes
from rules.engine.build import hidden_picks
from rules.engine.packs import versions
from rules.engine.packs.pack import Pack
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed

from ..access import Viewer
from ..models import Campaign, Character, Person
from ..models.characters import TEXT_FIELDS
from ..models.compiled import compiled
from .rule_changes import Move, Proposal, move_of, propose


def asking_to_join(campaign: Campaign) -> QuerySet[Character]:
    return _requests(campaign).filter(was_turned_away=False)


def requests_shown_to(viewer: Viewer) -> list[Character]:
    """Return the characters that have asked to join.

    A referee sees those that await an answer, and a player their own, answered or not.
    """
    if viewer.can_run:
        return _awaiting(viewer.campaign)
    return _own_requests(viewer.campaign, viewer.person)


@compiled
def _awaiting(campaign: Campaign) -> QuerySet[Character]:
    return asking_to_join(campaign)


@compiled
def _own_requests(campaign: Campaign, person: Person | None) -> QuerySet[Character]:
    return _requests(campaign).filter(owner=person)


def _requests(campaign: Campaign) -> QuerySet[Character]:
    """Return every character that asks to join.

    A request lapses when its character is deleted, or its owner loses the seat.
    """
    asking = Character.objects.filter(
        asks_to_join__campaign=campaign, asks_to_join__holders=F("owner"), deleted=None
    )
    return asking.select_related("asks_to_join").defer(*TEXT_FIELDS).order_by("id")


def lacking(character: Character, rulebook: Rulebook) -> list[str]:
    """Return what the character has by its own packs that these rules have no place for."""
    return rule_changes.lacks(character.kit_under(character.own_rulebook), rulebook)


def move_into(character: Character, rulebook: Rulebook) -> Move:
    """Return what a campaign's packs would change. Its house rules apply to anyone, unasked."""
    return move_of(character, character.own_rulebook, rulebook, character.rules)


def doubts_about(character: Character, campaign: Campaign, *, by_referee: bool) -> list[str]:
    """Return why a referee must agree before this character comes in, each as a sentence."""
    rulebook, own = campaign.rulebook, character.build_under(character.own_rulebook)
    if things := lacking(character, rulebook):
        return [f"{campaign.name} has no {listed(things, 'or')}."]
    doubts, move = [], move_into(character, rulebook)
    loses_picks = move.refitted.build.as_dict() != own.as_dict()
    if move.differences and (character.packs or loses_picks):
        doubts.append(f"{character.name} would change under the rules of {campaign.name}.")
    if not by_referee and (hidden := hidden_picks(replace(own, rulebook=rulebook))):
        doubts.append(f"{campaign.name} doesn't offer {listed(hidden, 'or')}.")
    if not by_referee and own.grants:
        doubts.append(f"A referee gave it something: {listed(g.reason for g in own.grants)}.")
    return doubts


def propose_with_packs_of(character: Character, campaign: Campaign, *, for_all: bool) -> Proposal:
    """Add the character's packs: whole, or else hidden and amending only what it has.

    Where the campaign has its own version of one, that stands, and gains what it lacks, hidden.
    """
    had, kit = {pack.id: pack for pack in campaign.rulebook.packs}, character.kit

    def as_added(pack: Pack) -> Pack:
        if pack.id in had:
            return versions.keeping_dropped(pack, had[pack.id])
        slugs, is_high = (
            rule_changes.slugs_in_use(kit),
            character.level not in campaign.rulebook.levels,
        )
        return pack if for_all else versions.for_one_character(pack, slugs, with_levels=is_high)

    new = [as_added(pack) for pack in character.own_rulebook.packs]
    return propose(
        campaign, versions.with_packs(campaign.rulebook.packs, new, last=campaign.own_pack_id)
    )
