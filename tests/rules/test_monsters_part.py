"""What monsters do by themselves: pick targets, attack together, react, flee and drop things."""

import random
from dataclasses import replace

import pytest

from rules.engine import book
from rules.engine.combat import morale
from rules.engine.combat.monsters_turn import all_attack, until_the_partys_turn
from rules.engine.combat.override import Override, overridden
from rules.engine.combat.reaction import roll_reaction
from rules.engine.combat.simulate import simulate
from rules.engine.combat.spoils import spoils
from rules.engine.combat.state import Condition, Fight, Fighter
from rules.engine.combat.targets import with_targets
from rules.engine.refusal import Refusal

from ..factories import CRUSADER, MAGE, WARRIOR
from ..helpers import scripted
from .test_combat import bonus, do, foe, hero, said, scene

MISS = 1


def rats(count, **options):
    return [foe("sand-rat", f"rat{number}", **options) for number in range(count)]


def targets(fight):
    return [monster.target for monster in fight.side("foes")]


def test_monsters_spread_out_keep_their_targets_and_leave_the_fallen():
    fight = with_targets(scene(hero(key="a"), hero(key="b"), hero(key="c"), *rats(4)))
    assert targets(fight) == ["a", "b", "c", "a"]
    fight = with_targets(fight.with_fighter(hero(key="b", hp=0)))
    assert targets(fight) == ["a", "c", "c", "a"]


def test_an_unseen_mage_is_picked_only_when_nobody_else_stands():
    mage = hero(MAGE, "chameleon", key="mage")
    assert targets(with_targets(scene(mage, hero(), *rats(2)))) == ["hero", "hero"]
    assert targets(with_targets(scene(mage, hero(hp=0), *rats(1)))) == ["mage"]


@pytest.mark.parametrize(
    ("round", "first", "turn", "faces", "ends_at", "blows"),
    [
        (1, "party", "party", [MISS, 6, 1], (2, "party"), 1),
        (1, "party", "party", [MISS, 1, 6, MISS], (2, "foes"), 2),
        (1, "foes", "foes", [MISS], (1, "foes"), 1),
        (1, "foes", "party", [1, 6, MISS], (2, "foes"), 1),
        (1, "foes", "party", [6, 1], (2, "party"), 0),
        (0, "party", "party", [1, 6, MISS], (1, "foes"), 1),
        (0, "foes", "foes", [MISS, 1, 6, MISS], (1, "foes"), 2),
    ],
)
def test_play_comes_back_to_the_party_whoever_has_initiative(
    round, first, turn, faces, ends_at, blows
):
    fight = Fight((hero(), *rats(1)), round, first, turn)
    fight, told = until_the_partys_turn(fight, scripted(*faces))
    assert (fight.round, fight.first, fight.turn) == (*ends_at, "party")
    assert said(told).count("Bite misses") == blows


def test_play_stops_when_the_last_character_falls():
    fight, told = until_the_partys_turn(scene(hero(hp=1), *rats(3)), scripted(20, 1))
    assert (fight.round, fight.turn, fight.loser) == (1, "foes", "party")
    assert said(told).count("Bite") == 1


def test_only_monsters_that_can_act_and_have_not_acted_attack():
    states = ("staggered", "fleeing", "charmed")
    held = [foe("mooniac", slug, conditions=(Condition(slug),)) for slug in states]
    idle = [foe("mooniac", "acted", spent=1), foe("mooniac", "down", hp=0)]
    _, told = all_attack(scene(hero(), *held, *idle, *rats(1), turn="foes"), scripted(MISS))
    assert [line.headline for line, _ in told] == [
        "Mooniac can't act: loses its action.",
        "Mooniac is charmed, and holds back.",
        "Sand Rat → Rook: Bite misses",
    ]


def test_a_second_attack_goes_to_someone_who_is_still_standing():
    fight = scene(hero(key="a", hp=1), hero(key="b"), foe("flesh-eater"), turn="foes")
    claw, days, touch = (20, 1), (1,), (20, 1, 2, 3)
    fight, _ = all_attack(fight, scripted(*claw, *days, *touch))
    assert (fight.find("a").hp, fight.find("b").conditions) == (0, (("paralyzed", 6),))


def test_a_monster_makes_all_its_attacks_and_keeps_its_blast_for_the_referee():
    dragon = foe("space-dragon")
    dragon = replace(dragon, monster=replace(dragon.monster, attacks=3))
    _, told = all_attack(scene(hero(), dragon, turn="foes"), scripted(MISS, MISS, MISS))
    assert said(told).count("Bite misses") == 3


def test_one_who_is_only_a_name_fights_by_the_typed_numbers():
    pip = Fighter("pip", "Pip", 5, 5, defense=-2, bab=4)
    fight = scene(pip, foe("mooniac"))
    assert bonus(fight, "pip", "attack", "foe") == 4 + 1
    assert bonus(fight, "foe", "shoot", "pip") == 7 - 2
    fight, told = do(fight, "pip", "attack", "foe", faces=(15, 6))
    assert (fight.find("foe").hp, told[0].public.total) == (4, None)
    certain = scene(replace(pip, bab=30, defense=-30), foe("mooniac"))
    dice = random.Random(0)
    assert simulate(certain, lambda sides: dice.randint(1, sides), 20).win.chance == 1


def test_typed_hit_points_overrule_a_typed_maximum_but_not_a_sheets():
    pip = Fighter("pip", "Pip", 3, 5)
    assert overridden(pip, Override(9), scripted())[0].hp == 5
    assert overridden(pip, Override(hit_points=9), scripted())[0].max_hp == 9
    with pytest.raises(Refusal, match="at most 7 hit points"):
        overridden(hero(), Override(hit_points=99), scripted())


@pytest.mark.parametrize(
    ("slug", "faces", "flees"),
    [
        ("mooniac", (3, 4), False),
        ("mooniac", (4, 4), True),
        ("zutharian", (2, 3), False),
        ("zutharian", (3, 3), True),
    ],
)
def test_a_kind_flees_together_on_one_roll(slug, faces, flees):
    fight = scene(hero(), foe(slug, "a"), foe(slug, "b"), foe("mechan", "c"), foe("demon", "d"))
    fight, told = morale.check_morale(fight, scripted(*faces))
    assert [each.has("fleeing") for each in fight.side("foes")] == [flees, flees, False, False]
    assert (told[0].line.total, told[0].public.total) == (sum(faces), None)


def test_morale_is_checked_at_the_first_fall_and_at_half():
    fight, checked = scene(hero(), *rats(6)), []
    for rat in rats(5, hp=0):
        fight, told = morale.after_losses(fight, fight.with_fighter(rat), scripted(1, 1))
        checked.append(bool(told))
    assert checked == [True, False, True, False, False]


@pytest.mark.parametrize(
    ("total", "mood"),
    [
        *((2, "attacks"), (3, "hostile"), (5, "hostile"), (6, "wary"), (8, "wary")),
        *((9, "curious"), (11, "curious"), (12, "friendly")),
    ],
)
def test_a_reaction_follows_the_table(total, mood):
    dice = scripted(total // 2, total - total // 2)
    line = roll_reaction([book.MONSTERS["mooniac"]], WARRIOR, dice)
    assert line.headline == f"Reaction of the Mooniac to Rook: {mood}"


def test_a_diplomat_adds_judgement_and_one_but_cannot_charm_the_outer_darkness():
    diplomat = replace(CRUSADER, specialization="diplomacy")
    lines = [
        roll_reaction([book.MONSTERS[slug]], diplomat, scripted(6, 6))
        for slug in ("mooniac", "demon")
    ]
    assert [(line.total, line.headline.split()[-1]) for line in lines] == [
        (14, "friendly"),
        (14, "wary"),
    ]


def test_only_the_fallen_drop_what_the_book_gives_them():
    fallen = [foe(slug, slug, hp=0) for slug in ("sand-rat", "brain-lord", "giant-glow-bug")]
    armed = foe("mooniac", "armed", hp=0, weapon_type="sonic")
    fled = foe("mooniac", "fled", conditions=(Condition("fleeing"),))
    assert spoils(scene(hero(), *fallen, armed, fled)) == ["Glowing glands", "Sonic pistol"]
    assert spoils(scene(hero(hp=0), armed, foe("mooniac"))) == []
