"""Rolling parts of a site again, and what is said of one that has been changed."""

from dataclasses import replace

import pytest

from rules.engine.house_rules import DEFAULT_RULES
from rules.engine.rulebook import BOOK
from rules.engine.sites import wandering
from rules.engine.sites.colossus import roll_colossus
from rules.engine.sites.doubts import doubts
from rules.engine.sites.lore import our_lore
from rules.engine.sites.rerolls import Reroller

from ...helpers import scripted
from ...sites import small_site
from .test_promises import TOGETHER, seeded


@pytest.fixture(scope="module")
def site():
    return roll_colossus(seeded(3))


def again(site):
    return Reroller(site, seeded(0), BOOK)


def traces_in(site, rooms):
    [calamity] = [each for each in our_lore().calamities if each.text == site.went_wrong]
    return [room.number for room in rooms if any(trace in room.text for trace in calamity.traces)]


def test_a_new_calamity_shows_in_the_rooms_that_nobody_has_seen(site):
    new = again(site).fact("went_wrong", seen={1}, cleared=())
    showed = traces_in(site, site.rooms)
    assert showed[0] == 1
    assert traces_in(site, new.rooms) == [1]
    assert traces_in(new, new.rooms) == showed[1:]


def test_a_new_reason_to_go_puts_its_prize_in_the_heart(site):
    new = again(site).fact("reason", (), ())
    [errand] = [each for each in our_lore().errands if each.text == new.reason != site.reason]
    assert new.by_number[new.heart].salvage[0].name == errand.prize


def test_new_occupants_take_every_lair_but_the_cleared(site):
    first, *lairs = [room.number for room in site.rooms if room.monsters]
    new = again(site).fact("occupants", (), cleared={first})
    assert new.factions != site.factions
    assert new.by_number[first].monsters == site.by_number[first].monsters
    old, now = ({g.slug for n in lairs for g in s.by_number[n].monsters} for s in (site, new))
    assert not old & now
    assert any(now <= kin for kin in TOGETHER)


@pytest.mark.parametrize("part", ["text", "hazard", "wonder"])
def test_rolling_one_part_of_a_room_leaves_all_else(site, part):
    old, new = site.by_number[2], again(site).room(2, part)
    assert getattr(new.by_number[2], part) not in (getattr(old, part), "")
    restored = replace(new.by_number[2], name=old.name, **{part: getattr(old, part)})
    assert replace(new, rooms=(new.rooms[0], restored, *new.rooms[2:])) == site


def test_a_changed_site_is_told_what_no_longer_holds():
    site = small_site()
    assert list(doubts(site)) == []
    doors = (site.doors[0], replace(site.doors[1], key_room=3))
    rooms = (*site.rooms[:4], replace(site.rooms[4], x=50, y=20))
    assert list(doubts(replace(site, doors=doors, rooms=rooms))) == [
        "No doors lead from the entrance to rooms 4 and 5.",
        "The key to door 2–3 lies behind that door.",
        "Rooms overlap: 1 with 5.",
    ]


def test_wanderers_are_checked_every_second_turn():
    assert [wandering.checks_due(m, DEFAULT_RULES) for m in (10, 20, 70)] == [
        (0, 0),
        (1, 20),
        (3, 60),
    ]
    assert wandering.checks_due(70, replace(DEFAULT_RULES, wander_every=3)) == (2, 60)


def test_a_long_wait_ends_at_the_first_wanderers():
    table = ["1d4 Sand Rats, sniffing.", "A smell."]
    check, comes = wandering.check(table, 5, DEFAULT_RULES, scripted(2, 1, 1, 3))
    assert (check.faces, comes.consequence) == ((2, 1), "3 Sand Rats, sniffing.")
    assert len(wandering.check(table, 2, DEFAULT_RULES, scripted(2, 6))) == 1
    assert len(wandering.check(table, 2, replace(DEFAULT_RULES, wander_on=2), scripted(2, 2))) == 2


def test_a_heart_in_the_referees_own_words_keeps_them_and_its_prize(site):
    own = replace(site, guarded="A teapot.", reason="Tea.")
    old, new = (each.by_number[site.heart] for each in (own, again(own).room(site.heart)))
    assert (new.name, new.text, new.salvage[0]) == (old.name, old.text, old.salvage[0])
    assert new.salvage[1] != old.salvage[1]
