"""Which rows the board shows, and in what order."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import Any, NamedTuple

from ..queries.matching import simplified
from ..queries.roster import Roster
from .roster import STATUS_ORDER, Card, RosterView, Stable

WORTH_A_WARNING = 25  # per cent, of having nobody ready after the next adventure


class Section(StrEnum):
    PLAYING = "playing"
    DORMANT = "dormant"
    FALLEN = "fallen"


class Row(NamedTuple):
    stable: Stable
    card: Card | None  # None for a player who has nobody to play


@dataclass(frozen=True)
class Choices:
    """What the reader has asked the board for. An empty choice means the usual."""

    section: str = ""
    words: str = ""
    status: str = ""
    sort: str = ""

    @property
    def is_filtered(self) -> bool:
        return bool(self.words or self.status)

    def admits(self, row: Row) -> bool:
        if self.status and not (row.card and row.card.has_status(self.status)):
            return False
        about = f"{row.card.name} {row.card.summary}" if row.card else ""
        text = simplified(f"{row.stable.name} {about}")
        return all(word in text for word in simplified(self.words).split())


SORTS = {
    "": "Player",
    "name": "Character's name",
    "rest": "Longest rest first",
    "risk": "Highest risk first",
    "level": "Highest level first",
    "forecast": "Likeliest to have nobody ready",
}
_CARD_ORDERS: dict[str, Callable[[Card], Any]] = {
    "name": lambda card: card.name.casefold(),
    "rest": lambda card: (-card.rest, STATUS_ORDER.index(card.status)),
    "risk": lambda card: -(card.risk or 0),
    "level": lambda card: (-card.level, -card.adventures),
}


def rows_by_section(
    shown: RosterView, former: Iterable[Stable], choices: Choices
) -> dict[Section, list[Row]]:
    sections: dict[Section, list[Row]] = {section: [] for section in Section}
    for stable in [*shown.stables, *former]:
        # Someone who comes back to look should find their own characters at once.
        is_put_away = stable.is_dormant and not stable.is_own
        living = sections[Section.DORMANT if is_put_away else Section.PLAYING]
        living += [Row(stable, card) for card in stable.active]
        if stable.needs_character or (stable.is_listed and not stable.active):
            living.append(Row(stable, None))
        fell_tonight = [card for card in stable.active if card.is_gone]
        sections[Section.FALLEN] += [Row(stable, card) for card in fell_tonight + stable.gone]
    if not choices.is_filtered:
        return sections
    return {section: list(filter(choices.admits, rows)) for section, rows in sections.items()}


def headcounts(sections: Mapping[Section, list[Row]]) -> dict[Section, int]:
    """Count each character once, and a dormant player who has none as one."""
    return {
        Section.PLAYING: sum(
            1 for _, card in sections[Section.PLAYING] if card and not card.is_gone
        ),
        Section.DORMANT: len(sections[Section.DORMANT]),
        Section.FALLEN: len(sections[Section.FALLEN]),
    }


def other_stables(roster: Roster, shown: RosterView, cards: Mapping[str, Card]) -> Iterator[Stable]:
    """Yield the seats that are off the roster but have characters in its history."""
    on_roster = {stable.uid for stable in shown.stables}
    for seat in roster.seats:
        own = [cards[character.uid] for character in roster.stables[seat.pk]]
        if own and seat.uid not in on_roster:
            yield Stable(
                uid=seat.uid,
                name=seat.name,
                is_own=False,
                can_act=False,
                active=[card for card in own if not card.is_gone],
                gone=[card for card in own if card.is_gone],
                is_dormant=True,
                is_listed=False,
            )


def in_order(rows: list[Row], sort: str, forecasts: Mapping[str, int | None]) -> list[Row]:
    if sort == "forecast":
        return sorted(rows, key=lambda row: -(forecasts.get(row.stable.uid) or 0))
    if order := _CARD_ORDERS.get(sort):
        return sorted(rows, key=lambda row: (0, order(row.card)) if row.card else (1,))
    return rows


@dataclass(frozen=True)
class Group:
    """Neighbouring rows that belong to one player."""

    stable: Stable
    cards: list[Card]
    has_vacancy: bool
    is_first: bool  # of this player's groups, since sorting by character can split them up
    forecast: int | None

    @property
    def is_warned(self) -> bool:
        """Return whether to warn that this player may be left with nobody to play.

        A small chance gets no warning, which would only repeat the risk on the row beside it.
        """
        return (self.forecast or 0) >= WORTH_A_WARNING and not self.stable.needs_character


def grouped(rows: Iterable[Row], forecasts: Mapping[str, int | None]) -> Iterator[Group]:
    seen = set()
    for uid, run in groupby(rows, key=lambda row: row.stable.uid):
        own = list(run)
        cards = [row.card for row in own if row.card]
        has_vacancy = len(cards) < len(own)
        yield Group(own[0].stable, cards, has_vacancy, uid not in seen, forecasts.get(uid))
        seen.add(uid)
