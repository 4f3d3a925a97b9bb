"""The chance on the sheet equals rolling every face, for every action of every legal build."""

import re
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest

from campaigns.presenters.attempts import present_action
from rules.engine import book
from rules.engine.attempts import Situation, attempts
from rules.engine.build import Build, choices
from rules.engine.kit import Effect, Kit
from rules.engine.resolve import resolve

from ..factories import CRUSADER, MAGE, WARRIOR


def every_build(build, skip=("armor", "shield")):
    """Yield every way to finish a build, but for armor and shields, which change no roll of its."""
    choice = next((c for c in choices(build) if c.field not in skip and c.open_places(build)), None)
    if choice is None:
        yield build
        return
    for picks in combinations(choice.options, choice.count):
        yield from every_build(build.with_picks(choice.field, build.picks(choice.field) + picks))


def check(kit, situation):
    for attempt in attempts(kit, situation):
        if not attempt.blocked:
            shown = [
                int(n) for n in re.findall(r"(\d+)%", present_action(attempt, kit.build).chance)
            ]
            counted = roll_every_face(attempt)
            assert (shown or [100]) == counted[: len(shown) or 1], (kit, attempt)


def bonuses_by_the_book(build):
    """Return each action's bonus, worked from the published tables without the engine."""
    bab = {"warrior": (7, 8, 9), "crusader": (6, 6, 7), "mind-mage": (5, 5, 5)}
    stats = {"militant": (1, 0, -1), "mentalist": (-1, 1, 0), "merchant": (0, -1, 1)}
    chosen = [build.bonus == name for name in ("toughness", "acuity", "judgement")]
    base = bab[build.character_class][build.level - 1]
    tough, acute, wise = (base + value for value in stats.get(build.archetype, chosen))
    special = build.specialization
    bonuses = {"military": tough, "hard-science": acute, "biosocial": wise}
    bonuses[special] = bonuses[book.SPECIALIZATIONS[special].area] + 1
    bonuses |= dict.fromkeys(["battle-rage", "detect", "comprehend-languages"], base + 1)
    bonuses |= dict.fromkeys(["banish", "cure-wounds", *build.powers], wise)
    for slug in build.weapons:
        gun = slug.endswith(("pistol", "rifle"))
        trained = special == ("ranged-combat" if gun else "hth-combat")
        bonuses[f"attack-{slug}"] = (acute if gun else tough) + trained
    return bonuses


@cache
def roll_every_face(attempt):
    verdicts = [
        resolve(Kit(WARRIOR), attempt, lambda _, face=face: face, lambda _: 1).lines[0].verdict
        for face in range(1, 21)
    ]
    return [5 * (20 - verdicts.count("failure")), 5 * verdicts.count("critical")]


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.sweep
def test_every_legal_build(level):
    builds = list(every_build(Build(level=level)))
    # Archetypes (a human's bonus included) by weapons by talents, for each of 9 specializations.
    warriors, crusaders, mages = (
        6 * 24,
        3 * 2 * [1, 3, 3][level - 1],
        4 * 2 * [5, 10, 30][level - 1],
    )
    assert len(builds) == 9 * (warriors + crusaders + mages)
    for build in builds:
        kit, expected = Kit.starting(build), bonuses_by_the_book(build)
        check(kit, Situation())
        for attempt in attempts(kit, Situation()):
            assert (attempt.bonus and attempt.bonus.value) == expected.get(attempt.key)


@pytest.mark.parametrize("monster", book.MONSTERS)
def test_every_target_with_effects_and_options(monster):
    militant = replace(WARRIOR, archetype="militant", bonus="", specialization="special-ops")
    effects = (Effect("stink-gas"), Effect("battle-rage-critical"))
    for build in (militant, MAGE, CRUSADER):
        for modifier in (-15, 0, 6, 15):
            situation = Situation(monster, modifier=modifier, distance=50, surprise=True)
            check(replace(Kit.starting(build), effects=effects), situation)
