from dataclasses import dataclass

from rules.engine.words import counted, listed

from ..queries.records import Records
from .records import RosterRow, roster_rows

COUNTED = {
    "players": "player",
    "characters": "character",
    "sessions": "session",
    "checks": "sanity check",
}


@dataclass(frozen=True)
class Outcome:
    name: str
    counts: str
    dates: str
    roster: list[RosterRow]


def present_campaign(records: Records, *, only_new: bool) -> Outcome:
    new = {
        name: [row for row in records[name] if row["id"] < 0 or not only_new] for name in COUNTED
    }
    seated = {character["player"] for character in records["characters"]}
    new["players"] = [row for row in new["players"] if row["id"] in seated]
    days = sorted({row["date"] for row in new["sessions"] if row["date"]})
    ends = dict.fromkeys(f"{day.day} {day:%B %Y}" for day in days[:1] + days[-1:])
    return Outcome(
        records["campaign"][0]["name"],
        listed(counted(len(rows), COUNTED[name]) for name, rows in new.items() if rows),
        " to ".join(ends),
        roster_rows(records),
    )
