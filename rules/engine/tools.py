"""Optional tools for the referee, none of them part of Star Lite. Each gives odds, and rolls."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Protocol

from . import book
from ._numbering import TableDie, has_number, read_numbering
from .action import Term, chance_to_reach
from .dice import Dice, tell_face
from .refusal import Refusal
from .resolve import FAILURE, SUCCESS, Line, added

DIE = book.TOOLS.die
Odds = list[tuple[str, Fraction]]
_BULLETS = ("- ", "* ", "• ")


class Tool(Protocol):
    def odds(self) -> Odds: ...

    def roll(self, dice: Dice) -> list[Line]: ...


@dataclass(frozen=True)
class UrbanSurprise:
    party_surprised_on: int = book.ENCOUNTER["surprise_on"]
    others_surprised_on: int = book.ENCOUNTER["surprise_on"]

    def _meeting(self, party: int, others: int) -> str:
        are_others_surprised = others <= self.others_surprised_on
        if party <= self.party_surprised_on:
            return book.TOOLS.urban["both" if are_others_surprised else "party"]
        return book.TOOLS.urban["others" if are_others_surprised else "neither"]

    def odds(self) -> Odds:
        counts = Counter(self._meeting(*faces) for faces in _every_roll(2))
        return [(text, Fraction(counts[text], DIE**2)) for text in book.TOOLS.urban.values()]

    def roll(self, dice: Dice) -> list[Line]:
        party, others = faces = dice(DIE), dice(DIE)
        working = f"d{DIE} for the party ({tell_face(party)}) and the others ({tell_face(others)})"
        meeting = self._meeting(*faces)
        return [Line("Urban surprise", None, "", working, meeting, faces=faces, sides=(DIE, DIE))]


@dataclass(frozen=True)
class RollAD6:
    level: int
    characteristic: int
    challenge: int

    @property
    def target(self) -> int:
        return book.TOOLS.light_check_base + self.challenge - self.level

    def odds(self) -> Odds:
        return [(f"Reaches {self.target}", chance_to_reach(self.target, self.characteristic, DIE))]

    def roll(self, dice: Dice) -> list[Line]:
        total = (face := dice(DIE)) + self.characteristic
        verdict, verb = (SUCCESS, "succeeds") if total >= self.target else (FAILURE, "fails")
        terms = added([Term("characteristic", self.characteristic)])
        working = f"d{DIE} ({tell_face(face)}){terms}, against {self.target}"
        headline = f"Roll a D{DIE} {verb}"
        return [Line(headline, total, verdict, working, faces=(face,), sides=(DIE,))]


@dataclass(frozen=True)
class DicePool:
    situation: int
    target_attribute: int = 0  # none, for a stationary target
    skill: int = 0  # in ranks
    shots: int = 1
    attribute_shot: int = 0  # the one shot that the attacker's attribute serves, if any

    def __post_init__(self) -> None:
        if self.attribute_shot > self.shots:
            raise Refusal(f"There is no shot {self.attribute_shot}.", "attribute_shot")

    @property
    def defense(self) -> int:
        return self.situation + self.target_attribute

    @property
    def pools(self) -> list[int]:
        """Return how many dice each shot rolls. A lone shot gets its second die only from skill."""
        aimed = self.skill if self.shots == 1 else max(self.skill, 1)
        return [
            (book.TOOLS.aimed_dice if shot <= aimed else 1)
            + (1 if shot == self.attribute_shot else 0)
            for shot in range(1, self.shots + 1)
        ]

    def _result(self, faces: Sequence[int]) -> str:
        if sum(faces) <= self.defense:
            return "exact" if sum(faces) == self.defense else "miss"
        return ("hit", "pair", "triple")[max(Counter(faces).values()) - 1]

    def odds(self) -> Odds:
        found = []
        for pool in dict.fromkeys(self.pools):
            counts = Counter(self._result(faces) for faces in _every_roll(pool))
            found += [
                (f"{pool}d{DIE}: {text}", Fraction(counts[result], DIE**pool))
                for result, text in book.TOOLS.pool.items()
                if counts[result]
            ]
        return found

    def roll(self, dice: Dice) -> list[Line]:
        lines = []
        for shot, pool in enumerate(self.pools, 1):
            faces = tuple(dice(DIE) for _ in range(pool))
            result, shown = self._result(faces), ", ".join(map(tell_face, faces))
            name = "Dice-pool attack" if self.shots == 1 else f"Dice-pool shot {shot}"
            working = f"{pool}d{DIE} ({shown}), against Defense {self.defense}"
            verdict = FAILURE if result == "miss" else SUCCESS
            text, sides = book.TOOLS.pool[result], (DIE,) * pool
            lines.append(Line(name, sum(faces), verdict, working, text, faces=faces, sides=sides))
        return lines


@dataclass(frozen=True)
class RandomTable:
    """A table to roll on.

    Each row counts the equally likely rolls that give it: on 2d6, a row for 7 counts 6.
    """

    table: book.Table
    rolled_on: TableDie | None = None  # Without it, there is one die with a side for each roll.
    keeps_numbers: bool = False  # Some lines begin with a number that isn't a roll.

    @property
    def _die(self) -> TableDie:
        return self.rolled_on or TableDie((self.sides,))

    @property
    def die(self) -> str:
        """Return the name of what is rolled: d20, 2d6 or d66."""
        return self._die.name

    @property
    def how_to_roll(self) -> str:
        advice = self._die.advice
        if self.keeps_numbers:
            advice += (
                " Each line is as likely as any other, and a number that begins one is part of its"
                " result. To number the lines, put a dot after each number and leave no gaps."
            )
        return advice

    @property
    def sides(self) -> int:
        return sum(faces for faces, _ in self.table.rows)

    def ranges(self) -> Iterator[tuple[str, int, str]]:
        """Yield each row's results in words, its highest result, and its text."""
        results = iter(self._die.ways.items())
        for rolls, text in self.table.rows:
            low, ways = next(results)
            high = low
            while ways < rolls:
                high, more = next(results)
                ways += more
            yield f"{low}–{high}" if high > low else str(low), high, text

    def odds(self) -> Odds:
        return [
            (f"{span}: {text}", Fraction(faces, self.sides))
            for (span, _, text), (faces, _) in zip(self.ranges(), self.table.rows, strict=True)
        ]

    def roll(self, dice: Dice) -> list[Line]:
        faces = self._die.roll(dice)
        result = self._die.result(faces)
        text = next(text for _, high, text in self.ranges() if result <= high)
        working = f"{self.die} ({', '.join(map(tell_face, faces))})"
        sides = self._die.sizes
        return [Line(self.table.name, result, "", working, text, faces=faces, sides=sides)]


def read_table(name: str, lines: Sequence[str]) -> RandomTable:
    """Return the table, rolled on the dice that its numbers call for, or else a line to a face."""
    if not lines:
        raise Refusal("Type at least one result.")
    if all(line.startswith(_BULLETS) for line in lines):
        without_bullets = [line[2:].strip() for line in lines]
        with suppress(Refusal):  # A stored list must open, however its lines begin.
            return read_table(name, without_bullets)
    if numbered := read_numbering(lines):
        die, rows = numbered
        return RandomTable(book.Table(name, rows), die)
    rows = tuple((1, line) for line in lines)
    return RandomTable(book.Table(name, rows), keeps_numbers=any(map(has_number, lines)))


def read_rows(lines: Sequence[str]) -> tuple[tuple[int, str], ...]:
    """Return each result, after the number of equally likely rolls that give it."""
    return read_table("", lines).table.rows


def _every_roll(dice: int) -> Iterator[tuple[int, ...]]:
    return product(range(1, DIE + 1), repeat=dice)
