"""The fold of a campaign's plain rows. It needs no database."""

from collections import defaultdict
from collections.abc import Iterator

from rules.engine import fold
from rules.engine.house_rules import SESSIONS_ATTENDED

from ..models import Adventure, Check, Session
from .records import Records, Row, blank_row
from .sessions import numbered


def in_order(records: Records) -> list[Row]:
    return sorted(records["sessions"], key=lambda session: session["position"])


def grouped(rows: list[Row], link: str) -> defaultdict[int | None, list[Row]]:
    groups: defaultdict[int | None, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row[link]].append(row)
    return groups


def fold_records(records: Records) -> fold.Folded:
    return fold.fold({row["id"]: row["player"] for row in records["characters"]}, _log(records))


def _log(records: Records) -> Iterator[fold.Session | fold.Adjustment]:
    played, checks, left_out = (
        grouped(records[name], "session") for name in ("attendance", "checks", "left_out")
    )
    adjustments = grouped(records["adjustments"], "after")

    def made_after(session: int | None) -> list[fold.Adjustment]:
        names = fold.Adjustment._fields
        return [fold.Adjustment(*(row[name] for name in names)) for row in adjustments[session]]

    yield from made_after(None)
    for session in in_order(records):
        pk = session["id"]
        if session["state"] == Session.State.CLOSED:
            yield fold.Session(
                pk,
                session["adventure"],
                session["outcome"],
                tuple(
                    fold.Played(*(row[name] for name in fold.Played._fields)) for row in played[pk]
                ),
                tuple(
                    fold.Verdict(row["character"], row["rest"] if row["broke"] else 0, row["quirk"])
                    for row in checks[pk]
                    if row["state"] != Check.State.OWED
                ),
                frozenset(row["character"] for row in left_out[pk]),
                session["same_evening"],
                session["house_rules"].get("rest_counts") == SESSIONS_ATTENDED,
            )
        yield from made_after(pk)


def with_derived_values(records: Records, folded: fold.Folded) -> Records:
    """Return the rows with what `actions.roster` would store in them, and the checks that are owed.

    An import inserts these, which leaves almost nothing to be worked out under the lock.
    """
    sessions = in_order(records)
    places = ((row["id"], row["state"], row["skipped"]) for row in sessions)
    numbers = numbered(records["campaign"][0]["earlier_sessions"], places)
    names = {
        row["adventure"]: Adventure.name_from(row["title"], numbers[row["id"]])
        for row in reversed(sessions)
        if row["state"] in Session.NUMBERED
    }
    return records | {
        "characters": [
            # The adventures that are unfinished are named by keys that they don't have yet.
            row | folded.standings[row["id"]]._replace(unfinished=())._asdict()
            for row in records["characters"]
        ],
        "adventures": [
            row | {"name": names.get(row["id"], row["name"])} for row in records["adventures"]
        ],
        "sessions": [row | {"number": numbers[row["id"]]} for row in records["sessions"]],
        "attendance": [
            row | {"irregular": folded.irregular.get((row["session"], row["character"]), "")}
            for row in records["attendance"]
        ],
        "checks": list(_due_checks(records["checks"], dict(folded.due))),
    }


def _due_checks(checks: list[Row], due: dict[tuple[int, int], fold.Due]) -> Iterator[Row]:
    for row in checks:
        level, streak = due.pop((row["session"], row["character"]), (None, None))
        if level is not None or row["state"] != Check.State.OWED:
            yield row | {"due_level": level, "due_streak": streak}
    blank = blank_row("checks") | {"id": -1}  # Nothing points at a check.
    for (session, character), (level, streak) in sorted(due.items()):
        owed = {"session": session, "character": character}
        yield blank | owed | {"due_level": level, "due_streak": streak}
