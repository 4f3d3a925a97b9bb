"""The quick rolls' buttons and their latest result, as a card or as a journal entry."""

from dataclasses import dataclass

from django.urls import reverse

from rules.engine import book
from rules.engine.quick_rolls.rolling import Detail, Result
from rules.engine.rulebook import BOOK
from rules.engine.words import counted, signed

from ..models import Campaign, Change, OwnMonster
from ..queries.quick_rolls import (
    KINDS,
    Place,
    QuickRoll,
    kept_as,
    quick_roll,
    read_ticket,
    read_tickets,
)
from ..queries.secret_passages import CLOSING, OPENING
from .fights import tell_stats

# Who sees what is kept in each place.
_READERS = {
    Place.JOURNAL: "for referees only",
    Place.BESTIARY: "for referees only",
    Place.STASH: "where players see it",
}


@dataclass(frozen=True)
class Keeping:
    place: Place
    readers: str
    address: str = ""  # of what it became there, once it is kept
    monster: OwnMonster | None = None


@dataclass(frozen=True)
class QuickRolls:
    roll: QuickRoll | None = None
    details: tuple[Detail, ...] = ()
    keepings: tuple[Keeping, ...] = ()  # none, outside a campaign
    earlier: str = ""  # the tickets of the results before this one
    previous: str = ""  # the name of the last of those

    kinds = tuple(KINDS.items())

    @property
    def ticket(self) -> str:
        return str(self.roll.ticket) if self.roll else ""

    @property
    def foes(self) -> list[dict[str, object]]:
        """Return what "Fight these" needs, once the result is in the bestiary."""
        return [{"name": each.monster.uid, "count": 1} for each in self.keepings if each.monster]


def present_quick_rolls(
    ticket_text: str, campaign: Campaign | None = None, earlier: str = ""
) -> QuickRolls:
    ticket = read_ticket(ticket_text)
    if ticket is None:
        return QuickRolls()
    rulebook, before = campaign.rulebook if campaign else BOOK, read_tickets(earlier)
    roll = quick_roll(ticket, rulebook)
    previous = quick_roll(before[-1], rulebook).result.name if before else ""
    keepings = [_keeping(campaign, roll, place) for place in roll.kind.places] if campaign else []
    return QuickRolls(
        roll, _details(roll.result), tuple(keepings), " ".join(map(str, before)), previous
    )


def as_markdown(result: Result) -> str:
    """Return an entry's text. Its secrets are in a passage, in case it is shown to the table."""
    told: list[str] = [result.lead]
    secrets: list[str] = []
    for detail in _details(result):
        (secrets if detail.is_secret else told).append(f"**{detail.label}:** {detail.text}")
    if secrets:
        told.append("\n".join([OPENING, "\n\n".join(secrets), CLOSING]))
    return "\n\n".join(told)


def _details(result: Result) -> tuple[Detail, ...]:
    if result.monster:
        numbers = _tell_monster(result.monster)
    elif hull := result.hull:
        repairs = f"{counted(hull.repairs, 'repair')} a round" if hull.repairs else "No repairs"
        numbers = f"Bonus {signed(hull.bonus)} · {repairs}"
    else:
        return result.details
    return (*result.details, Detail("Numbers", numbers, is_secret=True))


def _tell_monster(monster: book.Monster) -> str:
    parts = [f"{monster.hit_points} hp", tell_stats(monster)]
    if monster.outer_darkness:
        parts.append("Outer Darkness")
    if monster.surprise_on is not None:
        faces = f"1–{monster.surprise_on}" if monster.surprise_on > 1 else "1"
        parts.append(f"Surprises on {faces}")
    return " · ".join([*parts, *(book.SPECIALS[slug].summary for slug in monster.specials)])


def _keeping(campaign: Campaign, roll: QuickRoll, place: Place) -> Keeping:
    kept, readers = kept_as(campaign, roll, place), _READERS[place]
    if kept is None:
        return Keeping(place, readers)
    if isinstance(kept, Change):
        return Keeping(place, readers, reverse("stash", args=[campaign.uid]))
    monster = kept if isinstance(kept, OwnMonster) else None
    return Keeping(place, readers, kept.get_absolute_url(), monster)
