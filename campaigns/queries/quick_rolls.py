"""A quick roll is stored nowhere until it is kept. Its ticket says how to roll it again."""

import hashlib
import re
from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import QuerySet

from rules.engine.quick_rolls.deck import deck_dice
from rules.engine.quick_rolls.rolling import ROLLS, Result
from rules.engine.rulebook import Rulebook

from ..models import Campaign, Change, Edit, Entry, OwnMonster

_TICKET = re.compile(r"([a-z]+)-([0-9]{1,12})-([0-9]{1,9})")


class Place(StrEnum):
    JOURNAL = auto()
    BESTIARY = auto()
    STASH = auto()


@dataclass(frozen=True)
class Kind:
    label: str
    icon: str
    places: tuple[Place, ...]  # where it can be kept, of which Keep means the first
    entry_kind: str = ""  # in the journal


KINDS = {
    "person": Kind("Person", "user", (Place.JOURNAL, Place.BESTIARY), Entry.Kind.PERSON),
    "job": Kind("Job", "scroll-text", (Place.JOURNAL,), Entry.Kind.THING),
    "rumour": Kind("Rumour", "ear", (Place.JOURNAL,), Entry.Kind.THING),
    "port": Kind("Port", "anchor", (Place.JOURNAL,), Entry.Kind.PLACE),
    "ship": Kind("Rival ship", "rocket", (Place.JOURNAL,), Entry.Kind.THING),
    "salvage": Kind("Salvage", "gem", (Place.STASH,)),
    "monster": Kind("Monster", "skull", (Place.BESTIARY,)),
}


@dataclass(frozen=True)
class Ticket:
    """The name of one result, for an address or a form: `port-81726354-3`."""

    kind: str
    seed: int
    deal: int

    def __str__(self) -> str:
        return f"{self.kind}-{self.seed}-{self.deal}"


@dataclass(frozen=True)
class QuickRoll:
    ticket: Ticket
    result: Result

    @property
    def kind(self) -> Kind:
        return KINDS[self.ticket.kind]

    @property
    def mark(self) -> str:
        """Return a fingerprint. Under other rules, the same ticket may give another result."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


def read_ticket(text: str) -> Ticket | None:
    match = _TICKET.fullmatch(text)
    return Ticket(match[1], int(match[2]), int(match[3])) if match and match[1] in KINDS else None


def read_tickets(text: str) -> list[Ticket]:
    return [ticket for word in text.split() if (ticket := read_ticket(word))]


def quick_roll(ticket: Ticket, rulebook: Rulebook) -> QuickRoll:
    dice = deck_dice(f"{ticket.kind} {ticket.seed}", ticket.deal)
    return QuickRoll(ticket, ROLLS[ticket.kind](dice, rulebook))


def key_prefix(roll: QuickRoll, place: Place) -> str:
    """Return how the one-use key begins, on every change that keeps this roll in this place."""
    return f"{roll.mark}{place}"


def keepings(campaign: Campaign, roll: QuickRoll, place: Place) -> QuerySet[Change]:
    """Return the changes that have kept this roll in this place, even those since undone."""
    return campaign.changes.filter(key__startswith=key_prefix(roll, place))


def kept_as(
    campaign: Campaign, roll: QuickRoll, place: Place
) -> Entry | OwnMonster | Change | None:
    """Return the entry or monster that a roll became, unless that has been undone or deleted.

    Salvage may have been handed on or sold since, so for that it is the change that stashed it.
    """
    changes = keepings(campaign, roll, place).filter(undone=False)
    if place is Place.STASH:
        return changes.last()
    rows = campaign.entries if place is Place.JOURNAL else campaign.monsters
    made = Edit.objects.filter(change__in=changes, table=rows.model._meta.model_name)
    return rows.filter(pk__in=made.values("row"), deleted=None).last()
