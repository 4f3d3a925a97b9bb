from dataclasses import replace

import pytest

from rules.engine import sheet
from rules.engine.attempts import Situation, attempts
from rules.engine.house_rules import HouseRules
from rules.engine.kit import Effect, Gear, Kit, switched_on
from rules.engine.refusal import Refusal
from rules.engine.resolve import resolve

from ..factories import CRUSADER, MAGE, WARRIOR
from ..helpers import scripted

MILITANT = replace(WARRIOR, archetype="militant", bonus="")
AMMO = HouseRules.of({"ammo": True})


def kit_of(build, *effects, **changes):
    kit = Kit.starting(replace(build, **changes))
    return replace(kit, effects=tuple(Effect(e) if isinstance(e, str) else e for e in effects))


def find(kit, key, **situation):
    return next(a for a in attempts(kit, Situation(**situation)) if a.key.endswith(key))


def roll(kit, key, d20s, others=(), **situation):
    return resolve(kit, find(kit, key, **situation), scripted(*d20s), scripted(*others))


def test_banish_explains_itself_term_by_term():
    (line,) = roll(kit_of(CRUSADER), "banish", [12], [3, 4, 4], monster="fleshless").lines
    assert (line.headline, line.total) == ("Banish succeeds", 20)
    assert line.working == "d20 (12) + BAB 7 + Judgement 1 + Fleshless's Banish Def 0"
    assert line.consequence == "They flee for 11 rounds: 3d6 (3, 4, 4)"


def test_a_creature_with_no_banish_def_cannot_be_banished():
    with pytest.raises(Refusal, match="Mooniac has no Banish Def"):
        roll(kit_of(CRUSADER), "banish", [], monster="mooniac")


def test_a_critical_banish_destroys():
    (line,) = roll(kit_of(CRUSADER), "banish", [20], modifier=2).lines
    assert (line.verdict, line.consequence) == ("critical", "They are destroyed.")


def test_a_warrior_gets_all_its_attacks_and_damage_only_on_hits():
    lines = roll(kit_of(WARRIOR, level=3), "sword", [12, 11, 20], [5, 2], monster="demon").lines
    assert [(line.total, line.amount) for line in lines] == [(20, 5), (19, 0), (28, 2)]


@pytest.mark.parametrize(("feet", "bonus"), [(0, 8), (100, 8), (101, 6), (200, 6), (350, 2)])
def test_each_range_step_past_the_first_costs_2(feet, bonus):
    assert find(kit_of(WARRIOR), "laser-rifle", distance=feet).bonus.value == bonus


def test_a_hit_does_at_least_1_damage():
    assert roll(kit_of(WARRIOR, weapons=("knife",)), "knife", [20], [1]).lines[0].amount == 1


def test_surprise_helps_only_special_ops():
    (line,) = roll(
        kit_of(WARRIOR, specialization="special-ops"), "sword", [9], [4], surprise=True
    ).lines
    assert (line.total, line.amount) == (20, 8)
    assert find(kit_of(WARRIOR), "sword", surprise=True).bonus.value == 7


@pytest.mark.parametrize(("monster", "bonus"), [("space-dragon", 6), ("space-witch", 2)])
def test_mental_blast_ignores_defense_and_range_but_not_mental_def(monster, bonus):
    assert find(kit_of(MAGE), "mental-blast", monster=monster, distance=900).bonus.value == bonus


def test_a_typed_defense_applies_to_weapons_only():
    assert find(kit_of(MAGE), "laser-pistol", defense=-3).bonus.value == 2
    assert find(kit_of(MAGE), "mental-blast", defense=-3).bonus.value == 6


def test_panic_has_limits():
    assert "immune" in find(kit_of(MAGE), "panic", monster="demon").blocked
    assert "60 ft" in find(kit_of(MAGE), "panic", distance=61).blocked
    assert not find(kit_of(MAGE), "allure", distance=60).blocked


def test_preparation_replaces_a_powers_roll_and_no_other():
    (line,) = roll(kit_of(MAGE), "mental-blast", [], [6], prepared=True).lines
    assert (line.total, line.amount) == (None, 7)
    assert find(kit_of(CRUSADER), "cure-wounds", prepared=True).bonus.value == 8


def test_levitation_lasts_longer_with_level():
    (line,) = roll(kit_of(MAGE, powers=("levitate",)), "levitate", [20]).lines
    assert line.consequence == "Aloft for 90 minutes."


@pytest.mark.parametrize(("face", "melee"), [(1, 8), (2, 10), (12, 12)])
def test_battle_rage_switches_itself_on(face, melee):
    effects = roll(kit_of(MILITANT), "battle-rage", [face], modifier=10).effects
    numbers = sheet.numbers(kit_of(MILITANT, *effects))
    assert (numbers.melee.value, numbers.ranged.value) == (melee, 7)


def test_rages_do_not_add_up():
    raging = kit_of(MILITANT, "battle-rage-critical")
    assert roll(raging, "battle-rage", [15]).effects == raging.effects
    assert switched_on(raging.effects, Effect("battle-rage")) == (Effect("battle-rage"),)


@pytest.mark.parametrize(
    ("effect", "changes"),
    [("screen", [-2, -4, -2]), ("chameleon", [-4, -4, -4]), ("spiritual-protection", [0, 0, -2])],
)
def test_defensive_effects(effect, changes):
    ways = ({"way": "melee"}, {"way": "ranged"}, {"way": "melee", "evil": True})
    assert [
        sheet.defense(kit_of(MAGE, effect), "laser", **way).value - 3 for way in ways
    ] == changes


@pytest.mark.parametrize(
    ("key", "left"), [("laser-pistol", 0), ("mental-blast", 0), ("medicine", 1)]
)
def test_attacking_ends_chameleon(key, left):
    assert len(roll(kit_of(MAGE, "chameleon"), key, [1]).effects) == left


def test_stink_gas_and_free_form_modifiers_appear_among_the_terms():
    kit = kit_of(
        WARRIOR,
        "stink-gas",
        Effect("a", "High ground", "ranged", 3),
        Effect("b", "Venom", "damage", 2),
    )
    (line,) = roll(kit, "laser-rifle", [11], [3]).lines
    assert line.working == (
        "d20 (11) + BAB 7 − Stink gas 2 + Acuity 1 + High ground 3, with no target's Def counted"
    )
    assert line.consequence == "5 damage: 1d6 (3) + Venom 2"
    assert find(kit, "biosocial").bonus.value == 5


def shoot(weapon, state, *d20s, rules=AMMO):
    build = replace(WARRIOR, level=len(d20s))
    kit = Kit(build, (Gear.of(weapon, key=weapon, equipped=True, state=state),), rules=rules)
    return roll(kit, weapon, d20s, [3] * 3)


@pytest.mark.parametrize(
    ("weapon", "state", "face", "after"),
    [
        ("rifle", "", 1, "empty"),
        ("rifle", "", 2, ""),
        ("rifle", "reloaded", 1, "jammed"),
        ("rifle", "reloaded", 2, ""),
        ("laser-rifle", "", 1, "faltering"),
        ("laser-rifle", "faltering", 1, "broken"),
        ("laser-rifle", "faltering", 2, "malfunctioning"),
        ("laser-rifle", "malfunctioning", 1, "faltering"),
        ("sonic-pistol", "malfunctioning", 12, ""),
        ("laser-sword", "", 1, ""),
    ],
)
def test_ammunition(weapon, state, face, after):
    assert shoot(weapon, state, face).weapon_state == after


def test_an_empty_gun_ends_the_volley_and_a_restart_does_no_damage():
    assert len(shoot("rifle", "", 20, 1, 20).lines) == 2
    assert [line.amount for line in shoot("laser-rifle", "", 1, 20, 20).lines] == [0, 0, 3]
    with pytest.raises(Refusal, match="It is empty"):
        shoot("rifle", "empty", 20)


def test_ammunition_is_off_by_default():
    assert shoot("rifle", "empty", 1, rules=HouseRules.of({})).weapon_state == ""


def test_a_critical_banish_frees_the_possessed():
    (line,) = roll(kit_of(CRUSADER), "banish", [20], modifier=3, monster="possessed").lines
    assert line.consequence == "The host is freed, unharmed."


def test_telekinesis_is_an_attack_only_on_a_creature():
    unseen = kit_of(MAGE, "chameleon", powers=("telekinesis",))
    assert roll(unseen, "telekinesis", [1]).effects == unseen.effects
    assert roll(unseen, "telekinesis", [1], monster="mooniac").effects == ()
