"""What has happened at the table: rolls and changes, merged, the newest first."""

import datetime
import heapq
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet, prefetch_related_objects

from ..models import Campaign, Change, Character, Roll, Session
from ..models.compiled import compiled
from ..models.kinds import Kind, kinds_where
from .evening import Evening
from .headlines import ABOUT_A_CHECK
from .rolls import rolls_in

Happening = Roll | Change
IN_FEED = kinds_where(lambda traits: traits.is_in_feed)
# Any other part of an action is told by its whole.
TOLD_EVEN_AS_A_PART = (*ABOUT_A_CHECK, Kind.FIGHT_STEP, Kind.SESSION_CLOCK)
_UNTOLD = (
    *(
        f"character__{f.name}"
        for f in Character._meta.fields
        if f.name not in ("id", "uid", "name", "player")
    ),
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
    viewer, session = evening.viewer, evening.session
    table = (viewer.campaign, session, session.created if session else None)
    shape: Any = {"most": most, "is_referee": viewer.is_referee}
    rolls = _rolls(*table, after.roll, up_to.roll if up_to else None, **shape)
    changes = []
    if _any_change_after(viewer.campaign, after.change):  # Most news is only of rolls.
        changes = _changes(*table, after.change, up_to.change if up_to else None, **shape)
    if in_rooms := [change for change in changes if change.room_id]:
        prefetch_related_objects(in_rooms, "room__site")
    both: list[Iterable[Happening]] = [rolls, changes]
    return list(heapq.merge(*both, key=lambda happening: happening.created, reverse=True))


@compiled
def _rolls(
    campaign: Campaign,
    session: Session | None,
    began: datetime.datetime | None,
    after: int,
    up_to: int | None,
    *,
    most: int,
    is_referee: bool,
) -> QuerySet[Roll]:
    rolls = rolls_in(campaign, with_secrets=is_referee)
    return rolls.filter(_at_this_table(campaign, session, began), _within(after, up_to))[:most]


@compiled
def _changes(
    campaign: Campaign,
    session: Session | None,
    began: datetime.datetime | None,
    after: int,
    up_to: int | None,
    *,
    most: int,
    is_referee: bool,
) -> QuerySet[Change]:
    """Return the changes that the feed tells.

    A player's never hold a secret or the referee's lines.
    """
    changes = (
        Change.objects.filter(campaign=campaign, kind__in=IN_FEED)
        .filter(Q(part_of=None) | Q(kind__in=TOLD_EVEN_AS_A_PART))
        .filter(_at_this_table(campaign, session, began), _within(after, up_to))
        .annotate(is_whole_undone=F("part_of__undone"))
        .select_related("character", "session", "step", "note")
        .defer(*_UNTOLD)
        .order_by("-id")
    )
    if is_referee:
        return changes[:most]
    standing_note = Q(note__withdrawn=False, note__secret=False)
    shown = changes.filter(~Q(kind=Kind.SESSION_NOTE) | standing_note, secret=False)
    return shown.defer("step__lines")[:most]


@compiled
def _any_change_after(campaign: Campaign, after: int) -> QuerySet[Change, int]:
    later = Change.objects.filter(campaign=campaign, pk__gt=after, kind__in=IN_FEED)
    return later.values_list("id", flat=True)[:1]


def _within(after: int, up_to: int | None) -> Q:
    return Q(pk__gt=after) if up_to is None else Q(pk__gt=after, pk__lte=up_to)


def _at_this_table(
    campaign: Campaign, session: Session | None, began: datetime.datetime | None
) -> Q:
    """Leave out other sessions' lines, unless those sessions were over before this one began."""
    if session is None:
        return Q()
    beside = Session.objects.filter(Q(state=Session.State.LIVE) | Q(ended__gt=began))
    earlier = Q(created__lt=began) & ~Q(during__in=beside.filter(campaign=campaign))
    return Q(during=session) | Q(during=None) | earlier
