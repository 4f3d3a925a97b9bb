"""A plain roster as a spreadsheet: a row for each character."""

from rules.engine import book, fold

from ..models import Player
from ..presenters.records import RosterRow
from ..queries.folded_records import in_order
from .columns import FATE_COLUMNS, NOTE_COLUMNS, ROSTER_COLUMNS
from .ledger import Entry, Ledger
from .log_sessions import Part
from .spreadsheets import Grid, Table

_UNDERSTOOD = (*ROSTER_COLUMNS, *FATE_COLUMNS, *NOTE_COLUMNS)


def write(rows: list[RosterRow], *, with_class: bool = True) -> Table:
    width = len(RosterRow._fields) if with_class else len(RosterRow._fields) - 1
    return [row[:width] for row in (ROSTER_COLUMNS, *rows)]


def read(grid: Grid, ledger: Ledger) -> None:
    """Read a roster into the ledger.

    Each character's standing becomes an adjustment at the end of the log.
    """
    set_standings(read_cast(grid, ledger), ledger)


def read_cast(grid: Grid, ledger: Ledger) -> list[Part]:
    """Return the characters listed, and add those that are new."""
    cast: dict[int, Part] = {}
    for entry in ledger.entries(grid, _UNDERSTOOD, ("Player", "Character")):
        if _is_only_a_player(entry):
            if entry["Player"]:
                ledger.seat(entry)
        elif ledger.has_names(entry):
            part = Part(entry, *ledger.cast(entry))
            character = part.character
            if (first := cast.setdefault(character["id"], part)) is not part:
                ledger.error([first.entry.row, entry.row], f"{character['name']} is listed twice.")
            elif character["id"] < 0:
                character["level"] = entry["Level"] or book.LEVELS[0]
                character["notes"] = entry["Notes"] or ""
                character["private_notes"] = entry["Private notes"] or ""
    seated = {character["player"] for character in ledger.records["characters"]}
    for player in ledger.records["players"]:
        if player["id"] < 0 and player["id"] not in seated and player["role"] != Player.Role.OWNER:
            ledger.warn([], f"{player['name']} gets a seat, but has no character yet.")
    return list(cast.values())


def _is_only_a_player(entry: Entry) -> bool:
    said = [heading for heading, value in entry.cells.items() if value]
    return entry.has_no_character or (said == ["Player"] and not entry.unreadable)


def set_standings(cast: list[Part], ledger: Ledger) -> None:
    """Give each new character the standing that its row states, at the end of the log."""
    played = [session["id"] for session in in_order(ledger.records) if session["outcome"]]
    veterans = {row["character"] for row in ledger.records["attendance"]}
    for part in cast:
        if part.character["id"] < 0:
            place = {"after": played[-1] if played else None, "character": part.character["id"]}
            has_played = part.character["id"] in veterans
            for values in _standing(part.entry, ledger, has_played=has_played):
                ledger.add("adjustments", **place, **values)
    if known := [part.entry.row for part in cast if part.character["id"] > 0]:
        ledger.warn(known, "Already in the campaign, and left as they are.")


def _standing(entry: Entry, ledger: Ledger, *, has_played: bool) -> list[dict[str, object]]:
    """Return the adjustments for a row. A 0 needs one only if sessions have raised the count."""
    name, status, rest = entry["Character"], entry["Status"], entry.rest
    fate = status if status in (fold.DEAD, fold.RETIRED) else entry["Fate"]
    if status == fold.RESTING and not rest and "Rest" not in entry.unreadable:
        ledger.error([entry.row], f"{name} is resting. Say for how many sessions, under Rest.")
    elif status in (fold.READY, fold.OWED) and (rest or fate):
        ledger.error(
            [entry.row], f"{name} is {status}, but is also {fate or f'resting for {rest}'}."
        )
    elif status == fold.OWED:
        ledger.warn([entry.row], f"A check belongs to a session, so {name} comes in as ready.")
    elif fate and (rest or entry["Streak"]):
        ledger.warn([entry.row], f"{name} is {fate}, so the streak and rest become 0.")
    counts = {"streak": entry["Streak"], "rest": rest or None, "adventures": entry["Adventures"]}
    counts = {name: value for name, value in counts.items() if value or (value == 0 and has_played)}
    adjustments: list[dict[str, object]] = []
    if counts:
        adjustments.append(counts | {"reason": "from an imported roster"})
    if fate:
        adjustments.append({"fate": fate})
    return adjustments
