"""Fights on Tonight's stage."""

import pytest
from django.urls import reverse

from campaigns.actions import clock, effects, encounters, fights, sightings, steps, undo
from campaigns.models import Character, Fight, Session
from campaigns.queries.fights import fight_of, live_fight, load
from rules.engine.combat.override import Override
from rules.engine.loot import Stack
from rules.engine.refusal import Refusal

from ...factories import MAGE
from ...helpers import client_for, form_data, fresh, scripted, text_of
from ..test_fights import attack, keys, stage


def change(table, row, **sent):
    return table.client.post(reverse("combatant", args=[row.uid]), sent)


def players_counters(table):
    counters = fresh(table.campaign).counters
    return {name: value for name, value in counters.items() if not name.startswith("referee")}


def test_typed_hit_points_wound_heal_and_set(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    row = fight.combatants.last()
    for typed, left in (("-4", 2), ("+3", 5), ("−1", 4), ("= 1", 1), ("", 1)):
        change(table, row, hp=typed)
        assert fresh(row).hp == left
    page = change(table, row, hp="4", from_row="")
    assert "−4 wounds, +4 heals" in text_of(page)
    assert 'value="4"' in page.text
    assert fresh(row).hp == 1


def test_a_condition_is_the_books_or_any_words_and_runs_out_or_is_lifted(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    rook, mooniac = fight.combatants.all()
    change(table, mooniac, condition="paralyzed")
    change(table, mooniac, condition="<b>on fire")
    change(table, rook, condition="Dazzled", rounds=1)
    assert load(fight).state.find(mooniac.uid).stopped_by == "Paralyzed"
    assert "&lt;b&gt;on fire" in stage(client_for(table.holder("Mara")), fight).text
    assert [c.name for c in load(fight).state.find(rook.uid).conditions] == ["Dazzled"]
    fights.next_turn(table.referee, fight, "1-party")
    change(table, mooniac, lift="own:<b>on fire")
    assert (fresh(rook).conditions, fresh(mooniac).conditions) == ([], [["paralyzed", 0]])


def test_six_monsters_attack_in_one_step_which_counts_once_and_is_undone_whole(table):
    cast = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    session = table.play(*cast, outcome="")
    fight = table.fight(*cast, foes=["sand-rat"] * 6)
    before = load(fight).state
    for dice in (scripted(*[20, 1] * 6, 6, 1), scripted()):
        fights.attack_with_all(table.referee, fight, "1-party", dice=dice)
    assert [fresh(character).hp for character in cast] == [4, 4]
    assert (fresh(fight).moment, fresh(session).minutes) == ("2-party", 2)
    last = table.campaign.changes.last()
    assert last.during == session
    undo.undo(table.referee, last)
    assert (load(fresh(fight)).state, fresh(session).minutes) == (before, 1)


def test_a_target_is_kept_changed_in_secret_and_comes_back_with_undo(table):
    fight = table.fight(table.add("Mara", "Rook"), table.add("Theo", "Quill"), foes=["mooniac"])
    rook, quill, mooniac = fight.combatants.all()
    assert mooniac.target == rook
    unmoved = players_counters(table)
    change(table, mooniac, target=quill.uid)
    assert (fresh(mooniac).target, players_counters(table)) == (quill, unmoved)
    with pytest.raises(Refusal, match="someone who is standing"):
        fights.set_target(table.referee, mooniac, mooniac.uid)
    encounters.take_out(table.referee, quill)
    assert fresh(mooniac).target == rook
    steps.undo_step(table.referee, fight.steps.last())
    assert fresh(mooniac).target == quill


def test_the_stage_leaves_tonights_characters_to_the_partys_column(table):
    rook, guest = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.play(rook, outcome="")
    fight = table.fight(rook, guest, foes=["mooniac"])
    page = stage(table.client, fight).text
    assert [f'id="fighter-{key}"' in page for key in keys(fight)] == [False, True, True]


def test_a_name_joins_with_typed_numbers_and_keeps_its_wounds_for_the_adventure(table):
    pip = Character.objects.create(name="Pip", player=table.seat("Mara"))
    table.play(pip, outcome="")
    fight = sightings.fight_these(table.referee, table.campaign, [("Sand Rat", 1)])
    url, sent = (
        reverse("fight_name_only", args=[fight.uid]),
        {"character": pip.uid, "defense": "−1"},
    )
    assert "Type their hit points." in text_of(table.client.post(url, sent))
    table.client.post(url, sent | {"hit_points": 8})
    fights.begin(table.referee, fight, surprise="neither", first="foes")
    fights.attack_with_all(table.referee, fight, "1-foes", dice=scripted(14, 3))
    assert fight_of(pip) == fight
    fights.end(table.referee, fight)
    (again,) = load(encounters.prepare(table.referee, table.campaign)).state.fighters
    assert (again.name, again.hp, again.max_hp, again.defense) == ("Pip", 5, 8, -1)


def test_fight_these_prepares_one_fight_and_then_reinforces_it(table):
    table.play(table.add("Mara", "Rook"), outcome="")
    table.own_monster("Grue")
    unmoved, url = players_counters(table), reverse("fight_these", args=[table.campaign.uid])
    sent = {"monster": ["Sand Rat", "grue"], "count": [2, 1]}
    for key in ("a tap", "another"):
        page = table.client.post(url, sent | {"key": key}, follow=True)
    fight = table.campaign.fights.get()
    names = [fighter.name for fighter in load(fight).state.fighters]
    assert names == ["Rook", "Sand Rat 1", "Sand Rat 2", "Grue"]
    assert "Begin the fight" in text_of(page)
    assert players_counters(table) == unmoved
    fights.begin(table.referee, fight)
    table.client.post(url, {"monster": "mooniac", "count": 1})
    assert fight.combatants.last().name == "Mooniac"
    for bad, reason in (({"monster": "Snark"}, "no monster called"), ({"count": "x"}, "how many")):
        answer = table.client.post(url, {"monster": "mooniac", "count": 1} | bad, follow=True)
        assert reason in text_of(answer)
    assert fight.combatants.count() == 5


def test_only_a_referee_is_offered_a_fight_in_the_bestiary(table):
    assert "Fight these" in text_of(table.client.get(reverse("bestiary")))
    assert "Fight these" not in text_of(client_for(table.holder("Mara")).get(reverse("bestiary")))


def test_a_reaction_to_a_prepared_fight_is_secret_unless_the_referee_says_not(table):
    rook = table.add("Mara", "Rook")
    session, fight = table.play(rook, outcome=""), table.fight(rook, foes=["mooniac"], begin=False)
    sent = form_data(stage(table.client, fight, opened="reaction"), "secret")
    url = reverse("fight_reaction", args=[table.campaign.uid])
    table.client.post(url, sent | {"speaker": rook.uid, "faces": "5 4"})
    roll = table.campaign.rolls.get()
    assert roll.lines[0]["headline"] == "Reaction of the Mooniac to Rook: curious"
    assert (roll.secret, roll.during) == (True, session)


@pytest.mark.parametrize("is_on", [False, True])
def test_morale_is_automatic_only_under_the_house_rule(table, is_on):
    table.house_rules(morale=is_on)
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"] * 3)
    attack(table.referee, fight, 20, 6, 4, 4)
    assert [foe.has("fleeing") for foe in load(fight).state.side("foes")] == [is_on, is_on, False]


def test_an_effect_from_the_sheet_counts_down_once_a_round_and_ends(table):
    mage = table.add("Mara", "Ilsa", MAGE)
    session, fight = table.play(mage, outcome=""), table.fight(mage, foes=["mooniac"])
    effects.set_effect(table.referee, mage, "screen", on=True)
    effects.add_modifier(table.referee, mage, "Blessed", "bab", 1, minutes=2)

    def after_a_round():
        for _ in range(2):
            fights.next_turn(table.referee, fight, fresh(fight).moment, first="party")
        return [(effect.name, effect.minutes) for effect in fresh(mage).active_effects]

    assert after_a_round() == [("Screen", 19), ("Blessed", 1)]
    assert after_a_round() == [("Screen", 18)]
    clock.advance_clock(table.referee, session, 17)
    assert after_a_round() == []


def test_fight_these_makes_a_new_fight_once_the_first_has_lost_its_monsters(table):
    def rats():
        return sightings.fight_these(table.referee, table.campaign, [("Sand Rat", 1)])

    encounters.take_out(table.referee, rats().combatants.get())
    assert rats().combatants.get().name == "Sand Rat"


def test_ending_adds_the_weapons_of_the_fallen_to_the_typed_loot(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"] * 2)
    sent = {"loot": "Holy water x2\n40 credits", "loot_credits": 5}
    table.client.post(reverse("fight_spoils", args=[fight.uid]), sent)
    fights.override(table.referee, fight.combatants.last(), Override(-6))
    fights.end(table.referee, fight)
    assert fresh(fight).loot_stacks == [Stack("Holy water", 2), Stack("Laser pistol")]
    assert fresh(fight).loot_credits == 45


def test_two_tables_each_have_a_fight_with_its_own_party_and_feed(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    first = table.play(rook, outcome="")
    second = Session.objects.get(pk=first.pk)
    second.pk, second.uid, second.table, second.position = None, "second", 2, first.position + 1
    second.save()
    second.attendance.create(character=quill, player=quill.player, level=1)
    ours = table.fight(rook, foes=["mooniac"])
    theirs = table.fight(rook, foes=["mooniac"], begin=False)
    with pytest.raises(Refusal, match="Rook is in “Ambush”"):
        fights.begin(table.referee, theirs, table=2)
    for route, sent in (("fight_characters", {"tonight": ""}), ("fight_begin", {})):
        table.client.post(reverse(route, args=[theirs.uid]), sent | {"session": second.uid})
    assert [live_fight(table.campaign, number) for number in (1, 2)] == [ours, theirs]
    assert [fight_of(rook), fight_of(quill)] == [ours, theirs]
    assert table.campaign.changes.last().during == second


def test_one_who_died_tonight_is_out_of_a_fight_that_was_prepared_earlier(table):
    rook = table.add("Mara", "Rook")
    session, fight = table.play(rook, outcome=""), table.fight(rook, foes=["mooniac"], begin=False)
    session.attendance.update(fate="dead")
    assert load(fight).state.side("party") == []


def test_renaming_or_deleting_stirs_players_only_if_they_can_see_the_fight(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"], begin=False)
    unmoved = players_counters(table)
    encounters.rename(table.referee, fight, "Secret")
    assert players_counters(table) == unmoved
    Fight.objects.update(state=Fight.State.ENDED)
    for action, more in ((encounters.rename, ["Known"]), (encounters.delete, [])):
        before = players_counters(table)
        action(table.referee, fight, *more)
        assert players_counters(table) != before


def test_the_old_addresses_lead_to_the_stage(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    tonight = reverse("tonight", args=[table.campaign.uid])
    for route, uid, expected in (
        ("fights", table.campaign.uid, "Prepare a fight"),
        ("fight", fight.uid, "Round 1: the party's turn"),
        ("combatant", keys(fight)[-1], "Take out of the fight"),
    ):
        page = table.client.get(reverse(route, args=[uid]), follow=True)
        assert page.redirect_chain[-1][0].startswith(f"{tonight}?stage=fight")
        assert expected in text_of(page)
