"""A plain roster as a spreadsheet: a row for each character."""

from rules.engine import book, fold

from ..presenters.records import RosterRow, in_order
from .columns import ROSTER_COLUMNS
from .ledger import Entry, Ledger
from .spreadsheets import Grid, Table


def write(rows: list[RosterRow], *, with_class: bool = True) -> Table:
    width = len(RosterRow._fields) - (not with_class)
    return [row[:width] for row in (ROSTER_COLUMNS, *rows)]


def read(grid: Grid, ledger: Ledger) -> None:
    """Each character's standing becomes an adjustment at the end of the log."""
    played = [session["id"] for session in in_order(ledger.records) if session["outcome"]]
    seen: dict[int, int] = {}
    known = []
    for entry in ledger.entries(grid, ROSTER_COLUMNS, ("Player", "Character")):
        if not ledger.has_names(entry):
            continue
        character = ledger.cast(entry)[1]
        if first := seen.get(character["id"]):
            ledger.error([first, entry.row], f"{character['name']} is listed twice.")
        elif character["id"] > 0:
            known.append(entry.row)
        else:
            character["level"] = entry["Level"] or book.LEVELS[0]
            place = {"after": played[-1] if played else None, "character": character["id"]}
            for values in _standing(entry, ledger):
                ledger.add("adjustments", **place, **values)
        seen[character["id"]] = entry.row
    if known:
        ledger.warn(known, "Already in the campaign, and left as they are.")


def _standing(entry: Entry, ledger: Ledger) -> list[dict[str, object]]:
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
    counts = {"streak": entry["Streak"], "rest": rest, "adventures": entry["Adventures"]}
    counts = {name: value for name, value in counts.items() if value}
    return [counts | {"reason": "from an imported roster"}] * bool(counts) + [
        {"fate": fate}
    ] * bool(fate)
