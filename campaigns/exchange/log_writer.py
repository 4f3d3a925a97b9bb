"""The session log as a spreadsheet: a row for each character in each session."""

from collections import Counter
from itertools import pairwise

from rules.engine import sanity
from rules.engine.fold import CONTINUES, Due
from rules.engine.house_rules import DEFAULT_RULES

from ..models import Check, Session
from ..presenters.records import class_name, labels, name_key
from ..queries.folded_records import fold_records, grouped, in_order
from ..queries.records import Records, Row, rulebook_in
from .columns import HELD, LOG_COLUMNS
from .spreadsheets import Table


def write(records: Records) -> Table:
    players, names = labels(records)
    rulebook = rulebook_in(records)
    characters = {row["id"]: row for row in records["characters"]}
    sessions = [row for row in in_order(records) if row["state"] == Session.State.CLOSED]
    played, threads = grouped(records["attendance"], "session"), _threads(records, sessions)
    checks, left_out = (grouped(records[name], "session") for name in ("checks", "left_out"))
    # An import would find these checks due, since a spreadsheet has no adjustments.
    due = fold_records(records | {"adjustments": []}).due
    table: list[list[object]] = [list(LOG_COLUMNS)]
    parties: dict[int, dict[int, list[object]]] = {}  # each member's latest row, by adventure
    for session in sessions:
        party = parties.setdefault(session["adventure"], {})
        for part in played[session["id"]]:
            party[part["character"]] = [
                session["number"],
                session["date"],
                session["title"],
                threads.get(session["adventure"], ""),
                "yes" if session["same_evening"] else "",
                session["outcome"],
                players[part["player"]],
                names[part["character"]],
                class_name(characters[part["character"]], rulebook),
                part["level"],
                "",  # The sanity roll and the rest are filled in when the adventure ends.
                "",
                part["fate"],
                "",
            ]
            table.append(party[part["character"]])
        if session["outcome"] != CONTINUES:
            for check in checks[session["id"]]:
                if line := party.get(check["character"]):
                    line[_DICE] = _dice(check, due.get((session["id"], check["character"])))
            for row in left_out[session["id"]]:
                if line := party.get(row["character"]):
                    line[-1] = "yes"
            del parties[session["adventure"]]
    return table


def in_parts(table: Table, most_rows: int) -> list[Table]:
    """Return the log as tables of at most this many rows, each under the header.

    Where it can, a part ends between adventures, since a check may be on any session's row.
    """
    header, *rows = table
    number, adventure, outcome = map(LOG_COLUMNS.index, ("Session", "Adventure", "Outcome"))
    parts: list[Table] = []
    while len(rows) > most_rows:
        unfinished, between_sessions, between_adventures = set(), most_rows, 0
        for place, (row, following) in enumerate(pairwise(rows[: most_rows + 1]), 1):
            if row[outcome] == CONTINUES:
                unfinished.add(row[adventure])
            else:
                unfinished.discard(row[adventure])
            if row[number] != following[number]:
                between_sessions = place
                between_adventures = between_adventures if unfinished else place
        end = between_adventures if between_adventures > most_rows // 2 else between_sessions
        parts.append([header, *rows[:end]])
        del rows[:end]
    return [*parts, [header, *rows]]


_DICE = slice(LOG_COLUMNS.index("Sanity roll"), LOG_COLUMNS.index("Rest") + 1)


def _dice(check: Row, due: Due | None) -> list[object]:
    if check["state"] != Check.State.ROLLED:
        return ["owed" if check["state"] == Check.State.OWED else "", ""]
    would_break = due and sanity.breaks(check["face"], *due, DEFAULT_RULES.sanity_threshold)
    return [check["face"] or "", check["rest"] if check["broke"] else HELD if would_break else ""]


def _threads(records: Records, sessions: list[Row]) -> dict[int, str]:
    """Return distinct names for the adventures that run past one session. The others need none."""
    long = {session["adventure"] for session in sessions if session["outcome"] == CONTINUES}
    found, counts = {}, Counter[str]()
    for adventure in (row for row in records["adventures"] if row["id"] in long):
        counts[key := name_key(adventure["name"])] += 1
        repeated = f"{adventure['name'][:90]} ({counts[key]})"
        found[adventure["id"]] = adventure["name"] if counts[key] == 1 else repeated
    return found
