"""What reading a spreadsheet builds up: new rows on top of a campaign's, and the problems met."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..presenters.records import labels, name_key
from ..queries.records import LOG, Records, Row, blank_row, check_limits, rulebook_in
from . import columns
from .entries import MOST_ROWS_NAMED, Column, Entry, EntryReader, Problem
from .spreadsheets import Grid

__all__ = ["MOST_ROWS_NAMED", "Column", "Entry", "Ledger", "Problem"]


@lru_cache(maxsize=4096)
def _bare(name: str) -> str:
    """Return a name without its accents, spaces or marks."""
    return columns.letters(unicodedata.normalize("NFKD", name))


class Ledger:
    """A campaign's log as plain rows, to which an import adds.

    New rows get ids below zero, so they can't be taken for the campaign's own.
    """

    def __init__(self, base: Records) -> None:
        self.records = {name: list(base.get(name, ())) for name in LOG}
        self.rulebook = rulebook_in(self.records)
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

    def seat(self, entry: Entry) -> Row:
        """Return a row's player, who is added if they are new."""
        key = name_key(entry["Player"])
        if key not in self._players:
            self._check_new_name(entry, "Player", self._players.values())
            self._players[key] = self.add("players", name=entry["Player"])
        return self._players[key]

    def cast(self, entry: Entry) -> tuple[Row, Row]:
        """Return a row's player and character, which are added if they are new."""
        player = self.seat(entry)
        key = player["id"], name_key(entry["Character"])
        if key not in self._characters:
            stable = (row for (whose, _), row in self._characters.items() if whose == key[0])
            self._check_new_name(entry, "Character", stable)
            self._characters[key] = self.add("characters", name=entry["Character"], player=key[0])
        character = self._characters[key]
        if character["id"] < 0 and entry["Class"] in self.rulebook.classes:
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
        """Return the rows that are about a character or a session, and note any problems."""
        reader = EntryReader(grid, wanted, needed, self.rulebook)
        found = reader.read()
        self.problems += reader.problems
        self.columns += reader.columns
        return found

    def has_names(self, entry: Entry) -> bool:
        for heading in ("Player", "Character"):
            if not entry[heading] and heading not in entry.unreadable:
                self.error([entry.row], f"It has no {heading}.")
        return bool(entry["Player"] and entry["Character"])
