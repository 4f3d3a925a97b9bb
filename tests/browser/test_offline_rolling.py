"""The offline script against the engine, face for face."""

import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from django.conf import settings

from campaigns.exchange.offline_changes import ONE_CHANGE
from rules.engine import ammunition, book
from rules.engine.attempts import Situation, attempts
from rules.engine.dice import MAX_DICE, MAX_SIDES, parse
from rules.engine.generator import ready_made
from rules.engine.house_rules import HouseRules
from rules.engine.kit import Effect, Kit
from rules.engine.offline import GUN_STATES, replay, worked_out
from rules.engine.resolve import resolve
from rules.engine.rulebook import BOOK

from ..helpers import scripted

SCRIPT = Path(settings.STATICFILES_DIRS[0]) / "js" / "offline" / "rolling.js"
ROLL_EACH = """([snapshot, cases]) => cases.map(({ key, options, faces }) =>
  offlineRolling.rollAttempt(snapshot, key, options, () => faces.shift()))"""
OPTIONS = [
    {"form": "plain"},
    {"form": "plain", "modifier": 9, "defense": -3, "single": True},
    {"form": "surprise", "modifier": -4},
    {"form": "prepared"},
]


@pytest.fixture(scope="module")
def script(chromium):
    page = chromium.new_page()
    page.add_script_tag(path=SCRIPT)
    yield page
    page.close()


def situation_for(options):
    defenses = ("defense", "banish_defense", "mental_defense")
    return Situation(
        **dict.fromkeys(defenses, options.get("defense")),
        modifier=options.get("modifier", 0),
        single=options.get("single", False),
        surprise=options["form"] == "surprise",
        prepared=options["form"] == "prepared",
    )


def engines_rolls(kit, snapshot, chance):
    """Yield each attempt under each option, with each face as its first die and chance after."""
    for options, first in product(OPTIONS, range(1, 21)):
        for attempt in attempts(kit, situation_for(options)):
            if options["form"] not in snapshot["attempts"][attempt.key]:
                continue
            faces = []

            def die(sides, faces=faces, first=first):
                faces.append(chance.randint(1, sides) if faces else min(first, sides))
                return faces[-1]

            if not attempt.blocked:
                outcome = resolve(kit, attempt, die, die)
                yield {"key": attempt.key, "options": options, "faces": faces}, outcome


def check_against_engine(script, kit):
    """Return the keys of the attempts that were rolled."""
    snapshot = worked_out(kit)
    cases, outcomes = zip(*engines_rolls(kit, snapshot, random.Random(7)), strict=True)
    results = script.evaluate(ROLL_EACH, [snapshot, list(cases)])
    for case, outcome, result in zip(cases, outcomes, results, strict=True):
        told = ("headline", "verdict", "total", "amount", "text", "news")
        assert [[line[name] for name in told] for line in result["lines"]] == [
            [line.headline, line.verdict, line.total, line.amount, then.result, then.gun_news]
            for line, then in zip(outcome.lines, outcome.consequences, strict=True)
        ], case
        assert result["record"]["faces"] == case["faces"]
        assert result["lines"][-1]["state"] == outcome.weapon_state
        queued = {"key": "k", "character": "c", "made": "2026-01-01T00:00:00Z"}
        sent = ONE_CHANGE.validate_python(result["record"] | queued)
        assert replay(kit, sent.as_attempt()) == outcome.lines
    return {case["key"] for case in cases}


@pytest.mark.parametrize("slug", book.READY_MADE)
def test_every_action_of_a_ready_made_comes_to_what_the_engine_says(script, slug):
    for level in (book.LEVELS[0], book.LEVELS[-1]):
        kit = Kit.starting(replace(ready_made(slug), level=level))
        assert check_against_engine(script, kit) == {a.key for a in attempts(kit, Situation())}


def test_so_does_every_power_and_ability_and_a_sheet_under_every_effect(script):
    build = ready_made(next(iter(book.READY_MADE)))
    build = replace(build, powers=tuple(book.POWERS), abilities=tuple(book.ABILITIES))
    kit = replace(
        Kit.starting(build), effects=tuple(Effect.of(slug, BOOK) for slug in book.EFFECTS)
    )
    assert check_against_engine(script, kit) >= {*book.POWERS, *book.ABILITIES}


@pytest.mark.parametrize("state", sorted(set(GUN_STATES) - set(ammunition.STOPPED)))
def test_so_do_guns_under_the_ammunition_rule(script, state):
    for slug in book.READY_MADE:
        kit = Kit.starting(replace(ready_made(slug), level=book.LEVELS[-1]))
        gear = tuple(replace(item, state=state) for item in kit.gear)
        check_against_engine(script, replace(kit, gear=gear, rules=HouseRules.of({"ammo": True})))


@pytest.mark.parametrize("damage", ["4d6kh3-2", "2d8kl1x3", "(1d6-4)/2+1d4", "(2d4+1)x2", "3"])
def test_so_does_a_weapon_with_any_dice(script, damage):
    kit = Kit.starting(ready_made(next(iter(book.READY_MADE))))
    gear = tuple(replace(item, damage=damage) if item.is_weapon else item for item in kit.gear)
    check_against_engine(script, replace(kit, gear=gear))


def test_the_tray_reads_plain_sums_as_the_engine_does_and_refuses_the_rest(script):
    roll = """([text, most]) => {
      try {
        const dice = offlineRolling.readDice(text, most);
        return [dice.text, offlineRolling.rollDice(dice, () => 2).total];
      } catch { return null; }
    }"""
    most = {"dice": MAX_DICE, "sides": MAX_SIDES}
    for text, total in {"d20": 2, " 2D6 + 1 ": 5, "1d8 − 1d4 - 3": -3, "d6+0": 2}.items():
        sent, rolled = script.evaluate(roll, [text, most])
        assert rolled == total == parse(sent).total(scripted(2, 2))
    for text in ("", "7", "4d6kh3", "0d6", "d0", "101d6", "d1001", "1d6 2", "d6+"):
        assert script.evaluate(roll, [text, most]) is None, text
