"""What has happened at the table: rolls and changes, merged, the newest first."""

import heapq
import re
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple, TypeVar

from django.db.models import F, Q, QuerySet

from ..access import Viewer
from ..models import Change, Roll, Session
from ..models.characters import TEXT_FIELDS
from ..models.kinds import Kind, kinds_where
from .evening import Evening
from .headlines import ABOUT_A_CHECK
from .rolls import roll_log

Happening = Roll | Change
_Row = TypeVar("_Row", Roll, Change)
IN_FEED = kinds_where(lambda traits: traits.is_in_feed)
# Any other part of an action is told by its whole.
TOLD_EVEN_AS_A_PART = (*ABOUT_A_CHECK, Kind.FIGHT_STEP, Kind.SESSION_CLOCK)
_LONG_TEXTS = (
    *(f"character__{name}" for name in TEXT_FIELDS),
    *(f"session__{name}" for name in ("notes", "plan_notes", "recap")),
)


class Place(NamedTuple):
    """A point in a feed: the ids of the last roll and the last change that came before it."""

    roll: int = 0
    change: int = 0

    def __str__(self) -> str:
        return f"{self.roll}-{self.change}"

    @classmethod
    def read(cls, text: str) -> "Place | None":
        found = re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})", text)
        return cls(int(found[1]), int(found[2])) if found else None


BEGINNING = Place()


@dataclass(frozen=True)
class Stretch:
    """Happenings that follow one another, the newest first."""

    happenings: list[Happening]
    top: Place  # whatever happens next comes after this
    rest: Place | None  # where older ones begin, if any were left out


def stretch(
    evening: Evening, most: int, *, after: Place = BEGINNING, up_to: Place | None = None
) -> Stretch:
    """Return the newest `most` happenings between two places, in two queries."""
    found = _between(evening, most + 1, after, up_to)
    return _cut(found, most, after)


def this_evening(evening: Evening, most: int) -> Stretch:
    """Return the newest `most` happenings, but none from before the evening's session began."""
    found, session = _between(evening, most + 1, BEGINNING, None), evening.session
    if session:
        own = takewhile(lambda h: h.during_id == session.pk or h.created >= session.created, found)
        most = min(most, len(list(own)))
    return _cut(found, most, BEGINNING)


def _cut(found: list[Happening], most: int, after: Place) -> Stretch:
    left_out = found[most:]
    rest = _place_of(left_out, after) if left_out else None
    return Stretch(found[:most], _place_of(found, after), rest)


def _place_of(happenings: list[Happening], otherwise: Place) -> Place:
    return Place(
        next((each.pk for each in happenings if isinstance(each, Roll)), otherwise.roll),
        next((each.pk for each in happenings if isinstance(each, Change)), otherwise.change),
    )


def _between(evening: Evening, most: int, after: Place, up_to: Place | None) -> list[Happening]:
    """Return up to `most` rolls and as many changes, so that the first `most` lack none."""
    rolls = _at_this_table(roll_log(evening.viewer), evening).filter(pk__gt=after.roll)
    changes = _at_this_table(_changes(evening.viewer), evening).filter(pk__gt=after.change)
    if up_to is not None:
        rolls, changes = rolls.filter(pk__lte=up_to.roll), changes.filter(pk__lte=up_to.change)
    both: list[list[Happening]] = [list(rolls[:most]), list(changes[:most])]
    return list(heapq.merge(*both, key=lambda happening: happening.created, reverse=True))


def _at_this_table(rows: QuerySet[_Row], evening: Evening) -> QuerySet[_Row]:
    """Leave out other sessions' lines, unless those sessions were over before this one began."""
    session = evening.session
    if session is None:
        return rows
    beside = evening.campaign.sessions.filter(
        Q(state=Session.State.LIVE) | Q(ended__gt=session.created)
    )
    earlier = Q(created__lt=session.created) & ~Q(during__in=beside)
    return rows.filter(Q(during=session) | Q(during=None) | earlier)


def _changes(viewer: Viewer) -> QuerySet[Change]:
    """Return those that the feed tells. A player's never hold a secret or the referee's lines."""
    changes = (
        viewer.campaign.changes.filter(kind__in=IN_FEED)
        .filter(Q(part_of=None) | Q(kind__in=TOLD_EVEN_AS_A_PART))
        .annotate(is_whole_undone=F("part_of__undone"))
        .select_related("character", "session", "step", "note")
        .prefetch_related("room__site")
        .defer(*_LONG_TEXTS)
        .order_by("-id")
    )
    if viewer.is_referee:
        return changes
    standing_note = Q(note__withdrawn=False, note__secret=False)
    shown = changes.filter(~Q(kind=Kind.SESSION_NOTE) | standing_note, secret=False)
    return shown.defer("step__lines")
