"""What reading a spreadsheet builds up: new rows on top of a campaign's, and the problems met."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from rules.engine import book
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from ..presenters.records import labels, name_key
from ..queries.records import LOG, Records, Row, blank_row, check_limits
from . import columns
from .spreadsheets import Grid

MOST_ROWS_NAMED = 6


@lru_cache(maxsize=4096)
def _bare(name: str) -> str:
    """Without accents, spaces or marks."""
    return columns.letters(unicodedata.normalize("NFKD", name))


class Problem(NamedTuple):
    rows: tuple[int, ...]
    text: str
    is_error: bool  # otherwise the import can go ahead

    def __str__(self) -> str:
        named = [str(row) for row in self.rows[:MOST_ROWS_NAMED]]
        if more := len(self.rows) - len(named):
            named.append(f"{more:,} more")
        return (
            f"Row{'s' * (len(self.rows) > 1)} {listed(named)}: {self.text}" if named else self.text
        )


class Column(NamedTuple):
    heading: str
    meaning: str  # empty if it is ignored
    example: str


@dataclass
class Entry:
    """A row of the spreadsheet, with each cell read."""

    row: int
    cells: dict[str, Any]
    unreadable: set[str] = field(default_factory=set)

    def __getitem__(self, heading: str) -> Any:
        return self.cells.get(heading)

    @property
    def rest(self) -> int:
        return self["Rest"] if isinstance(self["Rest"], int) else 0


class Ledger:
    """New rows get ids below zero, so they can't be taken for the campaign's own."""

    def __init__(self, base: Records) -> None:
        self.records = {name: list(base.get(name, ())) for name in LOG}
        self.problems: list[Problem] = []
        self.columns: list[Column] = []
        self.levels: dict[int, int] = {}  # new ones, for name-only characters that exist
        players, names = labels(self.records)
        self._players = {name_key(players[row["id"]]): row for row in self.records["players"]}
        by_id = {row["id"]: row for row in self.records["characters"]}
        # A character that has changed hands is also found under its earlier player.
        pairs = [(row["player"], row["character"]) for row in self.records["attendance"]]
        pairs += [(row["player"], row["id"]) for row in self.records["characters"]]
        self._characters = {(player, name_key(names[pk])): by_id[pk] for player, pk in pairs}

    def error(self, rows: Iterable[int], text: str) -> None:
        self.problems.append(Problem(tuple(rows), text, True))

    def warn(self, rows: Iterable[int], text: str) -> None:
        self.problems.append(Problem(tuple(rows), text, False))

    def add(self, section: str, **values: Any) -> Row:
        rows = self.records[section]
        rows.append(row := blank_row(section) | values | {"id": -len(rows) - 1})
        return row

    def cast(self, entry: Entry) -> tuple[Row, Row]:
        """A row's player and character, which are added if they are new."""
        player_key = name_key(entry["Player"])
        if player_key not in self._players:
            self._check_new_name(entry, "Player", self._players.values())
            self._players[player_key] = self.add("players", name=entry["Player"])
        player = self._players[player_key]
        key = player["id"], name_key(entry["Character"])
        if key not in self._characters:
            stable = (row for (whose, _), row in self._characters.items() if whose == key[0])
            self._check_new_name(entry, "Character", stable)
            self._characters[key] = self.add("characters", name=entry["Character"], player=key[0])
        character = self._characters[key]
        if character["id"] < 0 and entry["Class"] in book.CLASSES:
            if character["intended_class"] not in ("", entry["Class"]):
                self.warn(
                    [entry.row], f"{character['name']} changes class here. The last one is used."
                )
            character["intended_class"] = entry["Class"]
        return player, character

    def _check_new_name(self, entry: Entry, heading: str, known: Iterable[Row]) -> None:
        name = entry[heading]
        check_limits(self.records)
        if twin := next((row for row in known if _bare(row["name"]) == _bare(name)), None):
            self.warn([entry.row], f"“{name}” is taken to be someone other than “{twin['name']}”.")
        elif heading == "Player" and re.search(", | & | and |/", name):
            self.warn(
                [entry.row], f"“{name}” is taken as one player. Give each a row of their own."
            )

    def entries(self, grid: Grid, wanted: tuple[str, ...], needed: tuple[str, ...]) -> list[Entry]:
        meanings = self._meanings(grid, wanted)
        if lacking := [heading for heading in needed if heading not in meanings]:
            raise Refusal(f"the header, in row {grid.header_row}, has no {listed(lacking)} column.")
        found, cast = [], [meanings.index("Player"), meanings.index("Character")]
        for number, cells in grid.rows:
            if any(
                columns.meaning_of(cell) for i in cast for cell in cells[i : i + 1]
            ) and columns.names_the_cast(cells):
                if [*map(columns.meaning_of, filter(None, cells))] != [
                    *map(columns.meaning_of, filter(None, grid.header))
                ]:
                    self.error([number], "This is another header. Import one table at a time.")
            elif any(cells[len(meanings) :]):
                self.error(
                    [number],
                    "It has more cells than the header. Put quotes round any with a comma.",
                )
            else:
                found.append(self._entry(number, zip(meanings, cells, strict=False)))
        self._fill_in_players(found)
        unknown = [e for e in found if e["Class"] and e["Class"] not in book.CLASSES]
        for name in dict.fromkeys(entry["Class"] for entry in unknown[:MOST_ROWS_NAMED]):
            rows = [entry.row for entry in unknown if entry["Class"] == name]
            self.warn(rows, f"Star Lite has no class “{name}”, so it is left out.")
        return found

    def _fill_in_players(self, entries: list[Entry]) -> None:
        """Merged cells come out empty below the first."""
        above, whose, filled = None, {}, []
        for entry in (each for each in entries if each["Character"]):
            name = name_key(entry["Character"])
            if above and not entry["Player"] and "Player" not in entry.unreadable:
                entry.cells["Player"] = whose.get(name) or above
                filled.append(entry.row)
            above = whose[name] = entry["Player"]
        if filled:
            self.warn(
                filled, "With no Player, the character's last one, or the one above, was used."
            )

    def _meanings(self, grid: Grid, wanted: tuple[str, ...]) -> list[str]:
        meanings = [columns.meaning_of(cell) for cell in grid.header]
        if "Status" not in wanted and "Fate" not in meanings:  # in a log, it can only be that
            meanings = ["Fate" if meaning == "Status" else meaning for meaning in meanings]
        pairs = list(zip(grid.header, meanings, strict=True))
        firm = {meaning for cell, meaning in pairs if not columns.is_weak(cell)}
        meanings = [
            meaning if meaning in wanted and not (columns.is_weak(cell) and meaning in firm) else ""
            for cell, meaning in pairs
        ]
        for meaning, count in Counter(filter(None, meanings)).items():
            if count > 1:
                twins = listed(
                    f"“{c}”" for c, m in zip(grid.header, meanings, strict=True) if m == meaning
                )
                raise Refusal(f"in row {grid.header_row}, {twins} both mean {meaning}. Rename one.")
        for i, (cell, meaning) in enumerate(zip(grid.header, meanings, strict=True)):
            example = next((cells[i] for _, cells in grid.rows if any(cells[i : i + 1])), "")
            if cell or example:
                self.columns.append(Column(cell[:40] or f"Column {i + 1}", meaning, example[:40]))
        if ignored := [f"“{column.heading}”" for column in self.columns if not column.meaning]:
            self.warn([], f"Ignored: {listed(ignored)}.")
        return meanings

    def _entry(self, number: int, cells: Iterable[tuple[str, str]]) -> Entry:
        entry = Entry(number, {})
        for heading, text in cells:
            if heading and text and heading != "Risk":
                try:
                    entry.cells[heading] = columns.read_cell(heading, text)
                except Refusal as refusal:
                    entry.unreadable.add(heading)
                    self.error([number], f"{heading} “{text[:40]}” {refusal}.")
        (class_, level), (other_class, other_level) = (
            entry[heading] or ("", None) for heading in ("Class", "Level")
        )
        if level and other_level and level != other_level:
            self.error([number], f"Class says level {level}, and Level says {other_level}.")
        entry.cells |= {"Class": class_ or other_class, "Level": other_level or level}
        return entry

    def has_names(self, entry: Entry) -> bool:
        for heading in ("Player", "Character"):
            if not entry[heading] and heading not in entry.unreadable:
                self.error([entry.row], f"It has no {heading}.")
        return bool(entry["Player"] and entry["Character"])
