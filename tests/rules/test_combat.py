"""Fights, with scripted dice. Rook's Defense is -1 against lasers and sonics, and 0 otherwise."""

from dataclasses import replace

import pytest

from rules.engine import book, sheet
from rules.engine.combat import rounds
from rules.engine.combat.acting import Order, act
from rules.engine.combat.moves import is_waited_for, moves
from rules.engine.combat.state import Condition, Fight, Fighter, roll_hit_points
from rules.engine.house_rules import HouseRules
from rules.engine.kit import Effect, Kit
from rules.engine.refusal import Refusal
from rules.engine.ships import crew_hindrances

from ..factories import CRUSADER, MAGE, WARRIOR
from ..helpers import scripted


def hero(build=WARRIOR, *effects, key="hero", hp=None, **rules):
    kit = Kit.starting(build, HouseRules.of(rules))
    most = sheet.max_hp(build).value
    kit = replace(kit, effects=tuple(map(Effect, effects)))
    return Fighter(key, build.name, most if hp is None else hp, most, kit)


def foe(slug, key="foe", hp=10, **options):
    monster = book.MONSTERS[slug]
    return Fighter(key, monster.name, hp, max(hp, 10), monster=monster, **options)


def scene(*fighters, turn="party", round=1):
    return Fight(fighters, round, turn, turn)


def do(fight, actor, move, *targets, faces=(), **options):
    dice = scripted(*faces)
    fight, told = act(fight, Order(actor, move, targets, **options), dice, dice)
    return fight, told


def said(told):
    return " ".join(f"{line.headline} {line.consequence}" for line, _ in told)


def bonus(fight, actor, move, target):
    found = moves(fight, fight.find(actor), fight.find(target))
    return next(m for m in found if m.key == move).attempt.bonus.value


def pass_round(fight):
    for _ in range(2):
        fight, _ = rounds.next_turn(fight, scripted(), first=fight.first)
    return fight


@pytest.mark.parametrize(
    ("monster", "move", "options", "expected"),
    [
        ("mooniac", "shoot", {}, 7 - 1),  # +4, Acuity -1, matched armor -3, shield -1
        ("mooniac", "shoot", {"weapon_type": "sonic"}, 7 - 1),  # armor -2, matched shield -2
        ("mooniac", "swing", {"weapon_type": "conventional"}, 7),
        ("sand-rat", "bite", {"weapon_type": "sonic"}, 7),
        ("space-dragon", "blast", {}, 14 - 1),
        ("space-dragon", "bite", {}, 14),
        ("brain-lord", "mental-blast", {}, 7),
        ("space-witch", "charm", {}, 10),
        ("mephisian", "swing", {}, 9 - 1),
    ],
)
def test_defense_follows_the_attack_type(monster, move, options, expected):
    assert bonus(scene(hero(), foe(monster, **options)), "foe", move, "hero") == expected


@pytest.mark.parametrize(
    ("effect", "monster", "move", "change"),
    [
        ("screen", "mooniac", "shoot", -4),
        ("screen", "mooniac", "swing", -2),
        ("screen", "brain-lord", "mental-blast", 0),
        ("spiritual-protection", "demon", "claw", -2),
        ("spiritual-protection", "stoneback", "claw", 0),
        ("chameleon", "sand-rat", "bite", -4),
    ],
)
def test_effects_change_defense_only_where_they_apply(effect, monster, move, change):
    plain, under = (scene(hero(WARRIOR, *e), foe(monster)) for e in ((), (effect,)))
    assert bonus(under, "foe", move, "hero") - bonus(plain, "foe", move, "hero") == change


def test_powers_meet_mental_defense_and_banish_its_own():
    fight = scene(hero(MAGE), hero(CRUSADER, key="priest"), foe("flesh-eater"))
    assert bonus(fight, "hero", "mental-blast", "foe") == 5 + 1 - 4
    assert bonus(fight, "hero", "attack-laser-pistol", "foe") == 5 + 1
    assert bonus(fight, "priest", "banish", "foe") == 7 + 1 - 2


def test_the_least_is_one_hit_point_and_one_damage():
    assert roll_hit_points(book.MONSTERS["sand-rat"], scripted(1)) == 1
    fight = scene(hero(), foe("zutharian"), turn="foes")
    assert do(fight, "foe", "shoot", "hero", faces=(20, 1))[0].find("hero").hp == 6


@pytest.mark.parametrize(
    ("monster", "faces", "turn"),
    [
        ("mooniac", (2, 3), "party"),
        ("mooniac", (3, 2), "foes"),
        ("stoneback", (3, 3), "foes"),
        ("megaspider", (6, 5), "foes"),
    ],
)
def test_surprise_gives_one_side_a_free_round(monster, faces, turn):
    fight, _ = rounds.begin(Fight((hero(), foe(monster))), scripted(*faces))
    assert (fight.round, fight.turn) == (0, turn)
    fight, _ = rounds.next_turn(fight, scripted(1, 6))
    assert (fight.round, fight.turn) == (1, "foes")


@pytest.mark.parametrize(
    ("monster", "faces"), [("mooniac", (3, 3)), ("stoneback", (3, 4)), ("megaspider", (1, 5))]
)
def test_without_surprise_initiative_is_rolled_and_a_tie_rolled_again(monster, faces):
    fight, _ = rounds.begin(Fight((hero(), foe(monster))), scripted(*faces, 4, 4, 5, 2))
    assert (fight.round, fight.turn) == (1, "party")


def test_special_ops_counts_only_in_the_free_round():
    sniper = hero(replace(WARRIOR, specialization="special-ops"))
    free, later = (scene(sniper, foe("mooniac"), round=number) for number in (0, 1))
    assert do(free, "hero", "attack-sword", "foe", faces=(8, 3))[0].find("foe").hp == 4
    assert do(later, "hero", "attack-sword", "foe", faces=(8,))[0].find("foe").hp == 10


def test_a_warrior_has_an_attack_for_each_level_and_acts_only_in_turn():
    fight = scene(hero(replace(WARRIOR, level=2)), foe("mooniac"))
    with pytest.raises(Refusal, match="isn't Mooniac's turn"):
        do(fight, "foe", "shoot", "hero")
    for _ in range(2):
        fight, _ = do(fight, "hero", "attack-sword", "foe", faces=(20, 2))
    with pytest.raises(Refusal, match="no action left"):
        do(fight, "hero", "attack-sword", "foe")
    fight, _ = do(
        fight, "hero", "attack-sword", "foe", anyway=True, verdict="success", amount=5, faces=(1,)
    )
    assert fight.find("foe").hp == 10 - 2 - 2 - 5


def test_a_demon_regenerates_until_holy_water_finishes_it():
    fight = scene(hero(), foe("demon", hp=2))
    assert pass_round(fight).find("foe").hp == 5
    with pytest.raises(Refusal):
        do(fight, "hero", "holy-water", "foe")
    fight, told = do(fight, "hero", "attack-sword", "foe", faces=(20, 6))
    assert "holy water" in said(told)
    assert "will rise again" in said(rounds.end(fight)[1])
    assert pass_round(fight).find("foe").hp == 3
    fight, _ = do(fight, "hero", "holy-water", "foe")
    assert pass_round(fight).find("foe").hp == 0
    assert pass_round(scene(hero(), foe("demon", hp=9))).find("foe").hp == 10


def test_a_flesh_eaters_second_attack_paralyzes_for_3d6_of_the_victims_turns():
    fight = scene(hero(), foe("flesh-eater"), turn="foes")
    fight, _ = do(fight, "foe", "claw", "hero", faces=(12, 2))
    assert is_waited_for(fight, fight.find("foe"))
    fight, _ = do(fight, "foe", "paralysis", "hero", faces=(12, 1, 1, 1))
    assert fight.find("hero").hp == 5
    assert not is_waited_for(fight, fight.find("foe"))
    for _ in range(3):
        assert fight.find("hero").stopped_by == "Paralyzed"
        fight = pass_round(fight)
    assert not fight.find("hero").stopped_by


def test_stink_gas_takes_2_off_bab_for_1d6_x_10_minutes():
    fight = scene(hero(), foe("crater-man"), turn="foes")
    before = bonus(fight, "hero", "attack-sword", "foe")
    fight, _ = do(fight, "foe", "stink-gas", "hero", faces=(12, 2))
    assert "Stink gas for 20 more minutes" in said(rounds.end(fight)[1])
    for _ in range(20):
        assert bonus(fight, "hero", "attack-sword", "foe") == before - 2
        fight = pass_round(fight)
    assert fight.find("hero").kit.effects == ()


@pytest.mark.parametrize(
    ("monster", "move", "face", "condition"),
    [
        ("megaspider", "web", 12, Condition("stuck")),
        ("megaspider", "web", 11, None),
        ("space-witch", "charm", 9, None),
        ("space-witch", "charm", 10, Condition("charmed")),
        ("space-witch", "charm", 19, Condition("charmed")),
        ("space-witch", "charm", 20, Condition("compelled")),
        ("brain-lord", "telekinesis", 13, Condition("staggered", 1)),
        ("brain-lord", "telekinesis", 12, None),
    ],
)
def test_specials_that_inflict_a_condition_do_no_damage(monster, move, face, condition):
    fight, _ = do(scene(hero(), foe(monster), turn="foes"), "foe", move, "hero", faces=(face,))
    assert fight.find("hero").conditions == ((condition,) if condition else ())
    assert fight.find("hero").hp == 7


def test_mechans_falter_once_their_brain_lord_is_down():
    fight = scene(hero(), foe("mechan"), foe("brain-lord", "boss", hp=1))
    assert bonus(fight, "foe", "shoot", "hero") == 7 - 1
    fight, _ = do(fight, "hero", "attack-sword", "boss", faces=(20, 1))
    assert bonus(fight, "foe", "shoot", "hero") == 6 - 1
    fight = fight.with_fighter(fight.find("foe").under(Condition("controlled")))
    assert bonus(fight, "foe", "shoot", "hero") == 7 - 1


def test_the_dragons_blast_is_one_roll_against_each_defense():
    cast = hero(), hero(MAGE, key="mage"), hero(CRUSADER, key="spared")
    fight = scene(*cast, foe("space-dragon"), turn="foes")
    # 5 + 14 misses Rook's -1, and hits Ilsa's +2.
    fight, _ = do(fight, "foe", "blast", "hero", "mage", faces=(5, 4))
    assert [f.hp for f in fight.side("party")] == [7, 15 - 4, 18]


def test_banish_routs_one_kind_and_a_critical_destroys_it():
    foes = foe("fleshless"), foe("fleshless", "twin"), foe("possessed", "host"), foe("mooniac", "m")
    fight = scene(hero(CRUSADER), *foes)
    routed, _ = do(fight, "hero", "banish", "foe", faces=(12, 1, 2, 3))
    assert [f.conditions for f in routed.side("foes")] == [(("fleeing", 6),)] * 2 + [()] * 2
    destroyed, _ = do(fight, "hero", "banish", "foe", faces=(20,), modifier=2)
    assert [f.is_gone for f in destroyed.side("foes")] == [True, True, False, False]
    with pytest.raises(Refusal, match="no Banish Def"):
        do(fight, "hero", "banish", "m")


def test_the_possessed_is_freed_by_a_critical_banish_or_a_knockout():
    fight = scene(hero(CRUSADER), foe("possessed", hp=3))
    banished, _ = do(fight, "hero", "banish", "foe", faces=(20,), modifier=3)
    knocked, _ = do(fight, "hero", "attack-sonic-sword", "foe", faces=(20, 3))
    for after in (banished, knocked):
        assert after.find("foe").conditions == (Condition("freed"),)
        assert after.beaten == "foes"


def test_any_monster_with_a_host_is_freed_and_said_to_be():
    copy = replace(book.MONSTERS["fleshless"], slug="own", specials=("host",))
    fight = scene(hero(CRUSADER), replace(foe("fleshless"), monster=copy))
    fight, told = do(fight, "hero", "banish", "foe", faces=(20,), modifier=2)
    assert fight.find("foe").conditions == (Condition("freed"),)
    assert [line.consequence for line in told[0]] == ["The host is freed, unharmed."] * 2


def test_the_party_has_not_won_while_a_demon_will_rise():
    fight = scene(hero(), foe("demon", hp=0), foe("mooniac", "minion", hp=0))
    assert fight.loser == ""
    assert rounds.end(fight)[1][0].public.headline == "The fight is over."
    fight, _ = do(fight, "hero", "holy-water", "foe")
    assert fight.loser == "foes"
    assert rounds.end(fight)[1][0].public.headline == "The party has won."
    assert scene(hero(hp=0), foe("demon", hp=0)).loser == "party"


@pytest.mark.parametrize(
    ("monster", "move", "amount", "result"),
    [
        ("flesh-eater", "paralysis", 1, "Paralyzed for 1 round"),
        ("flesh-eater", "paralysis", 2, "Paralyzed for 2 rounds"),
        ("crater-man", "stink-gas", 1, "Retching for 1 minute"),
        ("crater-man", "claw", 1, "1 damage"),
    ],
)
def test_an_amount_set_by_hand_is_told_in_its_own_number(monster, move, amount, result):
    fight = scene(hero(), foe(monster), turn="foes")
    [(line, public)] = do(fight, "foe", move, "hero", faces=(20, 1, 1, 1), amount=amount)[1]
    assert (line.consequence, public.consequence) == (f"{result}: set by hand", result)


@pytest.mark.parametrize(("build", "move"), [(CRUSADER, "banish"), (MAGE, "panic")])
def test_a_rout_of_one_round_is_told_in_the_singular(build, move):
    target = foe("fleshless" if move == "banish" else "mooniac")
    _, told = do(scene(hero(build), target), "hero", move, "foe", faces=(20, 1, 1, 1), amount=1)
    assert told[0].line.consequence == "They flee for 1 round: set by hand"


def test_a_monsters_dice_are_hidden_whatever_the_wording(monkeypatch):
    special = book.SPECIALS["paralysis"]
    talent = replace(special.attack, success="Frozen: {amount} rounds")
    monkeypatch.setitem(book.SPECIALS, "paralysis", replace(special, attack=talent))
    fight = scene(hero(), foe("flesh-eater"), turn="foes")
    [(line, public)] = do(fight, "foe", "paralysis", "hero", faces=(20, 1, 2, 4))[1]
    assert line.consequence == "Frozen: 7 rounds: 3d6 (1, 2, 4)"
    assert (public.consequence, public.faces) == ("Frozen: 7 rounds", ())


@pytest.mark.parametrize(
    ("actor", "move", "target", "usual"),
    [
        (hero(), "attack-sword", foe("mooniac"), 7 + 1),
        (hero(CRUSADER), "banish", foe("fleshless"), 7 + 1),
        (hero(CRUSADER), "cure-wounds", hero(key="hurt"), 7 + 1),
        (foe("sand-rat"), "bite", hero(), 7),
        (foe("space-witch"), "charm", hero(), 10),
    ],
)
def test_a_leak_takes_2_off_every_action_roll(actor, move, target, usual):
    choking = replace(actor, hindrances=crew_hindrances(["minor", "leak", "shields"]))
    assert bonus(scene(choking, target), actor.key, move, target.key) == usual - 2


def test_panic_routs_one_kind_but_not_the_outer_darkness():
    fight = scene(hero(MAGE), foe("mooniac"), foe("mooniac", "twin"), foe("demon", "demon"))
    routed, _ = do(fight, "hero", "panic", "foe", faces=(14, 1, 1, 1))
    assert [f.is_out for f in routed.side("foes")] == [True, True, False]
    for _ in range(3):
        routed = pass_round(routed)
    assert not any(f.is_out for f in routed.fighters)
    with pytest.raises(Refusal, match="immune"):
        do(fight, "hero", "panic", "demon")


def test_allure_turns_those_whom_the_one_roll_reaches():
    fight = scene(hero(MAGE), foe("mooniac"), foe("space-witch", "witch"))
    fight, _ = do(fight, "hero", "allure", "foe", "witch", faces=(14,))
    assert [f.has("friendly") for f in fight.side("foes")] == [True, False]


def test_screen_runs_out_after_20_minutes_and_rage_with_the_fight():
    fight = scene(hero(MAGE), hero(WARRIOR, "battle-rage", key="raging"), foe("mooniac"))
    fight, _ = do(fight, "hero", "screen", faces=(14,))
    assert [f.kit.effects for f in rounds.end(fight)[0].side("party")] == [(Effect("screen"),), ()]
    for _ in range(20):
        assert fight.find("hero").kit.effects
        fight = pass_round(fight)
    assert not fight.find("hero").kit.effects


def test_cure_wounds_raises_the_fallen():
    fight = scene(hero(CRUSADER), hero(key="hurt", hp=0), foe("mooniac"))
    assert do(fight, "hero", "cure-wounds", "hurt", faces=(12, 4))[0].find("hurt").hp == 5


def test_an_empty_gun_takes_an_action_to_reload():
    fight = scene(hero(replace(WARRIOR, weapons=("rifle",)), ammo=True), foe("mooniac"))
    fight = pass_round(do(fight, "hero", "attack-rifle", "foe", faces=(1,))[0])
    fight, told = do(fight, "hero", "attack-rifle")
    assert "Reload" in said(told)
    assert not is_waited_for(fight, fight.find("hero"))


@pytest.mark.parametrize(
    ("monster", "words"),
    [
        ("brain-lord", "Which Mechan"),
        ("mephisian", "orders"),
        ("shadow-beast", "riding"),
        ("space-witch", "sooner not fight"),
        ("zutharian", "sooner not fight"),
    ],
)
def test_narrative_specials_prompt_only_the_referee(monster, words):
    _, told = rounds.begin(Fight((hero(), foe(monster))), scripted(), surprise="party")
    assert [public for line, public in told if words in line.headline] == [None]


def test_glands_and_bones_are_prompted_with_their_days():
    bug = scene(hero(), foe("giant-glow-bug", hp=1))
    assert "for 4 days" in said(do(bug, "hero", "attack-sword", "foe", faces=(20, 1, 4))[1])
    ghoul = scene(hero(hp=1), foe("flesh-eater"), turn="foes")
    assert "Fleshless in 1 day." in said(do(ghoul, "foe", "claw", "hero", faces=(20, 1, 1))[1])


def test_players_lines_hold_none_of_a_monsters_numbers():
    fight = scene(hero(), foe("demon"))
    [(line, public)] = do(fight, "hero", "attack-sword", "foe", faces=(13,))[1]
    assert (line.total, public.total) == (19, None)
    assert public.working == "d20 (13) + BAB 7 = 20, before the target's Defense"
    [(_, public)] = do(fight, "foe", "claw", "hero", faces=(8, 4), anyway=True)[1]
    assert (public.total, public.working, public.consequence) == (None, "", "4 damage")
