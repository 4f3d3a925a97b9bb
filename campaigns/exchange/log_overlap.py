"""The part of a spreadsheet that a campaign's log has already. An import never changes that."""

from ..models import Check, Session
from ..queries.folded_records import grouped, in_order
from ..queries.records import Row
from .ledger import Ledger
from .log_sessions import Night


def _closed(ledger: Ledger) -> list[tuple[Row, object]]:
    """Return each closed session, with the outcome and the characters that tell it from others."""
    played = grouped(ledger.records["attendance"], "session")
    return [
        (row, (row["outcome"], {part["character"] for part in played[row["id"]]}))
        for row in in_order(ledger.records)
        if row["state"] == Session.State.CLOSED
    ]


def _mark(night: Night) -> object:
    return night.outcome, {part.character["id"] for part in night.parts}


def already_logged(nights: list[Night], ledger: Ledger) -> dict[int, Row]:
    """Return the file's sessions that are in the log already, by number.

    If none of them matches, the file is some other log, and that is reported as an error.
    """
    logged = {row["number"]: (row, mark) for row, mark in _closed(ledger)}
    same = {}
    for night in nights:
        if night.number in logged:
            row, mark = logged[night.number]
            if mark == _mark(night):
                same[night.number] = row
    if nights and not same:
        ledger.error(
            nights[0].rows,
            f"The campaign's log is past session {nights[0].number}, and has none like this one. "
            "If this is a further log, tick “Number the sessions on”.",
        )
        return {}
    if same:
        first, last = min(same), max(same)
        which = f"Sessions {first} to {last} are" if first != last else f"Session {first} is"
        ledger.warn([], f"{which} in the log already, and left alone.")
    different = [row for night in nights if night.number not in same for row in night.rows]
    different += _changed_rows([night for night in nights if night.number in same], same, ledger)
    if different:
        ledger.warn(
            sorted(different),
            "This isn't what the campaign's log has, and an import changes no earlier session. "
            "If the spreadsheet is right, correct it under Sessions.",
        )
    return same


def _changed_rows(nights: list[Night], sessions: dict[int, Row], ledger: Ledger) -> list[int]:
    parts, checks = (
        {(row["session"], row["character"]): row for row in ledger.records[name]}
        for name in ("attendance", "checks")
    )
    rows = []
    for night in nights:
        for part in night.parts:
            entry, key = part.entry, (sessions[night.number]["id"], part.character["id"])
            face, check = entry["Sanity roll"], checks.get(key)
            is_same = (entry["Fate"] or "") == parts[key]["fate"]
            is_same &= entry["Level"] in (None, parts[key]["level"])
            if check and (isinstance(face, int) or entry.rest):
                is_same &= check["state"] == Check.State.ROLLED
                rest = check["rest"] if check["broke"] else 0
                is_same &= (face or 0, entry.rest) == (check["face"], rest)
            if not is_same:
                rows.append(entry.row)
    return rows


def warn_of_a_repeat(nights: list[Night], ledger: Ledger) -> None:
    """Warn if the log already ends with these sessions.

    When numbering on, only the content can show that a log has been imported before.
    """
    marks, new = [mark for _, mark in _closed(ledger)], [_mark(night) for night in nights]
    for start in range(max(len(marks) - len(new), 0), len(marks)):
        if marks[start] == new[0] and marks[start:] == new[: len(marks) - start]:
            ledger.warn(
                [row for night in nights[: len(marks) - start] for row in night.rows],
                "The log already ends with these characters and outcomes. If you have imported "
                "these rows before, take them out, or they will be added again.",
            )
            return
