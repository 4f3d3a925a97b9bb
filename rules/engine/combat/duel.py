"""Two characters, one against the other, each with the attack that does the most on average."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import book, sheet
from ..dice import Dice
from ..kit import Kit
from .blows import Blow, blows_at
from .rounds import roll_initiative
from .state import PARTY, Fight, Fighter

MAX_ROUNDS = 50
_SCENE = Fight((), round=1, turn=PARTY)


@dataclass(frozen=True)
class Routine:
    """What one fighter does to another in each round."""

    blow: Blow
    times: int

    def damage(self, dice: Dice) -> int:
        hits = sum(dice(book.ACTION.die) >= self.blow.needs for _ in range(self.times))
        return sum(self.blow.amount(dice) for _ in range(hits))


def fighter_with(kit: Kit) -> Fighter:
    hit_points = sheet.max_hp(kit.build).value
    return Fighter(kit.build.name, kit.build.name, hit_points, hit_points, kit)


def routine(actor: Fighter, target: Fighter) -> Routine | None:
    """Return the actor's best round against this target, if it can hurt it at all."""
    blows = (blow for blow in blows_at(_SCENE, actor, target) if not blow.paralyzes)
    best = max(blows, key=lambda blow: blow.worth, default=None)
    return Routine(best, actor.attacks // best.cost) if best else None


def share_won(one: Fighter, other: Fighter, dice: Dice, runs: int, budget: int) -> float:
    """Return how often the first wins. A draw is half, and `budget` limits the dice rolled."""
    other = replace(other, key=f"{one.key} again")
    routines = routine(one, other), routine(other, one)
    work_a_round = 2 + sum(each.times * each.blow.work for each in routines if each)
    results: list[float] = []
    while len(results) < runs and (budget > 0 or not results):
        rounds = list(_rounds([one.hp, other.hp], routines, dice))
        budget -= len(rounds) * work_a_round
        first, second = rounds[-1]
        results.append(1 if second <= 0 else 0 if first <= 0 else 0.5)
    return sum(results) / len(results)


def _rounds(
    hit_points: list[int], routines: tuple[Routine | None, Routine | None], dice: Dice
) -> Iterator[tuple[int, int]]:
    """Yield both fighters' hit points after each round, until one of them is down."""
    for _ in range(MAX_ROUNDS):
        for actor in (0, 1) if roll_initiative(dice)[0] == PARTY else (1, 0):
            if (attack := routines[actor]) and hit_points[actor] > 0:
                hit_points[1 - actor] -= attack.damage(dice)
        yield hit_points[0], hit_points[1]
        if min(hit_points) <= 0:
            return
