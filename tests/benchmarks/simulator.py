"""How long "How deadly is this?" takes, against rolling dice with nothing else to do."""

import random
import time
import timeit
from dataclasses import replace
from functools import partial
from statistics import median

from campaigns.exchange.site_files import colossus_of
from campaigns.presenters.deadliness import present_deadliness
from rules.engine.combat.simulate import BUDGET
from rules.engine.combat.state import Fight

from ..factories import CRUSADER, MAGE, WARRIOR
from ..rules.test_combat import foe, hero

BUILDS = (WARRIOR, replace(WARRIOR, level=3), CRUSADER, MAGE, replace(WARRIOR, level=2))


def fight_of(characters, monsters, kinds, hp):
    party = [hero(BUILDS[n % len(BUILDS)], key=f"hero{n}") for n in range(characters)]
    foes = [foe(kinds[n % len(kinds)], f"foe{n}", hp=hp) for n in range(monsters)]
    return Fight((*party, *foes))


def test_the_simulator():
    uniform, start = random.Random(0).random, time.perf_counter()
    for _ in range(BUDGET):
        int(uniform() * 6) + 1
    floor = time.perf_counter() - start
    mixed = ("stoneback", "flesh-eater", "mechan", "brain-lord", "demon", "space-dragon")
    fights = {
        "5 against 8 Mooniacs": fight_of(5, 8, ("mooniac",), 4),
        "5 against 8 mixed": fight_of(5, 8, mixed[:4], 7),
        "5 against 8 Demons": fight_of(5, 8, ("demon",), 24),
        "100 against 100 mixed": fight_of(100, 100, mixed, 20),
    }
    for name, fight in fights.items():
        start = time.perf_counter()
        runs = present_deadliness(fight)[0].runs
        took = time.perf_counter() - start
        print(
            f"\n{name:22} {runs:5} runs {took:5.2f} s  {took / floor:4.1f} times the bare dice",
            end="",
        )


def quickest(job):
    return min(timeit.repeat(job, number=1, repeat=3))


def test_rolling_a_large_colossus():
    """Against the simulator's quickest fight of five against eight, turn and turn about."""
    fight, ratios = fight_of(5, 8, ("mooniac",), 4), []
    colossus_of(0)  # which reads the tables
    for seed in range(30):
        roll = partial(colossus_of, seed, "large", ("easy", "fair", "deadly")[seed % 3])
        ratios.append(quickest(roll) / quickest(partial(present_deadliness, fight)))
    print(
        f"\nA large Colossus takes {median(ratios):.2f} times a simulation of 5 against 8, "
        f"and {max(ratios):.2f} at worst"
    )
