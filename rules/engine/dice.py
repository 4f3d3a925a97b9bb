"""Dice expressions: sums of dice and numbers, keep highest or lowest, and a multiplier."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from .refusal import Refusal
from .words import MINUS

# Given a number of sides, gives a face from 1 to that number.
Dice = Callable[[int], int]

MAX_LENGTH = 200
MAX_DICE = 100
MAX_SIDES = 1000
MAX_NUMBER = 1_000_000

_T = TypeVar("_T")
_SPELLINGS = str.maketrans({MINUS: "-", "–": "-", "×": "x", "*": "x"})
_WHOLE_SUM = re.compile(r"\((?P<sum> ?[^ ()][^()]*)\) ?x ?(?P<times>[0-9]{1,6})")
_PART = re.compile(
    r"(?P<signs>[-+ ]*)"
    r"(?:(?P<count>[0-9]*) ?d(?P<sides>[0-9]+|%)(?: ?k(?P<end>[hl]?)(?P<keep>[0-9]*))?"
    r"|(?P<number>[0-9]+))"
    r"(?: ?x ?(?P<times>[0-9]+))?"
)


@dataclass(frozen=True)
class Part:
    """`count` dice of `sides`; or, with no sides, the plain number `count`."""

    count: int
    sides: int = 0
    sign: int = 1
    keep: int = 0
    lowest: bool = False
    times: int = 1

    def __str__(self) -> str:
        dice = f"d{self.sides}" if self.sides else ""
        keep = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep else ""
        return f"{self.count}{dice}{keep}" + (f" × {self.times}" if self.times != 1 else "")

    def kept(self, faces: Sequence[int]) -> list[int]:
        """Which of the faces count, by position."""
        ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=not self.lowest)
        return sorted(ranked[: self.keep or None])

    def value(self, faces: Sequence[int]) -> int:
        counted = [faces[i] for i in self.kept(faces)] if self.keep else faces
        return self.sign * (sum(counted) if self.sides else self.count) * self.times


@dataclass(frozen=True)
class Expression:
    parts: tuple[Part, ...]
    times: int = 1

    def multiplied(self, text: str) -> str:
        return text if self.times == 1 else f"({text}) × {self.times}"

    def __str__(self) -> str:
        text = "".join(f"{'+' if part.sign > 0 else MINUS}{part}" for part in self.parts)
        return self.multiplied(text.removeprefix("+"))

    @property
    def midpoint(self) -> float:
        """Its average, unless it keeps only some of its dice."""
        return (self.total(lambda _: 1) + self.total(lambda sides: sides)) / 2

    def total(self, dice: Dice) -> int:
        """A roll with no record of its faces, which is several times quicker."""
        total = 0
        for part in self.parts:
            total += part.value(list(map(dice, [part.sides] * part.count)) if part.sides else ())
        return total * self.times

    def roll(self, dice: Dice) -> "Rolled":
        faces = (tuple(dice(p.sides) for _ in range(p.count if p.sides else 0)) for p in self.parts)
        return Rolled(self, tuple(faces))


@dataclass(frozen=True)
class Rolled:
    expression: Expression
    faces: tuple[tuple[int, ...], ...]

    @property
    def total(self) -> int:
        return self.expression.times * sum(
            p.value(f) for p, f in zip(self.expression.parts, self.faces, strict=True)
        )

    def __str__(self) -> str:
        """Every face: `4d6kh3 (1 dropped, 6, 3, 3) + 2`."""
        told = []
        for part, faces in zip(self.expression.parts, self.faces, strict=True):
            kept = part.kept(faces)
            shown = (tell_face(face) + " dropped" * (i not in kept) for i, face in enumerate(faces))
            rolled = f" ({', '.join(shown)})" if faces else ""
            times = f" × {part.times}" if part.times != 1 else ""
            told.append(
                f"{'+' if part.sign > 0 else MINUS} {replace(part, times=1)}{rolled}{times}"
            )
        return self.expression.multiplied(" ".join(told).removeprefix("+ "))


def parse(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A dice expression can have at most {MAX_LENGTH} characters.")
    rest = " ".join(text.lower().translate(_SPELLINGS).split())
    if not rest:
        raise Refusal("Type some dice, such as 2d6+1.")
    times = 1
    if whole := _WHOLE_SUM.fullmatch(rest):
        rest, times = whole["sum"].strip(), int(whole["times"])
    parts: list[Part] = []
    while rest:
        match = _PART.match(rest)
        if not match or (parts and not match["signs"].strip()):
            raise Refusal(f"“{rest.strip()}” can't be read as dice. Try 2d6+1, 4d6kh3 or 1d6 x 10.")
        parts.append(_part(match))
        rest = rest[match.end() :]
    if sum(part.count for part in parts if part.sides) > MAX_DICE:
        raise Refusal(f"At most {MAX_DICE} dice can be rolled at once.")
    if any(part.times != 1 and not part.sides for part in parts[1:]):
        raise Refusal("To multiply a whole sum, put it in brackets: (2d6+1) x 10.")
    return Expression(tuple(parts), times)


def _part(match: re.Match[str]) -> Part:
    sign = -1 if match["signs"].count("-") % 2 else 1
    number, times = int(match["number"] or 0), int(match["times"] or 1)
    if max(number, times) > MAX_NUMBER:
        raise Refusal(f"A number in a roll can be at most {MAX_NUMBER:,}.")
    if match["number"]:
        return Part(number, sign=sign, times=times)
    count = int(match["count"] or 1)
    sides = 100 if match["sides"] == "%" else int(match["sides"])
    keep = 0 if match["keep"] is None else int(match["keep"] or 1)
    if not count:
        raise Refusal("Roll at least 1 die.")
    if not 1 <= sides <= MAX_SIDES:
        raise Refusal(f"A die has from 1 to {MAX_SIDES:,} sides.")
    if match["keep"] is not None and not 1 <= keep <= count:
        raise Refusal(f"Keep from 1 to {count} of those dice.")
    return Part(count, sides, sign, keep, match["end"] == "l", times)


def pick(options: Sequence[_T], dice: Dice) -> _T:
    return options[dice(len(options)) - 1]


def check_face(face: int, sides: int, field: str | None = None) -> int:
    """A physical die's face, as typed."""
    if not 1 <= face <= sides:
        raise Refusal(f"A d{sides} shows 1 to {sides}, not {face}.", field)
    return face


class Typed(int):
    """A face that was read off a physical die."""


class TableDice:
    """Typed faces first, in order, and the given dice once those run out."""

    def __init__(self, faces: Sequence[int], dice: Dice, field: str | None = None) -> None:
        self.unused, self.dice, self.field = list(faces), dice, field

    def __call__(self, sides: int) -> int:
        if not self.unused:
            return self.dice(sides)
        return Typed(check_face(self.unused.pop(0), sides, self.field))


class SameDice:
    """Rolls once, and shows the same faces again after each `rewind`."""

    def __init__(self, dice: Dice) -> None:
        self.dice, self.next = dice, 0
        self.faces: list[int] = []

    def __call__(self, sides: int) -> int:
        if self.next == len(self.faces):
            self.faces.append(self.dice(sides))
        self.next += 1
        return self.faces[self.next - 1]

    def rewind(self) -> "SameDice":
        self.next = 0
        return self


def tell_face(face: int) -> str:
    return f"{face} typed" if isinstance(face, Typed) else str(face)
