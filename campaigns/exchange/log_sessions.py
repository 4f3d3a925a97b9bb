"""A session log's rows, gathered into sessions."""

import datetime
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ..models.base import MAX_NAME, MAX_NOTES
from ..presenters.records import name_key
from ..queries.records import Row
from . import dates
from .columns import FATE_COLUMNS, LOG_COLUMNS
from .ledger import Entry, Ledger
from .spreadsheets import Grid

_UNDERSTOOD = (*LOG_COLUMNS, *FATE_COLUMNS, "Notes")
_MOST_NOTES = MAX_NOTES - 2 * MAX_NAME  # The adventure's name may be put before them.


@dataclass(frozen=True)
class Part:
    entry: Entry
    player: Row
    character: Row


@dataclass
class Night:
    number: int
    rows: list[int]
    outcome: str
    date: datetime.date | None
    title: str
    adventure: str
    same_evening: bool
    parts: list[Part]
    notes: str = ""


def read_nights(grid: Grid, ledger: Ledger, date_order: str) -> tuple[list[Night], str]:
    """Return the file's sessions in order, and a date that could be read two ways, if any."""
    entries = ledger.entries(grid, _UNDERSTOOD, ("Session", "Outcome", "Player", "Character"))
    unclear = _read_dates(entries, ledger, date_order)
    by_number: defaultdict[int, list[Entry]] = defaultdict(list)
    parts: dict[int, Part] = {}
    number, lost = None, False
    # They are read in the file's order, so that names are kept as they were first spelled.
    for entry in entries:
        if entry["Session"] is not None or "Session" in entry.unreadable:
            number, lost = entry["Session"], entry["Session"] is None
        if number is not None:
            by_number[number].append(entry)
        elif not lost:
            ledger.error([entry.row], "It has no Session, and neither has a row above it.")
        about_someone = any(
            entry[heading] for heading in ("Player", "Character", "Sanity roll", "Rest", "Fate")
        )
        if entry.has_no_character:
            ledger.warn([entry.row], "It names no character, so nobody is added to the session.")
        elif about_someone and ledger.has_names(entry):
            parts[entry.row] = Part(entry, *ledger.cast(entry))
    return [_night(n, by_number[n], parts, ledger) for n in sorted(by_number)], unclear


def _read_dates(entries: list[Entry], ledger: Ledger, order: str) -> str:
    rows_of = defaultdict(list)
    for entry in entries:
        if entry["Date"]:
            rows_of[entry["Date"]].append(entry)
    days, unclear, is_mixed = dates.read_all(rows_of, order)
    if is_mixed:
        ledger.warn([], dates.MIXED_ORDERS)
    unread = []
    for text, dated in rows_of.items():
        date = days[text]
        if not date:
            unread += [(entry.row, text) for entry in dated]
        for entry in dated:
            entry.cells["Date"] = date
    if unread:
        text = f"A Date needs a day, a month and a year, so “{unread[0][1]}” is left empty."
        ledger.warn(sorted(row for row, _ in unread), text)
    return unclear


def _night(number: int, entries: list[Entry], parts: dict[int, Part], ledger: Ledger) -> Night:
    def agreed(heading: str, *, matters: bool = True) -> Any:
        firsts: dict[str, Entry] = {}
        for entry in entries:
            if entry[heading] is not None:
                firsts.setdefault(name_key(str(entry[heading])), entry)
        if len(firsts) > 1:
            values = " and ".join(f"“{entry[heading]}”" for entry in list(firsts.values())[:2])
            text = f"Session {number} has more than one {heading}: {values}."
            rows = [entry.row for entry in firsts.values()]
            if matters:
                ledger.error(rows, text)
            else:
                ledger.warn(rows, f"{text} The first was used.")
        return next((entry[heading] for entry in firsts.values()), None)

    rows, outcome = [entry.row for entry in entries], agreed("Outcome")
    if not outcome and not any("Outcome" in entry.unreadable for entry in entries):
        ledger.error(rows, f"Session {number} has no Outcome: success, failure or continues.")
    cast: dict[int, Part] = {}
    for part in (parts[row] for row in rows if row in parts):
        if (first := cast.setdefault(part.character["id"], part)) is not part:
            name = part.character["name"]
            ledger.error([first.entry.row, part.entry.row], f"{name} is in session {number} twice.")
        if part.entry["Rest"] == 0:
            ledger.error([part.entry.row], "Rest “0” is below 1. Leave it empty for no rest.")
    present = [entry for entry in entries if not entry.has_no_character]
    if not any(entry["Character"] or entry["Player"] or entry.unreadable for entry in present):
        ledger.error(rows, f"Nobody plays in session {number}.")
    return Night(
        number,
        rows,
        outcome,
        agreed("Date", matters=False),
        agreed("Title", matters=False) or "",
        agreed("Adventure") or "",
        bool(agreed("Same evening")),
        list(cast.values()),
        _notes(entries, ledger),
    )


def _notes(entries: list[Entry], ledger: Ledger) -> str:
    """Return a session's notes. Where its rows have different ones, each says whose it is."""
    firsts: dict[str, Entry] = {}
    for entry in entries:
        if entry["Notes"]:
            firsts.setdefault(entry["Notes"], entry)
    is_about_the_session = list(firsts.values()) == entries[:1]
    notes = "\n\n".join(
        text if is_about_the_session or not entry["Character"] else f"{entry['Character']}: {text}"
        for text, entry in firsts.items()
    )
    if len(notes) > _MOST_NOTES:
        rows = [entry.row for entry in firsts.values()]
        ledger.error(rows, f"Together, these Notes are over the limit of {MAX_NOTES:,} characters.")
    return notes
