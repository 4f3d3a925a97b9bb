"""The secret check for wanderers, which comes every few turns inside a site."""

from collections.abc import Sequence
from dataclasses import replace

from .. import book
from ..dice import Dice
from ..house_rules import HouseRules
from ..resolve import Line
from ..table_results import RolledThrough
from ..tools import read_table
from .measures import EXPLORING

TURN = book.ACTION.preparation_minutes


def checks_due(minutes: int, rules: HouseRules) -> tuple[int, int]:
    """Return how many checks these minutes call for, and how many of the minutes they cover."""
    checks = minutes // (rules.wander_every * TURN)
    return checks, checks * rules.wander_every * TURN


def check(table: Sequence[str], checks: int, rules: HouseRules, dice: Dice) -> list[Line]:
    """Return the check, and then what comes, if anything does. That ends a long wait's checks."""
    faces = [dice(EXPLORING.wanderers_die)]
    while len(faces) < checks and faces[-1] > rules.wander_on:
        faces.append(dice(EXPLORING.wanderers_die))
    working = f"d{EXPLORING.wanderers_die} ({', '.join(map(str, faces))})"
    sides = (EXPLORING.wanderers_die,) * len(faces)
    line = Line("Nothing wanders by", working=working, faces=tuple(faces), sides=sides)
    if faces[-1] > rules.wander_on:
        return [line]
    comes = RolledThrough(read_table("Wanderers", table)).roll(dice)
    return [replace(line, headline="Something is coming"), *comes]
