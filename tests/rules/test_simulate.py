import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import permutations

import pytest

from rules.engine.combat import rounds
from rules.engine.combat.acting import Order, act
from rules.engine.combat.simulate import BUDGET, Estimate, simulate
from rules.engine.combat.state import Condition, Fight
from rules.engine.ships import crew_hindrances

from ..factories import WARRIOR
from .test_combat import foe, hero


def seeded(seed=1):
    uniform = random.Random(seed).random
    return lambda sides: int(uniform() * sides) + 1


def exact_duel(own_hp, foe_hp, own_hit, foe_hit, foe_surprise):
    """Return the chance of winning when each side has one attack of 1d6."""

    @cache
    def falls_to(hp, hit, attacks):
        """Return the chance of going down to exactly this attack."""
        if attacks == 1:
            return hit * Fraction(max(7 - hp, 0), 6)
        hurt = sum(falls_to(hp - d, hit, attacks - 1) for d in range(1, min(hp, 7)))
        return (1 - hit) * falls_to(hp, hit, attacks - 1) + hit * hurt / 6

    ours, theirs = Fraction(1, 3) * (1 - foe_surprise), Fraction(2, 3) * foe_surprise
    win = 0
    for head_start, chance in {1: ours, -1: theirs, 0: 1 - ours - theirs}.items():
        for we_need in range(1, 80):
            for they_need in range(1, 80):
                lead = they_need - we_need + head_start
                share = 1 if lead > 0 else 0.5 if lead == 0 else 0  # initiative is even
                both = falls_to(foe_hp, own_hit, we_need) * falls_to(own_hp, foe_hit, they_need)
                win += chance * share * both
    return float(win)


@pytest.mark.parametrize(
    ("monster", "hp", "own_hit", "foe_hit", "foe_surprise"),
    [
        # Rook's rifle is +8. Against a claw or bite his Defense is 0, and a laser -1.
        ("mooniac", 4, Fraction(10, 20), Fraction(7, 20), Fraction(2, 6)),
        ("stoneback", 11, Fraction(9, 20), Fraction(10, 20), Fraction(3, 6)),
    ],
)
def test_a_duel_agrees_with_the_exact_answer(monster, hp, own_hit, foe_hit, foe_surprise):
    found = simulate(Fight((hero(), foe(monster, hp=hp))), seeded())
    exact = exact_duel(7, hp, own_hit, foe_hit, foe_surprise)
    assert found.runs == 2500
    assert found.win.low <= exact <= found.win.high
    assert found.win.margin < 0.02
    assert found.wipe == found.anyone_down
    assert found.wipe.chance == pytest.approx(1 - found.win.chance)


def play_out(fight, dice, plans):
    """Play the stated tactics through a real fight's steps, and return the side that is beaten."""
    fight, _ = rounds.begin(fight, dice)
    while True:
        for key in [f.key for f in fight.side(fight.turn)]:
            up = [f.key for f in fight.fighters if f.side != fight.turn and f.hp]
            victim = up and up[dice(len(up)) - 1]
            for move in plans[key] if not fight.find(key).stopped_by else ():
                weakest_first = sorted(fight.fighters, key=lambda f: f.hp)
                up = [f.key for f in weakest_first if f.side != fight.turn and f.hp]
                targets = up if move == "blast" else up[:1] if fight.turn == "party" else [victim]
                if targets and targets[0] in up:
                    fight, _ = act(fight, Order(key, move, tuple(targets)), dice, dice)
            if fight.beaten:
                return fight.beaten
        fight, _ = rounds.next_turn(fight, dice)


@pytest.mark.parametrize(
    ("foes", "plans"),
    [
        ([foe("flesh-eater", hp=25)], {"foe": ["claw", "paralysis"]}),
        ([foe("demon", hp=14)], {"foe": ["claw"]}),
        ([foe("space-dragon", hp=14)], {"foe": ["blast"]}),
        (
            [foe("stoneback", hp=30), foe("giant-glow-bug", "bug", hp=2)],
            {"foe": ["claw"], "bug": ["bite"]},
        ),
    ],
)
@pytest.mark.sweep
def test_specials_weigh_as_they_do_in_a_real_fight(foes, plans):
    fight = Fight((hero(), hero(replace(WARRIOR, level=2), key="veteran", hp=7), *foes))
    plans |= {"hero": ["attack-laser-rifle"], "veteran": ["attack-laser-rifle"] * 2}
    dice, runs = seeded(), 300
    real = Estimate.of(sum(play_out(fight, dice, plans) == "foes" for _ in range(runs)), runs)
    found = simulate(fight, seeded()).win
    assert abs(found.chance - real.chance) <= found.margin + real.margin


def test_the_order_of_adding_makes_no_difference():
    party = hero(), hero(replace(WARRIOR, name="Quill", level=3), key="veteran")
    foes = foe("stoneback", hp=19), foe("giant-glow-bug", "bug", hp=4), foe("mooniac", "m", hp=4)
    answers = {
        simulate(Fight((*ours, *theirs)), seeded(), runs=200)
        for ours in permutations(party)
        for theirs in permutations(foes)
    }
    assert len(answers) == 1


def test_the_party_goes_for_the_monster_with_the_fewest_hit_points():
    # Rook can't miss the killer and fells it with one blow, unless he picks the harmless wall.
    killer, wall = foe("sand-rat", "killer", hp=1), foe("mooniac", "wall", hp=40)
    killer = replace(killer, monster=replace(killer.monster, defense=50, bab=50, damage="99"))
    wall = replace(wall, monster=replace(wall.monster, defense=50, bab=99))
    wall = wall.under(Condition("paralyzed"))
    # So he wins whenever he has the first initiative.
    assert under_way(hero(), wall, killer).win.chance == pytest.approx(1 / 2, abs=0.03)


@pytest.mark.parametrize(("leaking", "own_hit", "foe_hit"), [("hero", 8, 7), ("foe", 10, 5)])
def test_a_leak_counts_against_its_own_crew(leaking, own_hit, foe_hit):
    fight = Fight((hero(), foe("mooniac", hp=4)))
    fight = fight.with_fighter(replace(fight.find(leaking), hindrances=crew_hindrances(["leak"])))
    exact = exact_duel(7, 4, Fraction(own_hit, 20), Fraction(foe_hit, 20), Fraction(2, 6))
    assert simulate(fight, seeded()).win.chance == pytest.approx(exact, abs=0.025)


def test_the_work_is_bounded_for_the_largest_endless_fight():
    wall = replace(foe("demon").monster, defense=-99, bab=-99, attacks=10, damage="100d6")
    party = [hero(key=f"hero{n}") for n in range(100)]
    foes = [replace(foe("demon", f"foe{n}"), monster=replace(wall, move=n)) for n in range(100)]
    rolled = []
    found = simulate(
        Fight((*party, *foes)), lambda sides: rolled.append(1) or len(rolled) % sides + 1
    )
    assert len(rolled) < 2 * BUDGET
    assert found.undecided == found.runs == 1
    assert found.win.margin > 0.5


def under_way(*fighters):
    return simulate(Fight(fighters, 1, "party", "party"), seeded())


def test_it_starts_from_where_the_fight_stands():
    gone = [foe("mooniac", key, conditions=(Condition(key),)) for key in ("fleeing", "friendly")]
    alone = under_way(hero(), foe("mooniac", hp=4)).win
    assert under_way(hero(), foe("mooniac", hp=4), *gone).win.chance == pytest.approx(
        alone.chance, abs=0.04
    )
    assert under_way(hero().under(Condition("paralyzed")), foe("mooniac", hp=4)).win.chance == 0


def test_someone_can_go_down_in_a_fight_that_is_won():
    sturdy = replace(hero(key="sturdy"), hp=900, max_hp=900)
    found = under_way(hero(hp=1), sturdy, foe("stoneback", hp=11))
    assert (found.win.chance, found.wipe.chance) == (1, 0)
    assert found.anyone_down.chance > 0.3


def test_mechans_hit_harder_while_a_brain_lord_stands():
    # Uncontrolled, this Mechan is one short of ever hitting, and can't be hit.
    mechan, boss = foe("mechan"), foe("brain-lord", "boss").under(Condition("paralyzed"))
    mechan = replace(mechan, monster=replace(mechan.monster, bab=1, defense=-50))
    assert under_way(hero(hp=1), mechan).wipe.chance == 0
    assert under_way(hero(hp=1), mechan, replace(boss, hp=9000)).wipe.chance > 0.9
