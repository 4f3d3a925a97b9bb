"""A ship's leak, in fights and on sheets. Rook's sword is +7, and a Mooniac's Def is +1."""

import pytest
from django.urls import reverse

from campaigns.actions import encounters, fights, rolls, ship_combats, ships, steps
from campaigns.actions.ship_combats import OURS, THEIRS
from campaigns.queries.fights import load
from rules.engine.attempts import Situation
from rules.engine.refusal import Refusal

from ..helpers import client_for, fresh, text_of
from .test_fights import attack
from .test_ships import exchange

LEAK = "− Dangerous leak 2"


def boarding(table, boarder, **options):
    """Return the fight that begins when both ships spring a leak and one boards the other."""
    combat = table.ship_combat(table.add("Mara", "Rook"), **options)
    exchange(table, combat, [20, 3], [20, 3])
    exchange(table, combat, *(([20, 5], [1]) if boarder == OURS else ([1], [20, 5])))
    ship_combats.decide(table.referee, combat, boarder, "board")
    fight = fresh(combat).fight
    encounters.add_monsters(table.referee, fight, "mooniac", hit_points=[6])
    fights.begin(table.referee, fight, surprise="neither", first="party")
    return fresh(fight)


def hindered(fight):
    return [fighter.name for fighter in load(fresh(fight)).state.fighters if fighter.hindrances]


def say_where(table, fight, aboard):
    url = reverse("fight_edit", args=[fight.uid])
    return table.client.post(url, {"aboard": aboard}, follow=True)


@pytest.mark.parametrize(
    ("boarder", "ours", "theirs", "told"),
    [
        (THEIRS, 10 + 7 - 2 + 1, 10 + 7 - 1, "Aboard Kestrel. Dangerous leak: −2"),
        (OURS, 10 + 7 + 1, 10 + 7 - 2 - 1, "Aboard Raider. Dangerous leak: −2"),
    ],
)
def test_a_leak_hinders_the_crew_of_the_ship_that_is_boarded(table, boarder, ours, theirs, told):
    fight = boarding(table, boarder)
    blow = attack(table.referee, fight, 10).lines[0]
    reply = attack(table.referee, fight, 10, actor=1, target=0, move="shoot", anyway=True).lines[0]
    assert (blow["total"], reply["total"]) == (ours, theirs)
    assert LEAK in (blow if boarder == THEIRS else reply)["working"]
    assert told in text_of(
        client_for(table.holder("Mara")).get(fight.get_absolute_url(), follow=True)
    )
    assert told in text_of(table.client.get(reverse("fight_deadliness", args=[fight.uid])))


def test_a_player_sees_the_leak_among_their_own_terms(table):
    fight = boarding(table, THEIRS)
    page = client_for(table.holder("Mara")).get(fight.get_absolute_url(), follow=True)
    assert "Sword 1d6 damage · BAB 7, Dangerous leak −2" in text_of(page)
    assert LEAK in attack(table.referee, fight, 10).public[0]["working"]


def military_roll(table, character):
    roll = rolls.roll_attempt(table.referee, character, "military", Situation(), d20s=[10])
    return roll.lines[0]["total"]


def test_rolls_from_a_sheet_take_the_leak_only_while_aboard(table):
    rook, ashore = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    combat = table.ship_combat(rook)
    exchange(table, combat, [1], [20, 3])
    assert [military_roll(table, character) for character in (rook, ashore)] == [15, 17]
    ship_combats.call_off(table.referee, combat)
    fight = table.fight(rook, foes=["mooniac"])
    assert military_roll(table, rook) == 17
    say_where(table, fight, "ours")
    assert [military_roll(table, character) for character in (rook, ashore)] == [15, 17]
    assert "BAB 7, Dangerous leak −2" in text_of(table.client.get(rook.get_absolute_url()))
    fights.end(table.referee, fight)
    assert military_roll(table, rook) == 17


def test_a_boarding_places_a_fight_that_was_prepared_for_it(table):
    prepared = encounters.prepare(table.referee, table.campaign, "In the hold")
    assert boarding(table, THEIRS, fight=prepared) == prepared
    assert hindered(prepared) == ["Rook"]


@pytest.mark.parametrize(("end", "aboard"), [("boarding", "theirs"), ("boarded", "ours")])
def test_the_referees_own_call_says_who_boards(table, end, aboard):
    combat = table.ship_combat(table.add("Mara", "Rook"))
    table.client.post(reverse("ship_combat_override", args=[combat.uid]), {"end": end})
    assert fresh(combat).fight.aboard == aboard


def test_the_referee_moves_a_fight_and_can_undo_that(table):
    fight = boarding(table, THEIRS)
    assert "Aboard Raider." in text_of(say_where(table, fight, "theirs"))
    assert hindered(fight) == ["Mooniac"]
    say_where(table, fight, "neither")
    assert hindered(fight) == []
    assert "Choose one of these." in text_of(say_where(table, fight, "the moon"))
    steps.undo_step(table.referee, fight.steps.last())
    assert (hindered(fight), fresh(fight).name) == (["Mooniac"], "Boarding Kestrel")


def test_a_repair_lifts_the_penalty_at_once(table):
    fight = boarding(table, THEIRS)
    ships.repair_in_port(table.referee, fight.combatants.first().character, "leak", faces=[20])
    assert hindered(fight) == []


def test_a_campaign_with_no_ship_is_never_asked(table):
    fight = table.fight(table.add("Mara", "Rook"), foes=["mooniac"])
    page = table.client.get(fight.get_absolute_url(), follow=True)
    assert "Add monsters" in text_of(page)
    assert "Which ship" not in text_of(page)
    with pytest.raises(Refusal, match="no such ship"):
        encounters.set_aboard(table.referee, fight, "ours")


def test_where_a_prepared_fight_is_stays_secret(table):
    rook = table.add("Mara", "Rook")
    ships.save_ship(table.referee, table.campaign, {"name": "Kestrel"})
    fight = table.fight(rook, foes=["mooniac"], begin=False)
    encounters.set_aboard(table.referee, fight, "ours")
    activity = reverse("activity", args=[table.campaign.uid]) + "?all"
    assert "aboard" in text_of(table.client.get(activity))
    assert "aboard" not in text_of(client_for(table.holder("Mara")).get(activity))
