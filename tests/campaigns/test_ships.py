import re

import pytest
from django.http import Http404
from django.urls import reverse

from campaigns.actions import (
    encounters,
    fights,
    hit_points,
    sessions,
    ship_combats,
    ships,
    steps,
    undo,
)
from campaigns.actions.ship_combats import OURS, THEIRS
from campaigns.queries.ships import ship_of
from rules.engine.combat.override import Override
from rules.engine.combat.state import Condition
from rules.engine.refusal import Refusal

from ..factories import PersonFactory
from ..helpers import Table, client_for, form_data, fresh, scripted, text_of


def ship_panel(client, campaign, **picks):
    address = reverse("tonight", args=[campaign.uid])
    return client.get(address, {"stage": "ship", "panel": "ship", **picks})


def exchange(table, combat, ours, theirs):
    number = fresh(combat).round
    for side in (OURS, THEIRS):
        ship_combats.choose(table.referee, combat, side, "engage", number)
    ship_combats.roll_exchange(
        table.referee, combat, number, faces=ours, foe_faces=theirs, dice=scripted()
    )


@pytest.mark.parametrize("side", [OURS, THEIRS])
def test_a_choice_shows_nowhere_to_the_other_side_until_both_are_in(table, side):
    combat, pilot = table.ship_combat(table.add("Mara", "Rook")), table.holder("Mara")
    chooser, other = (pilot, table.referee) if side == OURS else (table.referee, pilot)
    client, seen = client_for(other), set()
    for choice in ("engage", "evade"):
        ship_combats.choose(chooser, combat, side, choice, 1)
        page = ship_panel(client, combat.campaign, combat=combat.uid)
        assert 'aria-pressed="true"' not in page.text
        assert "Has chosen, in secret." in text_of(page)
        seen.add(text_of(page).split("What happened")[0])
    assert len(seen) == 1
    ship_combats.choose(other, combat, 1 - side, "engage", 1)
    assert "evades" in text_of(ship_panel(client, combat.campaign))
    with pytest.raises(Refusal, match="too late"):
        ship_combats.choose(chooser, combat, side, "engage", 1)


def test_only_the_pilots_player_flies_and_each_other_repairs_once_a_round(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    combat, mara, theo = table.ship_combat(rook, quill), table.holder("Mara"), table.holder("Theo")
    for person, side in ((theo, OURS), (mara, THEIRS)):
        with pytest.raises(Http404):
            ship_combats.choose(person, combat, side, "evade", 1)
    exchange(table, combat, [1], [20, 3])
    with pytest.raises(Refusal, match="but the pilot"):
        ship_combats.repair(mara, combat, rook.uid, "leak", faces=[20])
    with pytest.raises(Http404):
        ship_combats.repair(mara, combat, quill.uid, "leak", faces=[20])
    ship_combats.repair(theo, combat, quill.uid, "leak", faces=[13])  # +8, -2 for the leak
    with pytest.raises(Refusal, match="one repair a round"):
        ship_combats.repair(theo, combat, quill.uid, "leak", faces=[20])
    exchange(table, combat, [1], [1])
    ship_combats.repair(theo, combat, quill.uid, "leak", faces=[14])
    assert ship_of(table.campaign).damage == []


def test_a_crash_lasts_until_it_is_repaired_between_fights(table):
    rook = table.add("Mara", "Rook")
    combat = table.ship_combat(rook)
    exchange(table, combat, [1], [20, 2])
    exchange(table, combat, [1], [20, 6])
    assert fresh(combat).ending == "crash"
    with pytest.raises(Refusal, match="Crash landing"):
        table.ship_combat(rook)
    ships.repair_in_port(table.referee, rook, "crash", faces=[12])
    assert table.ship_combat(rook) != combat
    assert ship_of(table.campaign).damage == ["minor"]


def test_boarding_prepares_a_fight_for_the_crew_and_all_of_it_can_be_undone(table):
    combat = table.ship_combat(table.add("Mara", "Rook"), table.add("Theo", "Quill"))
    exchange(table, combat, [1], [20, 5])
    ship_combats.decide(table.referee, combat, THEIRS, "board")
    fight = fresh(combat).fight
    assert fight.name == "Boarding Kestrel"
    assert [row.character.name for row in fight.combatants.all()] == ["Rook", "Quill"]
    encounters.add_monsters(table.referee, fight, "mooniac")
    fights.begin(table.referee, fight)
    with pytest.raises(Refusal, match="boarding fight has begun"):
        steps.undo_step(table.referee, combat.steps.last())
    while (
        step := fight.steps.filter(undone=False).last() or combat.steps.filter(undone=False).last()
    ):
        steps.undo_step(table.referee, step)
    combat = fresh(combat)
    assert (combat.ending, combat.round, combat.choice, combat.fight) == ("", 1, "", None)
    assert ship_of(table.campaign).damage == []
    assert fresh(fight).state == "deleted"


def test_undoing_the_ships_first_save_leaves_it_for_its_combats(table):
    combat = table.ship_combat(table.add("Mara", "Rook"))
    undo.undo(table.referee, table.campaign.changes.get(kind="ship.edit"))
    assert "The ship against Raider" in text_of(ship_panel(table.client, combat.campaign))


def test_a_character_who_is_down_can_neither_repair_nor_fly(table):
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    combat, referee = table.ship_combat(rook, quill), table.referee
    exchange(table, combat, [1], [20, 2])
    for character in (rook, quill):
        hit_points.change_hit_points(referee, character, -7)
    page = ship_panel(table.client, table.campaign)
    assert "Quill: Repair" not in text_of(page)
    assert "Rook is down" in text_of(page)
    assert "Kestrel −1," in text_of(page)  # no pilot, and minor damage
    with pytest.raises(Refusal, match="Quill is down"):
        ship_combats.repair(referee, combat, quill.uid, "minor", faces=[20])

    ship_combats.call_off(referee, combat)
    assert "Repair minor" not in text_of(ship_panel(table.client, table.campaign))
    with pytest.raises(Refusal, match="Quill is down"):
        ships.repair_in_port(referee, quill, "minor", faces=[20])
    with pytest.raises(Refusal, match="Rook is down"):
        table.ship_combat(rook)
    hit_points.change_hit_points(referee, quill, 1)
    ships.repair_in_port(referee, quill, "minor", faces=[20])
    assert ship_of(table.campaign).damage == []


def test_a_character_who_is_paralyzed_in_a_fight_cannot_repair(table):
    rook = table.add("Mara", "Rook")
    ships.save_ship(table.referee, table.campaign, {"name": "Kestrel", "damage": ["leak"]})
    fight = table.fight(rook, foes=["flesh-eater"])
    fights.override(table.referee, fight.combatants.first(), Override(add=Condition("paralyzed")))
    with pytest.raises(Refusal, match="Rook can't act: paralyzed"):
        ships.repair_in_port(table.referee, rook, "leak", faces=[20])


def test_undoing_a_combats_start_sends_its_players_to_the_ship(table):
    combat = table.ship_combat(table.add("Mara", "Rook"))
    player, url = client_for(table.holder("Mara")), combat.get_absolute_url()
    undo.undo(table.referee, table.campaign.changes.get(kind="ship.combat"))
    page = player.get(url, follow=True)
    assert page.redirect_chain == [
        (f"{reverse('tonight', args=[table.campaign.uid])}?stage=ship", 302)
    ]
    assert "took back the start of that ship combat" in text_of(page)
    assert client_for(PersonFactory()).get(url).status_code == 404


def test_a_combat_is_told_and_boarded_at_the_table_whose_screen_it_was_run_from(db):
    table = Table(kind="open")
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    referee, campaign, client = table.referee, table.campaign, table.client
    sessions.start_session(referee, campaign, table.entry(rook, outcome=""))
    beside = table.entry(quill, outcome="", another_table=True)
    second = sessions.start_session(referee, campaign, beside)
    ships.save_ship(referee, campaign, {"name": "Kestrel", "pilot_id": quill.pk})

    form = form_data(ship_panel(client, campaign, session=second.uid), "foe_name")
    assert form["crew"] == [quill.uid]
    client.post(reverse("ship_combat_new", args=[campaign.uid]), form)
    combat, tonight = campaign.ship_combats.get(), reverse("tonight", args=[campaign.uid])
    answer = client.post(
        reverse("ship_combat_override", args=[combat.uid]),
        {"end": "boarding", "session": second.uid},
        headers={"Referer": f"{tonight}?stage=ship"},
    )
    fight = fresh(combat).fight
    assert answer.url == f"{tonight}?stage=fight&fight={fight.uid}"
    assert fight.table == second.table == 2
    told = campaign.changes.filter(kind__in=["ship.combat", "fight.step"])
    assert [change.during for change in told] == [second, second]


def test_a_repair_and_a_refused_die_are_answered_in_the_panel(table):
    rook, client = table.add("Mara", "Rook"), table.client
    ships.save_ship(table.referee, table.campaign, {"name": "Kestrel", "damage": ["minor"]})
    address, sent = (
        reverse("ship_repair", args=[table.campaign.uid]),
        {"repair": f"{rook.uid} minor"},
    )
    refused = client.post(address, sent | {"faces": "21"})
    assert 'id="ship-repair-faces_error"' in refused.text
    assert form_data(refused, "faces")["faces"] == ["21"]
    repaired = client.post(address, sent | {"faces": "20"}).text
    assert "d20 (20 typed)" in repaired.split('id="ship-repair-result"')[1].split('id="stage-')[0]
    assert "Kestrel is in good repair." in repaired


def test_an_ended_combat_keeps_its_log_and_a_spectator_gets_no_forms(table):
    combat = table.ship_combat(table.add("Mara", "Rook"))
    exchange(table, combat, [1], [20, 2])
    spectator = client_for(table.holder("Gran", "spectator"))
    live = ship_panel(spectator, table.campaign)
    assert "Raider → Kestrel: Minor damage" in text_of(live)
    assert not re.search(r"<button(?![^>]*disabled)", live.text)
    ship_combats.call_off(table.referee, combat)
    assert "It was called off." in text_of(ship_panel(spectator, table.campaign))
    past = text_of(spectator.get(combat.get_absolute_url(), follow=True))
    assert "What happened The referee calls it off." in past
    assert "no longer there" in text_of(ship_panel(spectator, table.campaign, combat="\0"))
