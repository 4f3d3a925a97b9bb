"""An attendance grid: a roster with a column for each session, ticked for those who played."""

import datetime
import re
from dataclasses import dataclass, replace

from rules.engine import fold
from rules.engine.refusal import Refusal

from ..models.base import MAX_NAME
from . import columns, dates, files, text_tables, vocabulary
from .ledger import Entry, Ledger
from .log_sessions import Night, Part
from .spreadsheets import Cells, Grid

_NUMBERED = re.compile(
    r"(?:(?P<word>session|sess|game|week|wk|night|episode|ep|s|g)\.? ?#? ?|#)?"
    r"(?P<number>\d{1,4})(?:[.,]0)?(?(word)(?:[ :(–—-]+(?P<rest>.+?)\)?)?)",
    re.I,
)
_PRESENT = ("p", "present", "played", "attended", "here", "in")
_ABSENT = ("a", "absent", "away", "missed", "out", "r")
_ABOUT_SESSIONS = ("Outcome", "Date", "Title")  # what a row may give for each column


@dataclass
class SessionColumn:
    place: int
    heading: str
    number: int | None
    date: str = ""
    title: str = ""
    outcome: str = ""
    has_numbers: bool = False  # in place of ticks


def session_columns(grid: Grid) -> list[SessionColumn]:
    """Return the columns that are headed by a session's number or its date."""
    found = []
    for place, heading in enumerate(grid.header):
        if numbered := _NUMBERED.fullmatch(heading[:MAX_NAME]):
            column, rest = SessionColumn(place, heading, int(numbered["number"])), numbered["rest"]
            if rest and dates.is_a_day(rest):
                column.date = rest
            else:
                column.title = rest or ""
            found.append(column)
        elif dates.is_a_day(heading):
            found.append(SessionColumn(place, heading, None, date=heading))
    # One column headed only by a number or a date is more likely a year's score, or an update.
    is_lone = len(found) == 1 and not re.match(r"[^\W\d]", found[0].heading)
    return [] if is_lone and not _holds_only_ticks(grid, found[0]) else found


def _holds_only_ticks(grid: Grid, session: SessionColumn) -> bool:
    texts = filter(None, (_cell(cells, session) for _, cells in grid.rows))
    return all(vocabulary.yes_or_no(text) is not None for text in texts)


def without_session_rows(grid: Grid, sessions: list[SessionColumn], ledger: Ledger) -> Grid:
    """Return the characters' rows. Those labelled Outcome, Date or Title go into `sessions`."""
    places, rows = {session.place for session in sessions}, []
    for number, cells in grid.rows:
        labels = [cell for place, cell in enumerate(cells) if cell and place not in places]
        meaning = columns.meaning_of(labels[0]) if len(labels) == 1 else ""
        if meaning not in _ABOUT_SESSIONS:
            rows.append((number, cells))
            continue
        for session in sessions:
            text = _cell(cells, session)
            try:
                value = columns.read_cell(meaning, text) if text else None
            except Refusal as refusal:
                ledger.error([number], f"{meaning} “{text[:40]}” {refusal}.")
            else:
                if value:
                    setattr(session, meaning.lower(), value)
    return replace(grid, rows=rows)


def _cell(cells: Cells, session: SessionColumn) -> str:
    text = text_tables.plain(cells[session.place]) if session.place < len(cells) else ""
    return "" if vocabulary.is_placeholder(text) else text


def read_nights(
    sessions: list[SessionColumn], cast: list[Part], ledger: Ledger, date_order: str
) -> tuple[list[Night], str]:
    """Return the sessions that anyone played, in order, and a date that could be read two ways.

    A session's outcome is empty if the grid doesn't give it.
    """
    days, unclear = _days(sessions, ledger, date_order)
    if all(session.number is None and days.get(session.date) for session in sessions):
        sessions = sorted(sessions, key=lambda session: days[session.date] or datetime.date.min)
    nights: dict[int, Night] = {}
    number, attendances = 0, 0
    for session in sessions:
        parts = [part for member in cast if (part := _part(member, session, ledger))]
        attendances += len(parts)
        if attendances > files.MAX_ROWS:
            raise Refusal(f"the grid has more than the limit of {files.MAX_ROWS:,} ticks.")
        if not parts:
            if session.outcome or session.title:
                ledger.warn(
                    [], f"Nobody is ticked under “{session.heading[:40]}”, so it is left out."
                )
            continue
        number = number + 1 if session.number is None else session.number
        if number in nights:
            raise Refusal(f"two columns are both session {number}. Rename “{session.heading}”.")
        day = days.get(session.date)
        title = session.title or ("" if day else session.date)
        rows = [part.entry.row for part in parts]
        nights[number] = Night(number, rows, session.outcome, day, title, "", False, parts)
    in_order = [nights[number] for number in sorted(nights)]
    _drop_repeated_fates(in_order)
    return in_order, unclear


def _days(
    sessions: list[SessionColumn], ledger: Ledger, order: str
) -> tuple[dict[str, datetime.date | None], str]:
    texts = [session.date for session in sessions if session.date]
    days, unclear, is_mixed = dates.read_all(texts, order)
    if is_mixed:
        ledger.warn([], dates.MIXED_ORDERS)
    if unread := [text for text, day in days.items() if not day]:
        ledger.warn([], f"A date needs a day, a month and a year, so “{unread[0]}” is a title.")
    return days, unclear


def _part(member: Part, session: SessionColumn, ledger: Ledger) -> Part | None:
    """Return a character's part in a session, or None if they weren't there."""
    row, text = member.entry.row, _cell(member.entry.as_typed, session)
    answer, status = vocabulary.yes_or_no(text), vocabulary.status(text[:MAX_NAME])
    if not text or answer is False or text.casefold() in _ABSENT or status == fold.RESTING:
        return None
    cells = {"Level": member.entry["Level"]}
    if status in (fold.DEAD, fold.RETIRED):
        cells["Fate"] = status
    elif not answer and text.isdecimal():
        if not session.has_numbers:
            ledger.warn([row], f"Under “{session.heading[:40]}”, a number is read as a tick.")
        session.has_numbers = True
    elif not answer and text.casefold() not in _PRESENT:
        try:
            session.outcome = session.outcome or columns.read_cell("Outcome", text)
            is_understood = session.outcome == columns.read_cell("Outcome", text)
        except Refusal:
            is_understood = False
        if not is_understood:
            ledger.error(
                [row],
                f"“{text[:40]}”, under “{session.heading[:40]}”, should be a tick such as x, "
                "the session's one outcome, dead, retired or empty.",
            )
    return replace(member, entry=Entry(row, cells))


def _drop_repeated_fates(nights: list[Night]) -> None:
    """Keep only the first session in which each character meets its fate.

    People write "dead" in every column after a death, and only the first is a session played.
    """
    gone: set[int] = set()
    for night in nights:
        night.parts = [
            part
            for part in night.parts
            if not (part.entry["Fate"] and part.character["id"] in gone)
        ]
        gone |= {part.character["id"] for part in night.parts if part.entry["Fate"]}
    nights[:] = [night for night in nights if night.parts]
