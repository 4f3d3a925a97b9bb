"""Keeping all that is derived from the log equal to its fold.

Call these under the campaign's lock, after a change to its log. They write only what differs.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import F, Q

from rules.engine import fold

from ..models import (
    Adjustment,
    Adventure,
    Attendance,
    Bookmark,
    Campaign,
    Character,
    Check,
    Rest,
    Session,
)
from ..queries.characters import characters_in
from ..queries.log import holding, log_entries, sessions_from
from ..queries.sessions import numbered
from . import sql
from .edits import edits_so_far

# The bookmark stays this far from the end, so that last month's check needs no whole fold either.
SESSIONS_AFTER_BOOKMARK = 8
_BEARING_ON_ALL = {"player_id", "earlier_sessions"}  # columns of a character and of a campaign


@dataclass(frozen=True)
class _Stretch:
    """The part of a log that is folded: all of it, or all from a bookmark on."""

    campaign: Campaign
    first: Session | None = None
    start: fold.Bookmark | None = None

    def holding(self, link: str) -> Q:
        return holding(link, self.campaign, self.first)


def refold(campaign: Campaign) -> None:
    """Fold the whole log, which is right however it was changed."""
    _fold(_Stretch(campaign))


def refold_edited(campaign: Campaign) -> None:
    """Fold from the bookmark, unless this action has changed anything before that.

    It is for an action that has written all its facts through `edits`.
    """
    bookmark = Bookmark.objects.select_related("session").filter(campaign=campaign).first()
    if bookmark and all(position > bookmark.session.position for position in _positions_edited()):
        _fold(_Stretch(campaign, bookmark.session, fold.Bookmark(*bookmark.state)))
    else:
        refold(campaign)


def store_fold(campaign: Campaign, folded: fold.Folded) -> None:
    """Store a fold of the whole log that was worked out before the lock was taken."""
    _store(_Stretch(campaign), folded)
    Bookmark.objects.filter(campaign=campaign).delete()


def clear_standing(character: Character) -> None:
    """Reset the standing of a character that is no longer in any log."""
    Character.objects.filter(pk=character.pk).update(**fold.Standing()._asdict())


def _positions_edited() -> Iterator[float]:
    """Yield the places in the log, past and present, on which this action's edits bear."""
    sessions: set[int | None] = set()  # None is the place before the first session.
    for row, edit in edits_so_far():
        before = edit.before or {}
        if isinstance(row, Session):
            sessions.add(edit.row)
            yield before.get("position", math.inf)
        elif isinstance(row, Attendance | Check | Session.left_out.through):
            link = vars(row)["session_id"]
            sessions |= {link, before.get("session_id", link)}
        elif isinstance(row, Adjustment):
            sessions |= {row.after_id, before.get("after_id", row.after_id)}
        elif isinstance(row, Character | Campaign) and before.keys() & _BEARING_ON_ALL:
            sessions.add(None)
    if None in sessions:
        yield -math.inf
    yield from Session.objects.filter(pk__in=sessions).values_list("position", flat=True)


def _fold(stretch: _Stretch) -> None:
    campaign = stretch.campaign
    closed = sessions_from(campaign, stretch.first).filter(state=Session.State.CLOSED)
    latest = list(closed.reverse().values_list("id", flat=True)[:SESSIONS_AFTER_BOOKMARK])
    marked = latest[-1] if latest else None
    players = dict(characters_in(campaign).values_list("id", "player_id"))
    log = log_entries(campaign, stretch.first)
    folded = fold.fold(players, log, start=stretch.start, bookmark_at=marked)
    _store(stretch, folded)
    if marked is None:
        Bookmark.objects.filter(campaign=campaign).delete()
    elif stretch.first is None or stretch.first.pk != marked:
        Bookmark(campaign=campaign, session_id=marked, state=folded.bookmark).save()


def _store(stretch: _Stretch, folded: fold.Folded) -> None:
    _store_numbers(stretch)
    _store_standings(stretch.campaign, folded.standings)
    _store_due_checks(stretch, dict(folded.due))
    _store_irregular(stretch, folded.irregular)
    _store_rests(stretch, set(folded.rests))


def _store_numbers(stretch: _Stretch) -> None:
    """Number the sessions in order, and name each adventure after its first session."""
    campaign, first = stretch.campaign, stretch.first
    rows = sessions_from(campaign, first).values_list(
        "id", "state", "skipped", "number", "title", "adventure_id", "adventure__name"
    )
    if first:
        earlier = first.number - first.skipped - 1
        related = Session.objects.filter(adventure__in={row[5] for row in rows})
        counted = related.filter(state__in=Session.NUMBERED).exclude(
            pk__in=[row[0] for row in rows]
        )
        named = set(counted.values_list("adventure_id", flat=True))
    else:
        earlier = Campaign.objects.values_list("earlier_sessions", flat=True).get(pk=campaign.pk)
        named = set()
    numbers, shifts = numbered(earlier, (row[:3] for row in rows)), defaultdict(list)
    for pk, state, _, stored, title, adventure, name in rows:
        if stored != numbers[pk]:
            shifts[numbers[pk] - stored].append(pk)
        if state in Session.NUMBERED and adventure not in named:
            named.add(adventure)
            if name != (new_name := Adventure.name_from(title, numbers[pk])):
                Adventure.objects.filter(pk=adventure).update(name=new_name)
    for shift, sessions in shifts.items():
        Session.objects.filter(pk__in=sessions).update(number=F("number") + shift)


def _store_standings(campaign: Campaign, standings: dict[int, fold.Standing]) -> None:
    for character, *stored in characters_in(campaign).values_list("id", *fold.Standing._fields):
        if standings[character] != fold.Standing.of(stored):
            Character.objects.filter(pk=character).update(**standings[character]._asdict())


def _store_due_checks(stretch: _Stretch, due: dict[tuple[int, int], fold.Due]) -> None:
    # A check that is owed from before the bookmark lapses if its character dies after it.
    owed_before = {(row[0], row[1]) for row in stretch.start.owed} if stretch.start else set()
    earlier = {session for session, _ in owed_before}
    checks = Check.objects.filter(stretch.holding("session") | Q(session__in=earlier)).order_by()
    lapsed, moved = [], defaultdict(list)
    for pk, session, character, state, level, streak in checks.values_list(
        "id", "session_id", "character_id", "state", "due_level", "due_streak"
    ):
        if session in earlier and (session, character) not in owed_before:
            continue
        now = due.pop((session, character), (None, None))
        if now[0] is None and state == Check.State.OWED:
            lapsed.append(pk)
        elif now != (level, streak):
            moved[now].append(pk)
    if lapsed:
        Check.objects.filter(pk__in=lapsed).delete()
    for (level, streak), pks in moved.items():
        Check.objects.filter(pk__in=pks).update(due_level=level, due_streak=streak)
    Check.objects.bulk_create(
        Check(session_id=session, character_id=character, due_level=level, due_streak=streak)
        for (session, character), (level, streak) in sorted(due.items())
    )


def _store_irregular(stretch: _Stretch, irregular: dict[tuple[int, int], str]) -> None:
    marked = Attendance.objects.filter(stretch.holding("session")).exclude(irregular="")
    stored = {
        (s, c): why for s, c, why in marked.values_list("session_id", "character_id", "irregular")
    }
    for session, character in stored.keys() | irregular.keys():
        if (why := irregular.get((session, character), "")) != stored.get((session, character)):
            Attendance.objects.filter(session=session, character=character).update(irregular=why)


def _store_rests(stretch: _Stretch, rests: set[fold.Rest]) -> None:
    # A rest that was running at the bookmark may end after it.
    running = dict(stretch.start.resting_since) if stretch.start else {}
    earlier = set(running.values())
    rows = Rest.objects.filter(stretch.holding("first") | Q(first__in=earlier))
    stored = {
        fold.Rest(character, first, last): pk
        for pk, character, first, last in rows.values_list("id", *fold.Rest._fields)
        if first not in earlier or running.get(character) == first
    }
    if gone := [stored[rest] for rest in stored.keys() - rests]:
        Rest.objects.filter(pk__in=gone).delete()
    sql.insert(Rest, ("character_id", "first_id", "last_id"), list(rests - stored.keys()))
