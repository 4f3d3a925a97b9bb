"""What a sheet needs to know about the characters around its own."""

import datetime

from django.db.models import QuerySet
from django.utils import timezone

from ..models import Character, Person
from ..models.characters import TEXT_FIELDS
from .characters import characters_of

# Someone who rolled dice here longer ago than this has played before.
FIRST_DAY = datetime.timedelta(days=1)


def stable_mates(character: Character, most: int) -> list[Character]:
    """Return the other characters of its seat or its owner, with those still in play first."""
    stable = Character.objects.filter(player=character.player_id, owner=character.owner_id)
    others = stable.filter(deleted=None).exclude(pk=character.pk).defer(*TEXT_FIELDS)
    return list(others.select_related("player__campaign").order_by("fate", "-id")[:most])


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
    picks = others_in_play(character).exclude(abilities=[]).values_list("abilities", flat=True)
    return {slug for abilities in picks for slug in abilities}


def is_first_sheet(person: Person, character: Character) -> bool:
    """Return whether this is a newcomer's earliest built character, and still at level 1."""
    if character.level > 1 or person.rolls.filter(created__lt=timezone.now() - FIRST_DAY).exists():
        return False
    playable = characters_of(person).filter(deleted=None, fate="").exclude(character_class="")
    return playable.order_by("id").values_list("pk", flat=True).first() == character.pk
