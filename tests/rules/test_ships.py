from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from rules.engine import ships
from rules.engine.kit import Kit
from rules.engine.refusal import Refusal

from ..factories import MAGE, WARRIOR
from ..helpers import scripted

MADE, MISSED = 13, 12  # at +7


def pair(ours="engage", theirs="engage", **own):
    return (
        ships.Vessel("Kestrel", ships.flat(7), choice=ours, **own),
        ships.Vessel("Raider", ships.flat(7), choice=theirs),
    )


def exchange(vessels, ours, theirs):
    dice = scripted(*ours), scripted(*theirs)
    return ships.exchange(vessels, dice, dice)


@pytest.mark.parametrize(
    ("choices", "ours", "theirs", "ending", "damaged"),
    [
        (("evade", "evade"), [], [], "escape", []),
        (("evade", "engage"), [MADE], [MISSED], "escape", []),
        (("evade", "engage"), [MISSED], [MADE, 2], "", ["Kestrel"]),
        (("evade", "engage"), [MADE], [MADE], "", []),
        (("evade", "engage"), [MISSED], [MISSED], "", []),
        (("engage", "evade"), [MISSED], [MADE], "escape", []),
        (("engage", "evade"), [MADE, 2], [MISSED], "", ["Raider"]),
        (("engage", "evade"), [MADE], [MADE], "", []),
        (("engage", "evade"), [MISSED], [MISSED], "", []),
        (("engage", "engage"), [MADE, 2], [MADE, 2], "", ["Kestrel", "Raider"]),
        (("engage", "engage"), [MADE, 2], [MISSED], "", ["Raider"]),
        (("engage", "engage"), [MISSED], [MADE, 2], "", ["Kestrel"]),
        (("engage", "engage"), [MISSED], [MISSED], "", []),
    ],
)
def test_every_cell_of_the_choice_table(choices, ours, theirs, ending, damaged):
    after = exchange(pair(*choices), ours, theirs)
    assert after.ending == ending
    assert [ship.name for ship in after.ships if ship.damage] == damaged


@pytest.mark.parametrize(
    ("face", "damage", "bonus", "options", "ending"),
    [
        (1, (), 7, ("edge", "escape"), ""),
        (2, ("minor",), 6, (), ""),
        (3, ("leak",), 5, (), ""),
        (4, ("shields",), 5, (), ""),
        (5, ("engine",), 7, ("board", "fly-off"), ""),
        (6, ("crash",), 7, (), "crash"),
    ],
)
def test_every_cell_of_the_damage_table(face, damage, bonus, options, ending):
    after = exchange(pair(), [MADE, face], [MISSED])
    attacker, target = after.ships
    assert (target.damage, target.bonus.value) == (damage, bonus)
    assert (ships.options(attacker), after.ending) == (options, ending)


@pytest.mark.parametrize(("ours", "theirs"), list(product(range(1, 7), repeat=2)))
def test_when_both_hit_both_results_apply_and_the_stopped_cannot_escape(ours, theirs):
    after = exchange(pair(), [MADE, ours], [MADE, theirs])
    lasting = {1: (), 2: ("minor",), 3: ("leak",), 4: ("shields",), 5: ("engine",), 6: ("crash",)}
    for ship, dealt, taken in zip(after.ships, (ours, theirs), (theirs, ours), strict=True):
        assert ship.damage == lasting[taken]
        assert ("escape" in ships.options(ship)) == (dealt == 1 and taken < 5)
        assert ("board" in ships.options(ship)) == (dealt == 5 and taken < 6)
    assert (after.ending == "crash") == (6 in (ours, theirs))


@pytest.mark.parametrize(
    ("face", "option", "ending"),
    [(1, "escape", "escape"), (1, "edge", ""), (5, "board", "boarding"), (5, "fly-off", "escape")],
)
def test_decisions(face, option, ending):
    vessels = exchange(pair(), [MADE, face], [MISSED]).ships
    assert ships.decide(vessels, 0, option).ending == ending
    with pytest.raises(Refusal):
        ships.decide(vessels, 1, option)


def test_with_both_engines_stopped_either_may_board():
    held_off = ships.decide(exchange(pair(), [MADE, 5], [MADE, 5]).ships, 0, "fly-off")
    assert held_off.ending == ""
    assert ships.decide(held_off.ships, 1, "board").ending == "boarding"


def test_the_edge_is_two_on_the_next_roll_only():
    ours = ships.decide(exchange(pair(), [MADE, 1], [MISSED]).ships, 0, "edge").ships[0]
    after = exchange((replace(ours, choice="engage"), pair()[1]), [11, 2], [MISSED])
    assert after.ships[1].damage == ("minor",)
    assert after.ships[0].bonus.value == 7


def test_different_results_add_up_and_the_same_one_does_not():
    hurt = pair(damage=("minor", "leak", "shields"))
    assert exchange(hurt, [1], [MADE, 4]).ships[0].bonus.value == 7 - 1 - 2 - 2


@pytest.mark.parametrize(
    ("build", "piloting", "repairing"),
    [
        (WARRIOR, 7 + 1 + 1, 7 + 1),
        (replace(WARRIOR, specialization="mechanics"), 8, 9),
        (replace(WARRIOR, specialization="electronics"), 8, 9),
        (MAGE, 5, 5),
    ],
)
def test_the_crew_roll_hard_science(build, piloting, repairing):
    rolls = [ships.crew_roll(Kit.starting(build), piloting=p).value for p in (True, False)]
    assert rolls == [piloting, repairing]


@pytest.mark.parametrize(
    ("damage", "face", "left"),
    [
        (("minor", "shields"), 13, ("shields",)),
        (("minor", "leak"), 14, ("minor", "leak")),
        (("minor", "leak"), 15, ("leak",)),
    ],
)
def test_only_a_leak_hinders_a_repair(damage, face, left):
    assert ships.repair("Rook", ships.flat(7), damage, "minor", scripted(face))[0] == left


@pytest.mark.parametrize("choices", list(product(("engage", "evade"), repeat=2))[:3])
def test_the_odds_equal_rolling_every_face(choices):
    vessels = pair(*choices, damage=("minor",))
    counted = {"escapes": 0, "foe-escapes": 0, "hits": 0, "disables": 0, "nothing": 0}
    for ours, theirs, damage in product(range(1, 21), range(1, 21), range(1, 7)):
        after = exchange(vessels, [ours, damage], [theirs, 2])
        text = " ".join(line.headline for line in after.lines)
        counted["escapes"] += "Kestrel gets away" in text
        counted["foe-escapes"] += "Raider gets away" in text
        counted["hits"] += "Raider: " in text
        counted["disables"] += bool(after.ships[1].grounded_by)
        counted["nothing"] += "goes on" in text
    chances = ships.chances(vessels)
    assert {key: chances[key] for key in counted} == {
        key: Fraction(count, 2400) for key, count in counted.items()
    }
