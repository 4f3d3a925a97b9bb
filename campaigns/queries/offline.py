"""Which sheets and which roster a phone should keep."""

import hashlib
from collections.abc import Sequence

from django.db.models import Q, QuerySet

from ..models import Campaign, Character, Person, Player
from ..models.characters import prefetch_items
from .campaigns import seats_of

MOST_SHEETS = 20
_AMOUNTS = ("wounds", "credits")
_REFEREES = (Player.Role.OWNER, Player.Role.REFEREE)


def playable(person: Person | None, uids: Sequence[str]) -> list[Character]:
    """Return those of these characters that this person can roll for, in the same order."""
    uids = [uid for uid in uids if uid.isalnum()]
    if person is None or not uids:
        return []
    refereed = person.seats.filter(role__in=_REFEREES).values("campaign")
    theirs = _in_play().filter(_own(person) | Q(player__campaign__in=refereed), uid__in=uids)
    return sorted(theirs, key=lambda character: uids.index(character.uid))


def sheets_to_keep(person: Person | None, opened: Sequence[str]) -> list[Character]:
    """Return the sheets that were opened lately, and then the rest of this person's own."""
    if person is None:
        return []
    own = _in_play().filter(_own(person), fate="").order_by("-id")[:MOST_SHEETS]
    sheets = list(dict.fromkeys([*playable(person, opened), *own]))[:MOST_SHEETS]
    prefetch_items(sheets)
    return sheets


def _own(person: Person) -> Q:
    return Q(owner=person) | Q(player__in=person.seats.exclude(role=Player.Role.SPECTATOR))


def _in_play() -> QuerySet[Character]:
    is_open = Q(player=None) | Q(player__campaign__state=Campaign.State.ACTIVE)
    built = Character.objects.filter(is_open, deleted=None).exclude(character_class="")
    return built.select_related("player__campaign")


def campaign_to_keep(person: Person | None, opened: Sequence[str]) -> Campaign | None:
    """Return the campaign that this person opened last, or else the one that changed last."""
    theirs = {seat.campaign.uid: seat.campaign for seat in seats_of(person)}
    return next((theirs[uid] for uid in (*opened, *theirs) if uid in theirs), None)


def sheet_version(character: Character) -> str:
    """Return a fingerprint of all that a sheet is worked out from.

    Wounds and credits are left out, since they change often and a phone is told them apart.
    """
    campaign = character.campaign
    facts = [
        [getattr(row, field.attname) for field in row._meta.fields if field.name not in _AMOUNTS]
        for row in (character, *(character.known_items or ()))
    ]
    rules = campaign and (campaign.name, campaign.packs, campaign.house_rules)
    return hashlib.sha256(repr((facts, rules)).encode()).hexdigest()[:16]
