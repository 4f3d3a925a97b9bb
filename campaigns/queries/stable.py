"""What a sheet needs to know about the characters around its own."""

import datetime

from django.db.models import QuerySet
from django.utils import timezone

from rules.engine.fold import Standing

from ..models import Character, Person, Player, Roll
from ..models.compiled import compiled
from .characters import characters_of

# Someone who rolled dice here longer ago than this has played before.
FIRST_DAY = datetime.timedelta(days=1)
_OF_A_MATE = (
    *("uid", "player", "name", "level", "archetype", "character_class", "intended_class", "packs"),
    *("portrait_tag", "emblem", "colour", *Standing._fields),
)


def stable_mates(character: Character, most: int) -> list[Character]:
    """Return the other characters of its seat or its owner, with those still in play first."""
    return _stable_mates(character.player, character.owner_id, character.pk, most=most)


@compiled
def _stable_mates(
    player: Player | None, owner: int | None, own: int, *, most: int
) -> QuerySet[Character]:
    others = Character.objects.filter(player=player, owner=owner, deleted=None).exclude(pk=own)
    return others.only(*_OF_A_MATE).order_by("fate", "-id")[:most]


def in_play(campaign_id: int) -> QuerySet[Character]:
    """Return a campaign's characters, but for the dead, retired, deleted and departed."""
    return Character.objects.filter(
        player__campaign=campaign_id, player__left=None, deleted=None, fate=""
    )


def others_in_play(character: Character) -> QuerySet[Character]:
    if character.player is None:
        return Character.objects.none()
    return in_play(character.player.campaign_id).exclude(pk=character.pk)


def companions_abilities(character: Character) -> set[str]:
    if character.player is None:
        return set()
    picks = _abilities(character.player.campaign_id, character.pk)
    return {slug for abilities in picks for slug in abilities}


@compiled
def _abilities(campaign: int, own: int) -> QuerySet[Character, list[str]]:
    others = in_play(campaign).exclude(pk=own)
    return others.exclude(abilities=[]).values_list("abilities", flat=True)


def is_first_sheet(person: Person, character: Character) -> bool:
    """Return whether this is a newcomer's earliest built character, and still at level 1."""
    if character.level > 1:
        return False
    first_roll = _first_roll.first(person)
    if first_roll and first_roll < timezone.now() - FIRST_DAY:
        return False
    return _first_playable.first(person) == character.pk


@compiled
def _first_roll(person: Person) -> QuerySet[Roll, datetime.datetime]:
    return Roll.objects.filter(person=person).order_by("id").values_list("created", flat=True)[:1]


@compiled
def _first_playable(person: Person) -> QuerySet[Character, int]:
    playable = characters_of(person).filter(deleted=None, fate="").exclude(character_class="")
    return playable.order_by("id").values_list("pk", flat=True)[:1]
