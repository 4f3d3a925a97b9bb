"""The sanity check. A high roll is the bad one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from .action import chance_to_reach
from .book import SANITY_DIE
from .dice import Dice, pick
from .house_rules import HouseRules
from .variety import least_used


def breaking_face(level: int, streak: int, threshold: int) -> int:
    """Return the lowest face that breaks. It may lie off the die, at either end."""
    return threshold - level - streak


def breaks(face: int, level: int, streak: int, threshold: int) -> bool:
    return face >= breaking_face(level, streak, threshold)


def risk(level: int, streak: int, rules: HouseRules) -> Fraction:
    """Return the chance of breaking after the next adventure, which will have raised the streak."""
    return chance_to_reach(rules.sanity_threshold, level + streak + 1, SANITY_DIE)


def roll_quirk(
    table: Sequence[str], held: Sequence[str], dice: Dice, in_use: Iterable[str] = ()
) -> str:
    """Return a quirk that the character doesn't have yet, or "" if the table has none left.

    `in_use` are the quirks of the whole campaign. They come up again only when all have been used.
    """
    uses = Counter(quirk.casefold() for quirk in in_use)
    fresh = [quirk for quirk in table if quirk not in held]
    return pick(least_used(fresh, uses), dice) if fresh else ""
