"""The action roll, and numbers that carry the terms they are made of."""

from dataclasses import dataclass
from fractions import Fraction

from .book import ACTION
from .words import signed, true_minus


@dataclass(frozen=True)
class Term:
    label: str
    value: int
    ruling: bool = False
    own: bool = False  # it comes from a table's own rules


@dataclass(frozen=True)
class Total:
    terms: tuple[Term, ...]

    @property
    def value(self) -> int:
        return sum(term.value for term in self.terms)

    def told(self) -> list[tuple[Term, str]]:
        """Return each term with its value in words: the first bare, and the rest signed."""
        return [
            (t, signed(t.value) if i else true_minus(t.value)) for i, t in enumerate(self.terms)
        ]

    def plus(self, *terms: Term) -> "Total":
        """Return the total with more terms, leaving out zeros, which explain nothing."""
        return Total(self.terms + tuple(term for term in terms if term.value))


@dataclass(frozen=True)
class Odds:
    success: Fraction  # criticals included
    critical: Fraction


@dataclass(frozen=True)
class Result:
    face: int
    bonus: int

    @property
    def total(self) -> int:
        return self.face + self.bonus

    @property
    def success(self) -> bool:
        return self.total >= ACTION.success

    @property
    def critical(self) -> bool:
        return self.total >= ACTION.critical


def chance_to_reach(target: int, bonus: int, sides: int) -> Fraction:
    faces = sides + 1 - (target - bonus)
    return Fraction(min(max(faces, 0), sides), sides)


def odds(bonus: int) -> Odds:
    return Odds(
        success=chance_to_reach(ACTION.success, bonus, ACTION.die),
        critical=chance_to_reach(ACTION.critical, bonus, ACTION.die),
    )
