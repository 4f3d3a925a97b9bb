"""The feed's entries. Each is one roll or one change, in one or more lines."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.utils import timezone
from django.utils.formats import date_format

from rules.engine.combat.state import FOES

from ..access import Viewer
from ..models import Change, Roll, Showing, Step
from ..models.kinds import Kind
from ..queries.evening import AN_EVENING
from ..queries.feed import Happening
from ..queries.showings import showings
from .feed_changes import change_lines
from .feed_lines import FeedLine, rolled_lines


@dataclass(frozen=True)
class FeedEntry:
    uid: str
    lines: list[FeedLine]
    when: str
    day_heading: str  # on the newest entry of each day before today
    is_secret: bool
    is_typed: bool = False
    made_offline: str = ""  # when, if it reached the server later
    is_undone: bool = False
    undo_label: str = ""  # if the viewer may undo it
    encounter: Roll | None = None  # the roll, if the viewer may still fight its monsters
    showing: str = ""  # the tag of what was shown to the table, if it can be opened again


def present_feed(
    happenings: Iterable[Happening], viewer: Viewer, *, day_above: datetime.date | None = None
) -> list[FeedEntry]:
    """Return the entries. `day_above` is the day of the entry that these will stand under."""
    today, entries = timezone.localdate(), []
    day_above, happenings = day_above or today, list(happenings)
    shown = _showings(happenings, viewer)
    for happening in happenings:
        moment = timezone.localtime(happening.created)
        day = moment.date()
        when = _tell_time(moment, today)
        heading = "" if day == day_above else _tell_day(day, today)
        entry = FeedEntry(happening.uid, [], when, heading, happening.secret)
        if made := _made_offline(happening):
            entry = replace(entry, made_offline=_tell_time(made, today))
        if isinstance(happening, Roll):
            entries.append(_of_roll(entry, happening, viewer))
        elif showing := shown.get(_showings_tag(happening)):
            entries.append(_of_showing(_of_change(entry, happening, viewer), happening, showing))
        else:
            entries.append(_of_change(entry, happening, viewer))
        day_above = day
    return entries


def _made_offline(happening: Happening) -> datetime.datetime | None:
    if isinstance(happening, Roll):
        return happening.made_offline
    try:
        return datetime.datetime.fromisoformat(happening.after["made_offline"]).astimezone()
    except (
        KeyError,
        TypeError,
        ValueError,
        OverflowError,
    ):  # An imported change may hold anything.
        return None


def _tell_time(moment: datetime.datetime, today: datetime.date) -> str:
    moment = timezone.localtime(moment)
    return date_format(moment, "H:i" if moment.date() == today else "j M, H:i")


def _tell_day(day: datetime.date, today: datetime.date) -> str:
    if (today - day).days == 1:
        return "Yesterday"
    return date_format(day, "l j F" if day.year == today.year else "l j F Y")


def _of_roll(entry: FeedEntry, roll: Roll, viewer: Viewer) -> FeedEntry:
    lines = rolled_lines(roll.lines, who=roll.character_name or roll.author)
    # One of them may be the campaign's own, which players mustn't learn.
    may_fight = roll.monsters and viewer.can_run and timezone.now() - roll.created < AN_EVENING
    return replace(entry, lines=lines, is_typed=roll.typed, encounter=roll if may_fight else None)


def _of_change(entry: FeedEntry, change: Change, viewer: Viewer) -> FeedEntry:
    step_lines = _step_lines(change, change.step, viewer) if change.step else []
    return replace(
        entry,
        lines=step_lines or change_lines(change),
        is_typed=change.after.get("typed") is True,
        is_undone=_is_undone(change),
        undo_label=_undo_label(change, viewer),
    )


def _showings_tag(happening: Happening) -> str:
    if isinstance(happening, Change) and happening.kind == Kind.JOURNAL_SHOW:
        return str(happening.after.get("showing", ""))
    return ""


def _showings(happenings: list[Happening], viewer: Viewer) -> dict[str, Showing]:
    """Return the showings that these happenings point at, by tag.

    A title is read afresh and never recorded, since its entry may be made secret.
    """
    tags = set(map(_showings_tag, happenings)) - {""}
    if not tags:
        return {}
    found = showings(viewer.campaign).filter(tag__in=tags).defer("entry__body")
    return {showing.tag: showing for showing in found}


def _of_showing(entry: FeedEntry, change: Change, showing: Showing) -> FeedEntry:
    title = showing.entry.title if showing.entry else "a picture"
    line = FeedLine("presentation", who=change.author, text="shows", result=title)
    return replace(entry, lines=[line], showing=showing.tag)


def _step_lines(change: Change, step: Step, viewer: Viewer) -> list[FeedLine]:
    stored = step.lines if viewer.is_referee else step.public
    icon = "rocket" if step.ship_combat_id else "swords"
    lines = rolled_lines(stored, icon=icon, is_by_foes=change.after.get("side") == FOES)
    if change.secret:
        return lines
    public = {line["headline"] for line in step.public}
    return [
        replace(line, is_secret=values["headline"] not in public)
        for line, values in zip(lines, stored, strict=True)
    ]


def _is_undone(change: Change) -> bool:
    """Return whether it was undone, by itself or with the action that it is part of."""
    if change.step:
        return change.step.undone
    if change.note:
        return change.note.withdrawn
    return change.undone or bool(getattr(change, "is_whole_undone", False))


def _undo_label(change: Change, viewer: Viewer) -> str:
    is_open = change.undoable and not change.undone and viewer.campaign.is_active
    if not (is_open and viewer.may_undo(change)):
        return ""
    return "Redo" if change.kind == Kind.UNDO and not change.after.get("is_redo") else "Undo"
