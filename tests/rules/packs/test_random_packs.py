"""Whatever a sound pack holds, its characters have right sheets, true odds, and can fight."""

import json
import random
from dataclasses import replace
from itertools import product

import jsonschema_rs
import pytest
from hypothesis import HealthCheck, Phase, given, settings

from campaigns.exchange import pack_schema, sheet_formats
from campaigns.presenters.sheet import present_sheet
from rules.engine import balance, book, generator
from rules.engine.attempts import Situation
from rules.engine.build import Build, choices_in, hidden_picks, missing, problems
from rules.engine.combat import rounds
from rules.engine.combat.acting import Order, act
from rules.engine.combat.aiming import target_of
from rules.engine.combat.monsters_turn import until_the_partys_turn
from rules.engine.combat.moves import ALLY, NOBODY, moves, why_not_at, why_not_now
from rules.engine.combat.simulate import simulate
from rules.engine.combat.state import PARTY, Fight, Fighter
from rules.engine.house_rules import DEFAULT_RULES
from rules.engine.kit import Kit
from rules.engine.packs.compiling import rulebook_of
from rules.engine.packs.reading import read_pack
from rules.engine.rulebook import BOOK
from rules.engine.sheet import max_hp

from ...packs import RIM, compiled, random_packs
from ..test_odds import check as check_odds

QUICKLY = settings(
    max_examples=25, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
BOOKS_ALIENS = {
    "human": {"free_bonus": 1},
    "militant": {"modifiers": {"toughness": 1, "judgement": -1}},
    "mentalist": {"modifiers": {"toughness": -1, "acuity": 1}},
    "merchant": {"modifiers": {"acuity": -1, "judgement": 1}},
}
BOOKS_CLASSES = {
    "warrior": {"hit_points": [7, 14, 21], "bab": [7, 8, 9], "attacks": [1, 2, 3]},
    "crusader": {"hit_points": [6, 12, 18], "bab": [6, 6, 7], "attacks": [1, 1, 1]},
    "mind-mage": {"hit_points": [5, 10, 15], "bab": [5, 5, 5], "attacks": [1, 1, 1]},
}
BOOKS_SKILLS = {"hth-combat": {"melee": 1}, "ranged-combat": {"ranged": 1}}


def dice_from(seed):
    chance = random.Random(seed)
    return lambda sides: chance.randint(1, sides)


def legal_builds(rulebook, dice):
    """Yield every archetype with each of its classes at each level, and the rest rolled."""
    for archetype in rulebook.offered(rulebook.archetypes.values()):
        frame = Build(archetype=archetype.slug, rulebook=rulebook)
        for class_ in choices_in(frame, "character_class")[0].offered:
            for level in rulebook.levels_of(class_):
                yield generator.roll_rest(replace(frame, character_class=class_, level=level), dice)


def by_the_rules(build, data):
    """Work a sheet out from the pack's own JSON, without the engine."""
    own = {
        row["slug"]: row
        for rows in data.values()
        if isinstance(rows, list)
        for row in rows
        if isinstance(row, dict)
    }
    alien = (BOOKS_ALIENS | own)[build.archetype]
    class_ = (BOOKS_CLASSES | own)[build.character_class]
    skill = (BOOKS_SKILLS | own).get(build.specialization, {})
    tough, acute, wise = (
        alien.get("modifiers", {}).get(name, 0)
        + (alien.get("free_bonus", 0) if build.bonus == name else 0)
        for name in ("toughness", "acuity", "judgement")
    )
    bab, defense = class_["bab"][build.level - 1], dict.fromkeys(book.ATTACK_TYPES, 4 - acute)
    for slug, plain, matched in ((build.armor, -2, -3), (build.shield, -1, -2)):
        worn = own.get(slug, {"type": slug.partition("-")[0]})
        plain = worn.get("defense", plain)
        matched = worn.get("defense_matched", min(plain, matched))
        for kind in defense if slug else ():
            defense[kind] += matched if kind == worn["type"] else plain
    return {
        "max_hp": max(class_["hit_points"][build.level - 1] + tough * build.level, 1),
        "attacks": class_["attacks"][build.level - 1],
        "melee": bab + tough + skill.get("melee", 0),
        "ranged": bab + acute + skill.get("ranged", 0),
        "defense": defense,
        "checks": {"military": bab + tough, "hard-science": bab + acute, "biosocial": bab + wise},
    }


@pytest.mark.parametrize("rulebook", [BOOK, compiled(RIM)], ids=["alone", "under a pack"])
def test_all_351_builds_of_the_book_have_the_books_numbers(rulebook):
    builds = [
        Build("A", level, archetype.slug, bonus, class_, specialization=skill, rulebook=rulebook)
        for archetype in book.ARCHETYPES.values()
        for bonus in (book.CHARACTERISTICS if archetype.free_bonus else [""])
        for class_, level, skill in product(archetype.classes, book.LEVELS, book.SPECIALIZATIONS)
    ]
    assert len(builds) == 351
    for build in builds:
        got, expected = sheet_formats.values_of(present_sheet(Kit(build))), by_the_rules(build, {})
        assert {name: got[name] for name in expected} == expected


@QUICKLY
@given(random_packs())
@pytest.mark.sweep
def test_every_legal_build_has_the_right_sheet_and_true_odds(data):
    rulebook, dice = compiled(data), dice_from(1)
    for build in legal_builds(rulebook, dice):
        assert (problems(build), missing(build), hidden_picks(build)) == ([], {}, [])
        sheet = present_sheet(Kit.starting(build))
        got, expected = sheet_formats.values_of(sheet), by_the_rules(build, data)
        assert {name: got[name] for name in expected} == expected
        assert sheet_formats.write(sheet, "md").startswith(b"# ")
        for situation in (Situation(), Situation("flesh-eater", modifier=9, surprise=True)):
            check_odds(sheet.kit, situation)


@QUICKLY
@given(random_packs())
def test_a_random_character_is_legal_and_has_nothing_hidden(data):
    rulebook, dice = compiled(data), dice_from(2)
    for level, _ in product(rulebook.levels, range(4)):
        build = generator.roll_rest(Build(level=level, rulebook=rulebook), dice)
        assert (problems(build), missing(build)) == ([], {})
        picks = {slug for field in rulebook.catalog for slug in build.picks(field)}
        assert picks.isdisjoint(data["hide"])


def a_turn_of(fight, key, dice):
    """Make one of the moves that are open to this character, each with the same chance."""
    actor = fight.find(key)
    target = target_of(fight, actor, "")
    possible = [
        move
        for move in moves(fight, actor, target)
        if not (why_not_now(fight, actor, move) or why_not_at(actor, target, move))
        if not move.attempt.blocked and (target or move.aim in (NOBODY, ALLY))
    ]
    if not possible:
        return fight, []
    move = possible[dice(len(possible)) - 1]
    targets = {NOBODY: (), ALLY: (key,)}.get(move.aim, (target and target.key,))
    return act(fight, Order(key, move.key, targets), dice, dice)


@QUICKLY
@given(random_packs())
@pytest.mark.sweep
def test_a_fight_runs(data):
    rulebook, dice = compiled(data), dice_from(3)
    builds = list(legal_builds(rulebook, dice))
    builds.sort(key=lambda build: not build.character_class.startswith("r."))
    party = [
        Fighter(
            f"hero{n}", build.name, max_hp(build).value, max_hp(build).value, Kit.starting(build)
        )
        for n, build in enumerate(builds[:4])
    ]
    foes = [
        Fighter(f"foe{n}", slug, 9, 9, monster=book.MONSTERS[slug], tables_rules=rulebook)
        for n, slug in enumerate(["fleshless", "fleshless", "mooniac"])
    ]
    start = Fight((*party, *foes))
    fight, told = rounds.begin(start, dice, surprise="neither", first=PARTY)
    while not fight.beaten and fight.round < 8:
        for hero in party:
            fight, lines = a_turn_of(fight, hero.key, dice)
            told += lines
        fight, lines = until_the_partys_turn(fight, dice)
        told += lines
        assert all(0 <= fighter.hp <= fighter.max_hp for fighter in fight.fighters)
    told += rounds.end(fight)[1]
    assert any(each.line.headline.startswith(party[0].name) for each in told)
    assert not [each for each in told if "r.fx" in each.line.headline + each.line.consequence]
    outcome = simulate(start, dice, runs=20)
    assert outcome.win.chance + outcome.wipe.chance + outcome.undecided / outcome.runs > 0.999


@settings(QUICKLY, max_examples=8)
@given(random_packs())
@pytest.mark.sweep
def test_every_entry_can_be_tried_on_a_sample(data):
    rulebook = compiled(data)
    for section in (
        "archetypes",
        "classes",
        "powers",
        "abilities",
        "effects",
        *balance.GEAR_SECTIONS,
    ):
        slug = data[section][0]["slug"]
        kit = balance.sample(section, slug, 1, rulebook, DEFAULT_RULES)
        assert present_sheet(kit).numbers.max_hp.value >= 1
        first = next(balance.compare(section, slug, rulebook, DEFAULT_RULES, dice_from(4)))
        assert [rival.name for rival in first.rivals] == ["Warrior", "Crusader", "Mind Mage"]


@QUICKLY
@given(random_packs())
def test_a_pack_reads_back_the_same_and_suits_the_schema(data):
    pack = read_pack(data)
    written = json.loads(json.dumps(pack.data()))
    assert rulebook_of((read_pack(written),)) == rulebook_of((pack,))
    assert written == {key: value for key, value in data.items() if value}
    jsonschema_rs.validate(pack_schema.schema(), written)
