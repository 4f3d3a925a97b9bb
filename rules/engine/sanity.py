"""The sanity check. A high roll is the bad one."""

from collections.abc import Sequence
from fractions import Fraction

from .action import chance_to_reach
from .book import SANITY_DIE
from .dice import Dice, pick
from .house_rules import HouseRules


def breaking_face(level: int, streak: int, threshold: int) -> int:
    """The lowest face that breaks. It may lie off the die, at either end."""
    return threshold - level - streak


def breaks(face: int, level: int, streak: int, threshold: int) -> bool:
    return face >= breaking_face(level, streak, threshold)


def risk(level: int, streak: int, rules: HouseRules) -> Fraction:
    """The chance of breaking after the next adventure, which will have raised the streak."""
    return chance_to_reach(rules.sanity_threshold, level + streak + 1, SANITY_DIE)


def roll_quirk(table: Sequence[str], held: Sequence[str], dice: Dice) -> str:
    """A quirk that the character doesn't have yet, if the table has one left."""
    fresh = [quirk for quirk in table if quirk not in held]
    return pick(fresh, dice) if fresh else ""
