"""A spreadsheet's rows, with each cell read according to its column."""

from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.engine import fold
from rules.engine.refusal import Refusal
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed

from ..models.base import MAX_NAME
from ..presenters.records import name_key
from . import columns, text_tables, vocabulary
from .asides import Aside, aside_in
from .spreadsheets import Cells, Grid
from .vocabulary import Guess

MOST_ROWS_NAMED = 6
NO_PLAYER = "No player"  # the seat for characters whose row says that nobody plays them
_NAMES = ("Player", "Character", "Title", "Adventure")
_OUR_HEADERS = (list(columns.LOG_COLUMNS), list(columns.ROSTER_COLUMNS[:9]))


class Problem(NamedTuple):
    rows: tuple[int, ...]
    text: str
    is_error: bool  # otherwise the import can go ahead

    def __str__(self) -> str:
        named = [str(row) for row in self.rows[:MOST_ROWS_NAMED]]
        if more := len(self.rows) - len(named):
            named.append(f"{more:,} more")
        noun = "Rows" if len(self.rows) > 1 else "Row"
        return f"{noun} {listed(named)}: {self.text}" if named else self.text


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
    as_typed: list[str] = field(default_factory=list)
    is_ours: bool = False  # It is as we export one.
    has_no_character: bool = False  # A dash, or the like, says that its player has none.

    def __getitem__(self, heading: str) -> Any:
        return self.cells.get(heading)

    @property
    def rest(self) -> int:
        return self["Rest"] if isinstance(self["Rest"], int) else 0


class EntryReader:
    """A reader of a grid's `wanted` columns, which must include those that are `needed`."""

    def __init__(
        self, grid: Grid, wanted: tuple[str, ...], needed: tuple[str, ...], rulebook: Rulebook
    ) -> None:
        self.rulebook = rulebook
        self.grid, self.wanted, self.is_log = grid, wanted, "Outcome" in needed
        self.problems: list[Problem] = []
        self.warnings: defaultdict[str, list[int]] = defaultdict(list)  # the rows of each
        self.meanings = self.first_meanings = self._meanings(grid.header_row, grid.header)
        self.columns = self._described_columns()
        if lacking := [heading for heading in needed if heading not in self.meanings]:
            raise Refusal(f"the header, in row {grid.header_row}, has no {listed(lacking)} column.")
        self.section = ""  # the heading, such as Graveyard, that the rows are now under
        self.player_above: str | None = None
        self.last_players: dict[str, str] = {}  # by character

    def read(self) -> list[Entry]:
        entries, previous = [], self.grid.header_row
        for number, typed in self.grid.rows:
            cells = [self._shown(cell) for cell in typed]
            follows_a_gap = number > previous + 1 and not self.grid.has_markup
            previous = number
            if self._is_ours(typed):
                entries.append(self._entry(number, typed, typed, is_ours=True))
            elif columns.names_the_cast(cells):
                self._change_header(number, cells)
            elif aside := aside_in(cells, self._names(cells), follows_a_gap=follows_a_gap):
                self._pass_over(number, cells, aside)
            elif self.is_log and self.section and not self._cell(cells, "Session"):
                self._warn(number, f"It is under “{self.section}” and in no session: left out.")
            elif any(cells[len(self.meanings) :]):
                text = "It has more cells than the header. Put quotes round any with a comma."
                self._error(number, text)
            elif any(cells):
                entries.append(self._entry(number, cells, typed, is_ours=False))
        self._check_empty_answers(entries)
        self.problems += [Problem(tuple(rows), text, False) for text, rows in self.warnings.items()]
        return entries

    def _error(self, row: int, text: str) -> None:
        self.problems.append(Problem((row,), text, True))

    def _warn(self, row: int, text: str) -> None:
        self.warnings[text].append(row)

    def _meanings(self, row: int, header: Cells) -> list[str]:
        meanings = [columns.meaning_of(cell) for cell in header]
        if "Status" not in self.wanted and "Fate" not in meanings:  # In a log, it can only be that.
            meanings = ["Fate" if meaning == "Status" else meaning for meaning in meanings]
        pairs = list(zip(header, meanings, strict=True))
        firm = {meaning for cell, meaning in pairs if not columns.is_weak(cell)}
        meanings = [
            ""
            if meaning not in self.wanted or (columns.is_weak(cell) and meaning in firm)
            else meaning
            for cell, meaning in pairs
        ]
        start = bisect(self.grid.rows, row, key=lambda numbered: numbered[0])
        sample = [cells for _, cells in self.grid.rows[start : start + 50]]
        for place, heading in enumerate(header):
            if meanings[place] in columns.FATE_COLUMNS:
                below = [cells[place] for cells in sample if cells[place:]]
                if columns.is_about_something_else(heading, below):
                    meanings[place] = ""
        for meaning, count in Counter(filter(None, meanings)).items():
            if count > 1 and meaning not in (*columns.NOTE_COLUMNS, *columns.FATE_COLUMNS):
                twins = listed(
                    f"“{cell}”"
                    for cell, its in zip(header, meanings, strict=True)
                    if its == meaning
                )
                raise Refusal(f"in row {row}, {twins} both mean {meaning}. Rename one.")
        return meanings

    def _described_columns(self) -> list[Column]:
        described = []
        for i, (cell, meaning) in enumerate(zip(self.grid.header, self.meanings, strict=True)):
            example = next((cells[i] for _, cells in self.grid.rows if any(cells[i : i + 1])), "")
            if cell or example:
                described.append(Column(cell[:40] or f"Column {i + 1}", meaning, example[:40]))
        return described

    def _change_header(self, row: int, cells: Cells) -> None:
        """Read the rows below by this header.

        A roster may go on in a second table, such as its graveyard, with other columns.
        """
        meanings = [columns.meaning_of(cell) for cell in cells if cell]
        if meanings == [columns.meaning_of(cell) for cell in self.grid.header if cell]:
            self.meanings = self.first_meanings
        elif self.is_log or "Outcome" in meanings:
            self._error(row, "This is another header. Import one table at a time.")
        else:
            self.meanings = self._meanings(row, cells)
            self._warn(row, "This is another header, and the rows below are read by it.")

    def _shown(self, cell: str) -> str:
        line = " ".join(cell.split())
        if self.grid.has_markup or text_tables.is_wrapped_in_markup(line[:1_000]):
            return text_tables.plain(line)
        return line

    def _cell(self, cells: Cells, heading: str) -> str:
        place = self.meanings.index(heading) if heading in self.meanings else len(cells)
        return cells[place] if place < len(cells) else ""

    def _names(self, cells: Cells) -> tuple[str, str]:
        return self._cell(cells, "Player"), self._cell(cells, "Character")

    def _is_ours(self, cells: Cells) -> bool:
        """Return whether we exported this row. If so, even "Total" or "-" in it is a name."""
        return (
            self.grid.header in _OUR_HEADERS
            and len(cells) <= len(self.meanings)
            and all(self._names(cells))
            and self._cell(cells, "Level").isdigit()
        )

    def _pass_over(self, row: int, cells: Cells, aside: Aside) -> None:
        label = next(cell for cell in cells if cell and not vocabulary.is_placeholder(cell))[:40]
        if aside is Aside.HEADING:
            is_usual = vocabulary.section_status(label) == fold.READY
            self.section, self.player_above = ("", None) if is_usual else (label, NO_PLAYER)
        else:
            self._warn(row, f"“{label}” is taken for a {aside.value}, and left out.")
            if not self.is_log and label == self._cell(cells, "Player") and aside is Aside.REMARK:
                self.player_above = None  # It may have been a player's name, heading their rows.

    def _entry(self, row: int, cells: Cells, typed: Cells, *, is_ours: bool) -> Entry:
        entry, fates = Entry(row, {}, as_typed=typed, is_ours=is_ours), set()
        for heading, text, as_typed in zip(self.meanings, cells, typed, strict=False):
            if not heading or not text or heading == "Risk":
                continue
            if heading in columns.NOTE_COLUMNS:
                text = "\n\n".join(filter(None, [entry[heading], as_typed]))
                if vocabulary.is_placeholder(as_typed):
                    continue
            value = self._value(entry, heading, text)
            if heading == "Fate" or heading in columns.FATE_COLUMNS:
                fates.add(value)
            entry.cells[heading] = value
        if not is_ours:
            fates.add(self._read_names(entry))
        self._settle_fate(entry, fates)
        self._settle_class(entry)
        self._fill_in_player(entry)
        if entry["Status"] == fold.RESTING and not entry["Rest"]:
            entry.cells["Rest"] = vocabulary.sessions_in(self._cell(cells, "Status"))
        return entry

    def _value(self, entry: Entry, heading: str, text: str) -> Any:
        try:
            if entry.is_ours and heading in _NAMES and _is_an_odd_name(text):
                self._warn(entry.row, f"{heading} “{text}” is taken as it is written.")
                return text
            value = columns.read_cell(heading, text, self.rulebook)
        except Refusal as refusal:
            entry.unreadable.add(heading)
            self._error(entry.row, f"{heading} “{text[:40]}” {refusal}.")
            return None
        if isinstance(value, Guess):
            self._warn(entry.row, f"{heading} “{text[:40]}” is read as {value.value or 'alive'}.")
            return value.value
        return value

    def _read_names(self, entry: Entry) -> str:
        """Take placeholders and marks out of the names, and return the fate that was marked."""
        if vocabulary.is_placeholder(entry["Character"] or ""):
            entry.cells["Character"], entry.has_no_character = None, True
        if vocabulary.is_placeholder(entry["Player"] or ""):
            entry.cells["Player"] = NO_PLAYER if entry["Character"] else None
            if entry["Character"]:
                self._warn(entry.row, f"It names no player, so it goes under “{NO_PLAYER}”.")
        if not entry["Character"]:
            return ""
        entry.cells["Character"], fate = vocabulary.name_and_fate(entry["Character"])
        if fate:
            self._warn(entry.row, f"The mark after the name is read as {fate}.")
        elif text_tables.is_struck_through(self._cell(entry.as_typed, "Character")):
            self._warn(entry.row, "A line through a name isn't read as a fate. Give it a Status.")
        return fate

    def _settle_fate(self, entry: Entry, fates: set[str | None]) -> None:
        """Make one fate of all the columns that speak of it, and the heading above."""
        if columns.ALIVE in fates and fold.DEAD in (*fates, entry["Status"]):
            self._error(entry.row, "It says that the character is both alive and dead.")
        fate = next((each for each in (fold.DEAD, fold.RETIRED) if each in fates), "")
        entry.cells["Fate"] = fate
        if self.section and entry["Character"] and not (self.is_log or fate or entry["Status"]):
            entry.cells["Status"] = status = vocabulary.section_status(self.section)
            self._warn(entry.row, f"Listed under “{self.section}”, so read as {status}.")

    def _settle_class(self, entry: Entry) -> None:
        (class_, level), (other_class, other_level) = (
            entry[heading] or ("", None) for heading in ("Class", "Level")
        )
        if level and other_level and level != other_level:
            self._error(entry.row, f"Class says level {level}, and Level says {other_level}.")
        entry.cells |= {"Class": class_ or other_class, "Level": other_level or level}
        if entry["Class"] and entry["Class"] not in self.rulebook.classes:
            whose = "This campaign" if self.rulebook.packs else "Star Lite"
            self._warn(entry.row, f"{whose} has no class “{entry['Class']}”, so it is left out.")

    def _fill_in_player(self, entry: Entry) -> None:
        """Fill in a missing Player from the rows above, since merged cells come out empty."""
        name = name_key(entry["Character"] or "")
        if name and self.player_above and not entry["Player"] and "Player" not in entry.unreadable:
            entry.cells["Player"] = self.last_players.get(name) or self.player_above
            if entry["Player"] == NO_PLAYER:
                self._warn(entry.row, f"It names no player, so it goes under “{NO_PLAYER}”.")
            else:
                text = "With no Player, the character's last one, or the one above, was used."
                self._warn(entry.row, text)
        if name or entry["Player"]:
            self.player_above = self.last_players[name] = entry["Player"]

    def _check_empty_answers(self, entries: list[Entry]) -> None:
        """Warn of empty Alive or Active cells, which in a column of ticks may be meant as a no."""
        for heading in {"Alive", "Active"}.intersection(self.meanings):
            if any(entry[heading] is not None for entry in entries):
                for entry in entries:
                    if entry["Character"] and entry[heading] is None and not entry["Fate"]:
                        self._warn(entry.row, f"{heading} is empty, which isn't read as a no.")


def _is_an_odd_name(text: str) -> bool:
    return len(text) <= MAX_NAME and (columns.is_stand_in(text) or vocabulary.is_placeholder(text))
