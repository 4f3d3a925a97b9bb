"""The numbers down the side of a random table, and the dice that they call for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product

from .dice import MAX_SIDES, Dice, TableDice
from .refusal import Refusal
from .words import counted

Rows = tuple[tuple[int, str], ...]

_NUMBERED = re.compile(
    r"(?P<low>[0-9]{1,4})(?: ?[-–] ?(?P<high>[0-9]{1,4}))?"
    r"(?:(?P<mark>[.:)]|\s*\t|\s+[-–—|](?=\s))\s*|\s+)(?P<text>\S.*)"
)
_HEADING = re.compile(r"\W*(?:(?:roll )?[0-9]?d[0-9%]+|roll|die|dice)\b", re.I)
_OR_LESS = re.compile(r"([0-9]{1,4}) or (?:less|lower|under)\b", re.I)
_OR_MORE = re.compile(r"([0-9]{1,4})(?:\+| or (?:more|higher|over)\b)", re.I)
_SIDES_OF_SUMMED_DICE = (3, 4, 6, 8, 10, 12, 20)
_MOST_SUMMED_DICE = 6
_PERCENTILE_SIDES = (10, 100, 1000)  # These dice show their highest face as 0, 00 or 000.
_LONGEST_RUN_OF_QUANTITIES = 6  # More numbers in a row than this are no coincidence.


class Reading(Enum):
    SUM = auto()
    DIGITS = auto()  # A d66 reads a 3 and a 5 as 35.
    FROM_ZERO = auto()  # The table runs from 00 to 99.


@dataclass(frozen=True)
class TableDie:
    sizes: tuple[int, ...]
    reading: Reading = Reading.SUM

    @property
    def name(self) -> str:
        if self.reading is Reading.DIGITS or len(self.sizes) == 1:
            return f"d{''.join(map(str, self.sizes))}"
        return f"{len(self.sizes)}d{self.sizes[0]}"

    @property
    def advice(self) -> str:
        if self.reading is Reading.DIGITS:
            return f"Rolled on {self.name}: one die for each digit."
        if self.reading is Reading.FROM_ZERO:
            return f"Rolled on {self.name}, with {self.sizes[0]} read as 0."
        return f"Rolled on {self.name}."

    def result(self, faces: Sequence[int]) -> int:
        if self.reading is Reading.DIGITS:
            return int("".join(map(str, faces)))
        if self.reading is Reading.FROM_ZERO:
            return faces[0] % self.sizes[0]
        return sum(faces)

    @cached_property
    def ways(self) -> dict[int, int]:
        """Return how many rolls give each result, from the lowest result up."""
        if self.reading is not Reading.SUM:
            rolls = product(*(range(1, sides + 1) for sides in self.sizes))
            return dict.fromkeys(sorted(map(self.result, rolls)), 1)
        ways = Counter({0: 1})
        for sides in self.sizes:
            before, ways = ways, Counter()
            for total, face in product(before, range(1, sides + 1)):
                ways[total + face] += before[total]
        return dict(sorted(ways.items()))

    def roll(self, dice: Dice) -> tuple[int, ...]:
        if isinstance(dice, TableDice) and dice.unused:
            dice.unused = self._faces_meant(dice.unused, dice.field)
        return tuple(map(dice, self.sizes))

    def _faces_meant(self, typed: list[int], field: str | None) -> list[int]:
        """Return a face for each die, from real dice as people call them out."""
        if typed == [0] and len(self.sizes) == 1 and self.sizes[0] in _PERCENTILE_SIDES:
            return [self.sizes[0]]
        if self.reading is Reading.DIGITS and len(typed) == 1 and typed[0] in self.ways:
            return [int(digit) for digit in str(typed[0])]
        # A lone number could be the total or one die, so the others aren't rolled for it.
        if len(typed) != len(self.sizes):
            message = f"This takes {counted(len(self.sizes), 'die', 'dice')}, not {len(typed)}."
            if len(typed) < len(self.sizes):
                message += f" Type what each die of the {self.name} shows."
            raise Refusal(message, field)
        return typed


@dataclass(frozen=True)
class _Row:
    low: int
    high: int
    text: str
    is_marked: bool  # A range or punctuation says that its number is a roll.

    @property
    def may_be_a_quantity(self) -> bool:
        opens_with_a_word = re.match(r"[^\W\d]{2}", self.text) is not None
        return not self.is_marked and opens_with_a_word and self.text[0].islower()


def has_number(line: str) -> bool:
    return bool(_NUMBERED.fullmatch(line))


def read_numbering(lines: Sequence[str]) -> tuple[TableDie, Rows] | None:
    """Return the dice and the rows of a numbered table, or None for a plain list."""
    if numbered := _numbered(_as_typed(_without_heading(lines))):
        die, rows = numbered
        if _are_quantities(rows):
            return None
        return die, tuple((_ways(die, row), row.text) for row in rows)
    _refuse_bad_numbering(_rows(lines))
    return None


def _without_heading(lines: Sequence[str]) -> Sequence[str]:
    """Leave out a heading such as `2d6 Encounter`, unless it may be a result such as `1d6 rats`."""
    heading = _HEADING.match(lines[0])
    body = [line for line in lines[1:] if line.strip("|-: ")]
    if heading and (numbered := _numbered(_as_typed(body, lines[0]))):
        named = re.search(r"[0-9]?d[0-9]+", lines[0].lower().replace("d%", "d100"))
        if not named or named[0].removeprefix("1") == numbered[0].name:
            return _as_typed(body, lines[0])
    return lines


def _as_typed(lines: Sequence[str], heading: str = "") -> list[str]:
    """Return tidy rows, with a first `3 or less` and a last `10+` written as ranges."""
    rows = [_tidy(line) for line in lines]
    if rows and (ends := _ends_of(rows, heading)):
        if first := _OR_LESS.match(rows[0]):
            rows[0] = f"{ends[0]}-{first[1]}{rows[0][first.end() :]}"
        if last := _OR_MORE.match(rows[-1]):
            rows[-1] = f"{last[1]}-{ends[1]}{rows[-1][last.end() :]}"
    return rows


def _ends_of(rows: Sequence[str], heading: str) -> tuple[int, int] | None:
    """Return the lowest and highest roll of the dice that the heading names, or else of d6s."""
    if named := re.search(r"([1-9])?d([0-9]{1,4})", heading.lower()):
        count = int(named[1] or 1)
        return count, count * int(named[2])
    if lowest := re.match(r"[123]\b", rows[0]):
        return int(lowest[0]), 6 * int(lowest[0])
    return None


def _tidy(line: str) -> str:
    """Return a row that was copied from a book or a Markdown table as it would be typed."""
    if has_number(line):
        return line
    line = re.sub(r"^\|?\s*([-–—−0-9]+(?:\+| or [a-z]+)?)\s*\|\s*(.*?)\s*\|?$", r"\1: \2", line)
    return re.sub(r"^([0-9]+)[—−]([0-9])", r"\1-\2", line)


def _rows(lines: Sequence[str]) -> list[_Row | None]:
    rows: list[_Row | None] = []
    reached = None
    for line in lines:
        if not (found := _NUMBERED.fullmatch(line)):
            rows.append(None)
            continue
        low = int(found["low"]) if reached is None else _number(found["low"], reached)
        reached = _number(found["high"], low) if found["high"] else low
        rows.append(_Row(low, reached, found["text"], bool(found["high"] or found["mark"])))
    return rows


def _number(digits: str, after: int) -> int:
    """Return the number, reading a 0 at the foot of a table as 10, and 00 as 100."""
    if int(digits):
        return int(digits)
    least = 10 if digits == "0" else 100
    return max(least, int(10 ** len(str(after))))


def _numbered(lines: Sequence[str]) -> tuple[TableDie, list[_Row]] | None:
    """Return the die and the rows, if the lines give every result of that die once."""
    rows = [row for row in _rows(lines) if row]
    if not rows or len(rows) < len(lines):
        return None
    die = _die_for(rows[0].low, rows[-1].high)
    return (die, rows) if die and not _first_gap(rows, list(die.ways)) else None


def _die_for(low: int, high: int) -> TableDie | None:
    if low == 1 and high <= MAX_SIDES:
        return TableDie((high,))
    if low == 0 and high + 1 in _PERCENTILE_SIDES:
        return TableDie((high + 1,), Reading.FROM_ZERO)
    if low in (11, 111) and re.fullmatch("[3468]" * len(str(low)), str(high)):
        return TableDie(tuple(map(int, str(high))), Reading.DIGITS)
    if 2 <= low <= _MOST_SUMMED_DICE and high / low in _SIDES_OF_SUMMED_DICE:
        return TableDie((high // low,) * low)
    return None


def _first_gap(rows: Sequence[_Row | None], results: Sequence[int]) -> tuple[int, int] | None:
    """Return the first line that doesn't follow on, and the result that it should run from."""
    following = dict(zip(results, [*results[1:], results[-1] + 1], strict=True))
    expected = results[0]
    for number, row in enumerate(rows, 1):
        if not row or row.low != expected or row.high < row.low or row.high not in following:
            return number, expected
        expected = following[row.high]
    return None


def _ways(die: TableDie, row: _Row) -> int:
    return sum(die.ways.get(result, 0) for result in range(row.low, row.high + 1))


def _are_quantities(rows: Sequence[_Row]) -> bool:
    """Return whether lines that run on read like `1 medkit`, `2 laser pistols`, `3 flares`."""
    if len(rows) > _LONGEST_RUN_OF_QUANTITIES or any(row.is_marked for row in rows):
        return False
    if rows[0].low == 1 and re.fullmatch(r"\w+[^s]s", rows[0].text):
        return False  # Nobody counts “1 rats”.
    several = [row for row in rows if row.low > 1]
    plural = [row for row in several if row.may_be_a_quantity and re.search(r"\ws\b", row.text)]
    return 2 * len(plural) >= max(len(several), 1)


def _refuse_bad_numbering(rows: Sequence[_Row | None]) -> None:
    """Refuse lines that were plainly meant to be numbered.

    Stored tables pass through here too, so a list that was ever accepted must never be refused.
    """
    numbered = [row for row in rows if row]
    if rows[0] and rows[0].low == 1:
        if any(row.may_be_a_quantity for row in numbered) and not any(
            row.is_marked for row in numbered
        ):
            return
        highest = max(row.high for row in numbered)
        if highest > MAX_SIDES:
            raise Refusal(f"A table can run to {MAX_SIDES:,} at most, not {highest:,}.")
        gap = _first_gap(rows, range(1, highest + 1))
        advice = " If the first line's 1 is just text, spell it out."
    elif len(numbered) == len(rows) and any(row.high != row.low for row in numbered):
        die = _die_for(numbered[0].low, numbered[-1].high)
        gap, advice = _first_gap(rows, list(die.ways)) if die else None, ""
    else:
        return
    if gap:
        raise Refusal(f"The lines are numbered, so line {gap[0]} should run from {gap[1]}.{advice}")
    raise Refusal(
        f"No dice give {numbered[0].low} to {numbered[-1].high}. Number the lines from 1, or "
        "from 2 to 12 for 2d6, 3 to 18 for 3d6, or 11 to 66 for d66."
    )
