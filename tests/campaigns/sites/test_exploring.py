import pytest
from django.urls import reverse

from campaigns.actions import (
    clock,
    exploring,
    fights,
    monsters,
    site_fights,
    site_rooms,
    sites,
    undo,
)
from campaigns.models import Expedition
from campaigns.presenters.recaps import present_recap
from campaigns.queries.sessions import story
from rules.engine.refusal import Refusal

from ...helpers import fresh, scripted, text_of


def where(table):
    return Expedition.objects.get(campaign=table.campaign).room.number


def test_a_new_room_takes_a_turn_and_going_back_takes_none(table, aboard):
    assert fresh(aboard.session).minutes == 10
    aboard.go(2, 4)
    aboard.go(1)
    aboard.go(1)
    assert (fresh(aboard.session).minutes, where(table)) == (20, 1)
    feed = text_of(aboard.player.get(aboard.tonight))
    assert "Into the Galley" in feed
    assert feed.count("Back to the Airlock") == 1


def test_wanderers_are_checked_in_secret_every_second_turn_however_time_passes(table, aboard):
    def checks():
        return [roll.lines[-1]["consequence"] for roll in table.campaign.rolls.filter(secret=True)]

    exploring.search(table.referee, aboard.room(1), aboard.session, dice=scripted(2))
    clock.advance_clock(table.referee, aboard.session, 10, dice=scripted())
    assert checks() == [""]
    clock.advance_clock(table.referee, aboard.session, 10, dice=scripted(1, 1, 3))
    assert checks() == ["", "3 Sand Rats, sniffing."]
    page = table.client.get(aboard.tonight)
    assert "Something wanders by. 3 Sand Rats" in text_of(page)
    assert table.campaign.rolls.last().monsters == [{"name": "Sand Rat", "count": 3}]
    assert "sniffing" not in aboard.player.get(aboard.tonight).text


def test_nothing_wanders_once_the_party_has_left(table, aboard):
    exploring.leave(table.referee, table.campaign, aboard.session)
    clock.advance_clock(table.referee, aboard.session, 600, dice=scripted())
    aboard.go(1)
    clock.advance_clock(table.referee, aboard.session, 10, dice=scripted())
    assert not table.campaign.rolls.exists()


def test_the_house_rules_set_how_often_they_come(table, aboard):
    table.house_rules(wander_every=3, wander_on=2)
    aboard.go(2)
    aboard.go(3, 2, 2)
    assert table.campaign.rolls.get().lines[-1]["consequence"].startswith("A smell")


def test_a_tap_moves_only_where_the_party_could_walk(table, aboard):
    def within_reach():
        return [n for n in range(1, 6) if f'id="go-{n}"' in table.client.get(aboard.tonight).text]

    assert within_reach() == [2]
    aboard.go(2, 4)
    assert within_reach() == [1]
    exploring.open_door(table.referee, aboard.door(2), aboard.session)
    assert within_reach() == [1, 3]


def test_going_through_a_shut_door_opens_it_unless_there_is_a_way_round(table, aboard):
    for step in ((2, 4), (3,), (4, 4), (5,), (2,)):
        aboard.go(*step)
    assert (aboard.door(2).opened, aboard.door(5).opened) == (True, False)


def test_salvage_and_keys_are_given_once_and_can_be_taken_back(table, aboard):
    with pytest.raises(Refusal, match="hasn't been in room 2"):
        exploring.take_salvage(table.referee, aboard.room(2), aboard.session)
    aboard.go(2, 4)
    exploring.take_key(table.referee, aboard.door(2), aboard.session)
    exploring.take_salvage(table.referee, aboard.room(2), aboard.session)
    with pytest.raises(Refusal, match="given already"):
        exploring.take_salvage(table.referee, aboard.room(2), aboard.session)
    stash = list(table.campaign.stash.values_list("name", "quantity", "note"))
    assert stash == [("Brass tooth", 1, ""), ("Ladle", 2, "It hums.")]
    assert fresh(table.campaign).purse == 40
    undo.undo(table.referee, table.campaign.changes.last())
    assert (fresh(table.campaign).purse, table.campaign.stash.count()) == (0, 1)
    assert not aboard.room(2).taken


@pytest.mark.parametrize(
    ("fallen", "left", "is_cleared"), [(0, 2, False), (1, 1, False), (2, 2, True)]
)
def test_a_room_keeps_the_monsters_that_outlive_its_fight(table, aboard, fallen, left, is_cleared):
    fight = site_fights.fight_in(table.referee, aboard.room(2))
    assert site_fights.fight_in(table.referee, aboard.room(2)) == fight
    fights.begin(table.referee, fight, surprise="neither", first="party")
    foes = fight.combatants.filter(book_monster="mooniac")
    assert (len(foes), fight.combatants.filter(character=aboard.rook).count()) == (2, 1)
    foes.filter(pk__in=[foe.pk for foe in foes[:fallen]]).update(hp=0)
    fights.end(table.referee, fight)
    assert (aboard.room(2).monsters[0]["count"], aboard.room(2).cleared) == (left, is_cleared)


def test_the_next_party_finds_the_site_as_it_was_left_and_each_recap_tells_its_own(table, aboard):
    aboard.go(2, 4)
    exploring.take_salvage(table.referee, aboard.room(2), aboard.session)
    table.client.post(reverse("explore_note", args=[aboard.room(2).uid]), {"note": "Rook's hat"})
    table.play(aboard.rook, session=aboard.session, outcome="failure")
    second = table.play(table.add("Theo", "Vex"), outcome="")
    page = text_of(table.client.get(aboard.tonight))
    assert all(words in page for words in ("2 · Galley the party is here", "Rook's hat", "taken"))
    aboard.go(3, session=second)
    recaps = [
        present_recap(story(table.campaign).get(pk=s.pk)).text for s in (aboard.session, second)
    ]
    assert (
        "The party entered Warden Nine by the Airlock, and explored the Galley. "
        "The party gained Ladle × 2 and 40 credits." in recaps[0]
    )
    assert "In Warden Nine, the party explored the Vault" in recaps[1]


def test_two_tables_are_in_two_places(table, aboard):
    table.campaign.kind = "open"
    table.campaign.save()
    other = table.campaign.sessions.create(adventure=aboard.session.adventure, position=9, table=2)
    aboard.go(5, session=other)
    places = Expedition.objects.order_by("table").values_list("room__number", flat=True)
    assert list(places) == [1, 5]
    assert (fresh(aboard.session).minutes, fresh(other).minutes) == (10, 10)


def test_two_rooms_with_the_same_monsters_have_a_fight_each(table, aboard):
    site_rooms.edit_room(table.referee, aboard.room(3), {"monsters": aboard.room(2).monsters})
    first, second = (site_fights.fight_in(table.referee, aboard.room(number)) for number in (2, 3))
    assert first != second


def test_a_renamed_monster_is_still_in_its_room(table, aboard):
    grue = table.own_monster("Grue")
    group = {"slug": "", "name": "Grue", "count": 1}
    site_rooms.edit_room(table.referee, aboard.room(3), {"monsters": [group]})
    monsters.save_monster(table.referee, table.campaign, {"name": "Wumpus"}, own=grue)
    fight = site_fights.fight_in(table.referee, aboard.room(3))
    assert fight.combatants.filter(own_monster=grue).count() == 1


def test_new_occupants_leave_a_fight_under_way_alone(table, aboard):
    fight = site_fights.fight_in(table.referee, aboard.room(2))
    fights.begin(table.referee, fight, surprise="neither", first="party")
    sites.reroll_fact(table.referee, aboard.site, "occupants")
    assert (aboard.room(2).fight, aboard.room(2).monsters[0]["slug"]) == (fight, "mooniac")


def test_an_earlier_move_of_the_clock_can_be_undone_and_its_check_stands(table, aboard):
    clock.advance_clock(table.referee, aboard.session, 20, dice=scripted(4))
    earlier = table.campaign.changes.last()
    clock.advance_clock(table.referee, aboard.session, 20, dice=scripted(4))
    undo.undo(table.referee, earlier)
    clock.advance_clock(table.referee, aboard.session, 20, dice=scripted())
    assert (fresh(aboard.session).minutes, table.campaign.rolls.count()) == (50, 2)


def test_monsters_fought_again_that_evening_keep_their_wounds(table, aboard):
    first = site_fights.fight_in(table.referee, aboard.room(2), dice=scripted(5, 6))
    fights.begin(table.referee, first, surprise="neither", first="party")
    first.combatants.filter(max_hp=5, character=None).update(hp=0)
    first.combatants.filter(max_hp=6, character=None).update(hp=2)
    fights.end(table.referee, first)
    second = site_fights.fight_in(table.referee, aboard.room(2), dice=scripted(4))
    assert list(second.combatants.filter(character=None).values_list("hp", "max_hp")) == [(2, 6)]
