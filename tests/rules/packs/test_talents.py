"""A pack's powers do what their numbers say, on a sheet and in a fight."""

import random
from dataclasses import replace

import pytest

from rules.engine import balance, book
from rules.engine.combat.acting import Order, act
from rules.engine.combat.duel import fighter_with, share_won
from rules.engine.combat.moves import moves
from rules.engine.combat.rounds import next_turn
from rules.engine.combat.simulate import simulate
from rules.engine.combat.state import PARTY, Condition, Fight, Fighter
from rules.engine.grants import Grant
from rules.engine.house_rules import DEFAULT_RULES
from rules.engine.kit import Kit

from ...factories import WARRIOR
from ...helpers import scripted
from ...packs import compiled, pack

HEX = {"slug": "x.hex", "name": "Hexed", "modifiers": {"defense": 3, "attacks": -2, "damage": -1}}
DAMAGE = {"dice": "2d6", "is_attack": True}


def fight_with(**fields):
    """Return a fight of Rook against two Fleshless and a Mooniac of 10 hit points each.

    Rook has BAB 7 and this power.
    """
    rulebook = compiled(pack(abilities=[{"slug": "x.zap", "name": "Zap"} | fields], effects=[HEX]))
    build = replace(
        WARRIOR, rulebook=rulebook, grants=(Grant(key="a", reason="A", talent="x.zap"),)
    )
    foes = (
        Fighter(key, key, 10, 10, monster=book.MONSTERS[slug], tables_rules=rulebook)
        for key, slug in (("a", "fleshless"), ("b", "fleshless"), ("c", "mooniac"))
    )
    hero = Fighter("rook", "Rook", 3, 7, Kit.starting(build))
    return Fight((hero, *foes), round=1, first=PARTY, turn=PARTY)


def zap(fight, *targets, d20=(), dice=()):
    fight, told = act(fight, Order("rook", "x.zap", targets), scripted(*d20), scripted(*dice))
    return fight, told[0].line


def hit_points(fight):
    return [fighter.hp for fighter in fight.fighters]


def test_damage_against_defense():
    fight = fight_with(**DAMAGE, versus="Def")
    assert hit_points(zap(fight, "c", d20=[11])[0]) == [3, 10, 10, 10]  # 11 + 7 + 1 is 19
    after, line = zap(fight, "c", d20=[12], dice=[2, 3])
    assert hit_points(after) == [3, 10, 10, 5]
    assert line.consequence.startswith("5 damage")


def test_damage_needs_no_defense_to_have_a_target_and_is_at_least_one():
    fight = fight_with(dice="1d4-3", is_attack=True)
    assert hit_points(zap(fight, "a", d20=[13], dice=[1])[0]) == [3, 9, 10, 10]


def test_damage_to_all_of_a_kind_and_to_an_area():
    assert hit_points(zap(fight_with(**DAMAGE, aim="kind"), "a", d20=[13], dice=[2, 2])[0]) == [
        3,
        6,
        6,
        10,
    ]
    area = fight_with(**DAMAGE, aim="area")
    assert hit_points(zap(area, "a", "c", d20=[13], dice=[2, 2])[0]) == [3, 6, 10, 6]


def test_damage_with_a_condition_that_has_dice_of_its_own():
    fight = fight_with(**DAMAGE, inflicts="paralyzed", inflicts_for="1d4")
    victim = zap(fight, "c", d20=[13], dice=[1, 2, 4])[0].find("c")
    assert (victim.hp, victim.conditions) == (7, (Condition("paralyzed", 4),))


def test_a_critical_with_words_still_does_its_damage():
    fight = fight_with(**DAMAGE, critical="It glows.")
    after, told = act(
        fight, Order("rook", "x.zap", ("c",), modifier=3), scripted(20), scripted(3, 3)
    )
    assert after.find("c").hp == 4
    assert told[0].line.consequence.startswith("It glows. 6 damage")


def test_one_that_needs_no_roll_takes_the_action():
    fight = fight_with(dice="1d6", heals=True, rolled=False, instant=True)
    after, line = zap(fight, "rook", dice=[3])
    assert (after.find("rook").hp, after.find("rook").spent, line.total) == (6, 1, None)


def test_one_that_must_be_prepared_is_no_move():
    fight = fight_with(rolled=False)
    assert "x.zap" not in [move.key for move in moves(fight, fight.find("rook"), fight.find("a"))]


def test_modifiers_on_a_monster_count_both_ways_until_they_run_out():
    fight = zap(fight_with(inflicts="x.hex", minutes=1), "c", d20=[13])[0]
    rook, mooniac = fight.find("rook"), fight.find("c")
    assert moves(fight, rook, mooniac)[0].attempt.bonus.value == 7 + 1 + 3
    its_attack = moves(fight, mooniac, rook)[0].attempt
    assert its_attack.bonus.value == 7 - 2 + (4 - 1 - 3 - 1)
    assert [term.value for term in its_attack.extra_damage] == [-1]
    fight, told = next_turn(next_turn(fight, scripted())[0], scripted(6, 1))
    assert "c: “Hexed” ends." in [each.line.headline for each in told]


def test_an_effect_on_its_user_lasts_by_level():
    fight = zap(fight_with(switches_on="x.hex", minutes_per_level=3), d20=[13])[0]
    assert fight.find("rook").conditions == (Condition("x.hex", 3),)
    assert [effect.name for effect in fight.find("rook").kit.effects] == ["Hexed"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (DAMAGE | {"aim": "area"}, "2d6 damage to everyone in an area."),
        (DAMAGE | {"critical": "It glows."}, "2d6 damage. On a critical: It glows."),
        (
            DAMAGE | {"aim": "kind", "inflicts": "paralyzed", "inflicts_for": "1"},
            "2d6 damage to all of one kind; each: paralyzed for 1 round.",
        ),
        (
            {"aim": "area", "inflicts": "paralyzed", "dice": "1d4"},
            "Everyone in an area: paralyzed for 1d4 rounds.",
        ),
        ({"aim": "area"}, "Aimed at everyone in an area."),
    ],
)
def test_the_written_account_says_who_is_hit_and_what_a_critical_adds(fields, words):
    assert fight_with(**fields).find("rook").kit.rulebook.talents["x.zap"].effect == words


def test_an_effect_that_is_inflicted_is_named():
    assert zap(fight_with(inflicts="x.hex"), "c", d20=[13])[1].consequence.startswith("Hexed (")


def test_a_packs_words_are_never_a_format():
    fight = fight_with(dice="1d6", success="{amount.real} {0} {amount}")
    assert zap(fight, d20=[13], dice=[4])[1].consequence.startswith("{amount.real} {0} 4")


def test_the_simulator_uses_a_power_that_cannot_miss():
    fight = fight_with(dice="99", is_attack=True, rolled=False, instant=True, aim="area")
    harmless = tuple(f if f.kit else f.under(Condition("paralyzed", 1)) for f in fight.fighters)
    chance = random.Random(1)
    outcome = simulate(replace(fight, fighters=harmless), lambda n: chance.randint(1, n), runs=50)
    assert outcome.win.chance == 1


def first_level(rulebook, slug):
    chance = random.Random(1)
    every = balance.compare(
        "classes", slug, rulebook, DEFAULT_RULES, lambda n: chance.randint(1, n)
    )
    return list(every)


def test_a_comparison_has_the_figures_that_the_rules_give():
    """A Human Warrior with Toughness +1 and a sword, against BAB +8 and 1d6, at Defense 0."""
    [first, _, third] = first_level(compiled(), "warrior")
    assert (first.sample.chance_to_hit, first.sample.damage) == pytest.approx((0.45, 0.45 * 3.5))
    assert third.sample.damage == pytest.approx(3 * 0.55 * 3.5)
    claws_hit = (8 + (4 - 2 - 1) + 1) / 20
    assert first.sample.rounds_survived == pytest.approx(8 / (claws_hit * 3.5))


def test_a_duel_matches_the_exact_chance():
    """With one hit point each and the same chance p, whoever goes first is even: a half."""
    chance = random.Random(2)
    frail = replace(fighter_with(Kit.starting(WARRIOR)), hp=1)
    unarmed = replace(frail, kit=Kit(WARRIOR))

    def won(one, other):
        return share_won(one, other, lambda n: chance.randint(1, n), 2_000, 10**9)

    assert won(frail, frail) == pytest.approx(0.5, abs=0.04)
    assert (won(frail, unarmed), won(unarmed, unarmed)) == (1, 0.5)


def test_only_an_outlier_is_warned_of():
    titan = {"slug": "warrior", "hit_points": [70, 140, 210]}
    for slug in book.CLASSES:
        assert list(balance.warnings(first_level(compiled(), slug))) == []
    assert list(balance.warnings(first_level(compiled(pack(classes=[titan])), "warrior"))) == [
        "It beats every one of the book's classes in most duels, at levels 1, 2 and 3.",
        "It lasts over half as long again as the toughest of them, at levels 1, 2 and 3.",
    ]


def test_dice_that_are_only_read_out_hurt_nobody():
    after, line = zap(fight_with(dice="1d6", versus="Mental Def"), "c", d20=[13], dice=[4])
    assert (after.find("c").hp, line.consequence[:15]) == (10, "The dice show 4")


def test_a_borrowed_power_follows_its_original():
    borrower = pack(classes=[{"slug": "warrior", "talent": {"slug": "screen"}}])
    rulebook = compiled(borrower, pack("y", powers=[{"slug": "screen", "name": "Ward"}]))
    assert rulebook.classes["warrior"].talent.name == "Ward"
