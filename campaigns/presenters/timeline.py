"""A window of the log as a grid: a row for each character, and a column for each session."""

from dataclasses import dataclass

from rules.engine import fold

from ..models import Session
from ..queries.timeline import WINDOW, Window

# What each mark means. The template has a shape of the same name.
MARKS = {
    "played": "played",
    "failed": "adventure failed",
    "broke": "saw too much",
    "resting": "resting",
    "coming": "will rest",
    fold.DEAD: "died",
    fold.RETIRED: "retired",
}
COLUMN, ROW, TOP = 30, 28, 30  # pixels; a column stretches where there is room
FEWEST_AHEAD, MOST_AHEAD = 3, 8


@dataclass(frozen=True)
class Column:
    number: int
    x: str
    is_coming: bool


@dataclass(frozen=True)
class Cell:
    x: str
    mark: str
    meaning: str


@dataclass(frozen=True)
class Row:
    player: str
    name: str
    y: int
    cells: list[Cell]


@dataclass(frozen=True)
class Timeline:
    columns: list[Column]
    rows: list[Row]
    width: int
    height: int
    future_x: str
    earlier: int | None  # where the neighbouring windows end
    later: int | None
    legend: dict[str, str]


def present_timeline(window: Window) -> Timeline:
    calendar = window.roster.calendar
    campaign, numbers = calendar.campaign, [session.number for session in window.sessions]
    is_latest = not window.sessions or window.sessions[-1] == calendar.last
    longest_rest = max((character.rest for character in window.roster.characters), default=0)
    ahead = min(max(longest_rest + 1, FEWEST_AHEAD), MOST_AHEAD) * is_latest
    coming = range(calendar.next_number, calendar.next_number + ahead)
    every = [*numbers, *coming]
    columns = [Column(n, f"{(i + 0.5) / len(every):.2%}", n in coming) for i, n in enumerate(every)]
    marks = _marks(window)
    rows: list[Row] = []
    for player in window.roster.seats:
        for character in window.roster.stables[player.pk]:
            past = [marks.get((session.pk, character.pk), "") for session in window.sessions]
            back = 0 if player.left else calendar.back_for(character) or 0
            future = [
                "coming" * (n < back and not (n == coming[0] and character.pk in calendar.playing))
                for n in coming
            ]
            if any(past + future) or (is_latest and not character.fate and not player.left):
                cells = [
                    Cell(c.x, m, MARKS.get(m, ""))
                    for c, m in zip(columns, past + future, strict=True)
                ]
                rows.append(
                    Row(player.name, character.name, TOP + len(rows) * ROW + ROW // 2, cells)
                )
    return Timeline(
        columns,
        rows,
        width=len(columns) * COLUMN,
        height=TOP + len(rows) * ROW,
        future_x=f"{len(numbers) / len(every):.2%}",
        earlier=numbers[0] - 1 if numbers and numbers[0] > campaign.earlier_sessions + 1 else None,
        later=None if is_latest else numbers[-1] + WINDOW,
        legend=MARKS,
    )


def _marks(window: Window) -> dict[tuple[int, int], str]:
    """Where several apply, the later ones here win."""
    failed = {s.pk for s in window.sessions if s.outcome == Session.Outcome.FAILURE}
    marks = {(s, c): "resting" for s, resting in window.resting.items() for c in resting}
    for row in window.played:
        marks[row.session_id, row.character_id] = "failed" if row.session_id in failed else "played"
    marks |= dict.fromkeys(window.broke, "broke")
    marks |= {
        (change.after_id or 0, change.character_id): change.fate for change in window.fates_between
    }
    return marks | {
        (row.session_id, row.character_id): row.fate for row in window.played if row.fate
    }
