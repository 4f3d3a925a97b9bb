import random

from rules.engine.dice import Dice


def seeded_dice(seed: int = 0) -> Dice:
    """Return dice that always fall the same way, so that a question always gets the same answer.

    Python promises the same numbers from `random()` in every version, unlike `randint`.
    """
    uniform = random.Random(seed).random
    return lambda sides: int(uniform() * sides) + 1
