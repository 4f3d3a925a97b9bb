import re

import pytest
from django.http import Http404
from django.urls import reverse

from campaigns.actions import encounters, fights, hit_points, members, steps, undo
from campaigns.queries.fights import load
from rules.engine.combat.acting import Order
from rules.engine.combat.override import Override
from rules.engine.refusal import Refusal

from ..factories import CRUSADER
from ..helpers import at_once, client_for, form_data, fresh, scripted, text_of


def keys(fight):
    return [row.uid for row in fight.combatants.all()]


def attack(person, fight, *faces, actor=0, target=-1, move=None, **options):
    state = load(fight).state
    actor, target = state.fighters[actor], state.fighters[target]
    move = move or f"attack-{actor.kit.gear[0].key}"
    order = Order(actor.key, move, (target.key,), **options)
    return fights.act(person, fight, order, dice=scripted(*faces))


def test_a_new_fight_has_tonights_party_and_rolls_each_monsters_hit_points(table):
    rook, _ = table.add("Mara", "Rook"), table.add("Mara", "Spare")
    table.play(rook, outcome="")
    fight = encounters.prepare(table.referee, table.campaign)
    encounters.add_monsters(table.referee, fight, "sand-rat", 3, dice=scripted(1, 4, 6))
    found = [(f.name, f.hp) for f in load(fight).state.fighters]
    assert found == [("Rook", 7), ("Sand Rat 1", 1), ("Sand Rat 2", 3), ("Sand Rat 3", 5)]
    with pytest.raises(Refusal, match="at most 200"):
        encounters.add_monsters(table.referee, fight, "sand-rat", 197)


def test_hit_points_are_the_sheets_own_in_and_out_of_a_fight(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["mooniac"])
    attack(table.referee, fight, 20, 3, actor=1, target=0, move="shoot", anyway=True)
    hit_points.change_hit_points(table.referee, rook, -1)
    encounters.take_out(table.referee, fight.combatants.first())
    encounters.add_characters(table.referee, fight, [rook.uid])
    assert fresh(rook).hp == load(fight).state.side("party")[0].hp == 3
    assert "3/7" in text_of(table.client.get(reverse("table", args=[table.campaign.uid])))


def test_every_step_can_be_undone_and_its_dice_stay_on_record(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["crater-man"], begin=False)
    referee, history = table.referee, []
    for step in (
        lambda: fights.begin(referee, fight, dice=scripted(6, 6, 6, 1)),
        lambda: attack(referee, fight, 20, 2),
        lambda: fights.next_turn(referee, fight, "1-party"),
        lambda: attack(referee, fight, 20, 1, actor=1, target=0, move="stink-gas"),
        lambda: fights.override(referee, fight.combatants.first(), Override(-4)),
        lambda: encounters.add_monsters(referee, fight, "demon"),
        lambda: fights.next_turn(referee, fight, "1-foes"),
        lambda: encounters.take_out(referee, fight.combatants.last()),
        lambda: fights.end(referee, fight),
    ):
        history.append((load(fresh(fight)).state, fresh(fight).state))
        step()
    assert (fresh(rook).hp, len(fresh(rook).effects)) == (3, 1)
    logged = fight.steps.count()
    for before in reversed(history):
        steps.undo_step(referee, fight.steps.filter(undone=False).last())
        assert (load(fresh(fight)).state, fresh(fight).state) == before
    assert (fresh(rook).hp, fresh(rook).effects, fight.steps.count()) == (7, [], logged)


def test_steps_of_one_turn_undo_in_any_order_but_turns_go_back_one_by_one(table):
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"] * 2)
    first = attack(table.referee, fight, 20, 2, target=2)
    second = attack(table.referee, fight, 20, 3, actor=1, target=3)
    steps.undo_step(table.referee, first)
    assert [f.hp for f in load(fight).state.side("foes")] == [6, 3]
    fights.next_turn(table.referee, fight, "1-party")
    with pytest.raises(Refusal, match="Now the monsters"):
        steps.undo_step(table.referee, second)


def test_a_player_acts_only_for_their_own_in_turn_and_without_overrides(table):
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"])
    mara = table.holder("Mara")
    for forbidden in (
        {"actor": 1},
        {"actor": 2, "move": "shoot"},
        {"verdict": "success"},
        {"amount": 9},
        {"anyway": True},
    ):
        with pytest.raises(Http404):
            attack(mara, fight, **forbidden)
    attack(mara, fight, 20, 2)
    with pytest.raises(Refusal, match="no action left"):
        attack(mara, fight, 20, 2)


def test_players_find_no_monsters_number_and_no_prepared_fight(table):
    rook, priest = table.add("Mara", "Rook"), table.add("Mara", "Anselm", CRUSADER)
    numbers = {"defense": 71, "banish_defense": 73, "bab": 75, "damage": "1d2-77"}
    grue = table.own_monster("Grue", notes="xyzzy", specials=["regeneration"], **numbers)
    fight = table.fight(rook, priest, foes=[grue.uid], begin=False, hit_points=6500)
    player, uid = client_for(table.holder("Mara")), table.campaign.uid
    lists = [
        reverse(name, args=[uid]) + "?all" for name in ("roster", "fights", "activity", "rolls")
    ]
    assert player.get(fight.get_absolute_url()).status_code == 404
    assert not [url for url in lists if {"Ambush", "Grue"} & set(text_of(player.get(url)).split())]

    fights.begin(table.referee, fight, surprise="neither", first="party")
    attack(table.referee, fight, 1, 1)
    attack(table.referee, fight, 1, 1, actor=2, target=0, move="bite", anyway=True)
    fights.override(table.referee, fight.combatants.last(), Override(-10))
    for moment in ("1-party", "1-foes"):
        fights.next_turn(table.referee, fight, moment, first="party")
    pages = [*lists, *(f"{fight.get_absolute_url()}?actor={key}" for key in keys(fight))]
    markers = ["xyzzy", "71", "73", "75", "77", "6500"]
    referees = text_of(table.client.get(pages[-1]))
    assert [marker for marker in markers if marker not in referees] == []
    for url in pages[1:]:
        page = player.get(url)
        assert [
            marker for marker in markers if marker in re.sub(r"user\d+", "", text_of(page))
        ] == [], url
        assert 'max="6500"' not in page.text
    assert [option.chance for option in player.get(pages[4]).context["shown"].turn.options] == [
        ""
    ] * 3
    assert "Grue wounded" in text_of(page)


@pytest.mark.django_db(transaction=True)
def test_two_people_at_once_make_one_attack_and_end_one_turn(table):
    fight, mara = table.fight(table.add("Mara", "Rook"), foes=["mooniac"]), table.holder("Mara")
    at_once(*(lambda who=who: attack(who, fight, 20, 2) for who in (mara, table.referee)))
    at_once(*[lambda: fights.next_turn(table.referee, fight, "1-party")] * 2)
    assert (fight.combatants.last().hp, fresh(fight).moment) == (4, "1-foes")


def test_a_bad_die_is_refused_by_name_and_nothing_happens(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["sand-rat"])
    rook, rat = keys(fight)
    sent = {
        "actor": rat,
        "target": rook,
        "move": "bite one anyway",
        "d20s": "20",
        "other_faces": "7",
    }
    page = table.client.post(reverse("fight_act", args=[fight.uid]), sent)
    assert "A d6 shows 1 to 6, not 7." in text_of(page)
    assert form_data(page, "d20s")["d20s"] == ["20"]
    assert load(fight).state.fighters[0].hp == 7


def test_a_player_who_leaves_takes_their_character_out_of_the_fight(table):
    rook = table.add("Mara", "Rook")
    fight, combat = table.fight(rook, foes=["mooniac"]), table.ship_combat(rook)
    members.remove_player(table.holder("Mara"), table.seat("Mara"))
    assert load(fight).state.side("party") == []
    assert "no pilot" in text_of(table.client.get(combat.get_absolute_url()))


def test_own_monsters_from_a_copy_or_a_stat_line_fight_by_their_numbers(table):
    client, url = table.client, reverse("monster_new", args=[table.campaign.uid])
    client.post(url, form_data(client.get(f"{url}?copy=demon"), "bab") | {"defense": "−3"})
    converted = client.post(url, {"line": "Ghoul: HD 2; AC 6[13]; Atk 2 claws (1d3)"})
    client.post(url, form_data(converted, "bab"))
    kinds = [own.uid for own in table.campaign.monsters.order_by("id")]
    demon, ghoul = load(table.fight(table.add("Mara", "Rook"), foes=kinds)).state.side("foes")
    assert (demon.monster.defense, demon.regenerates, demon.is_evil) == (-3, 3, True)
    assert (ghoul.name, ghoul.attacks, ghoul.monster.bab, ghoul.monster.defense) == (
        "Ghoul",
        2,
        8,
        1,
    )
    assert "There is no HD" in text_of(client.post(url, {"line": "a ghoul"}))


def test_blows_to_one_character_are_undone_in_order(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["sand-rat"] * 2)
    first, second = (
        attack(table.referee, fight, 20, 6, actor=rat, target=0, move="bite", anyway=True)
        for rat in (1, 2)
    )
    with pytest.raises(Refusal, match="Undo that first"):
        steps.undo_step(table.referee, first)
    steps.undo_step(table.referee, second)
    assert fresh(rook).hp == 1
    steps.undo_step(table.referee, first)
    assert fresh(rook).hp == 7


def test_a_step_is_redone_only_while_nothing_else_has_happened(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    step = attack(table.referee, fight, 20, 2)
    steps.undo_step(table.referee, step)
    undo.undo(table.referee, table.campaign.changes.last())
    assert fight.combatants.last().hp == 4
    steps.undo_step(table.referee, step)
    undoing = table.campaign.changes.last()
    steps.undo_step(table.referee, fight.steps.filter(undone=False).last())
    with pytest.raises(Refusal, match="Do it again"):
        undo.undo(table.referee, undoing)


def test_a_second_blow_at_a_fallen_monster_costs_no_action(table):
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"])
    attack(table.referee, fight, 20, 6)
    for target, reason in ((2, "down already"), (0, "same side")):
        with pytest.raises(Refusal, match=reason):
            attack(table.referee, fight, actor=1, target=target)


def test_time_left_on_an_effect_counts_on_in_the_next_fight(table):
    rook = table.add("Mara", "Rook")
    fight = table.fight(rook, foes=["crater-man"])
    attack(table.referee, fight, 20, 1, actor=1, target=0, move="stink-gas", anyway=True)
    fights.next_turn(table.referee, fight, "1-party")
    fights.end(table.referee, fight)
    assert load(table.fight(rook, foes=["mooniac"])).state.fighters[0].conditions == (
        ("stink-gas", 9),
    )
