from functools import partial

import pytest

from campaigns.actions import adjustments, checks, hit_points, inventory, levels, rolls, sessions
from campaigns.models import Change, Roll, Session
from rules.engine.attempts import Situation
from rules.engine.refusal import Refusal

from ..helpers import at_once, fresh

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("keys", [("same", "same"), ("one phone", "another")])
@pytest.mark.parametrize("live", [False, True])
def test_ending_a_session_twice_has_one_effect(table, keys, live):
    rook, pike = table.add("Mara", "Rook"), table.add("Mara", "Pike")
    table.roll(table.play(rook), rook, 20, 3)
    session = table.play(pike, outcome="") if live else None
    entry = table.entry(pike, number=2)
    end = partial(sessions.save_session, table.referee, table.campaign, entry, session=session)
    results = at_once(*(partial(end, key=key) for key in keys))
    assert {type(result) for result in results} == (
        {Session} if keys[0] == keys[1] else {Session, Refusal}
    )
    assert (Session.objects.count(), fresh(rook).rest, fresh(pike).adventures) == (2, 2, 1)


def test_two_phones_roll_a_check_once(table):
    session = table.play(table.add("Mara", "Rook"))
    people = (table.referee, table.holder("Mara"))
    results = at_once(*(partial(checks.roll_checks, person, session) for person in people))
    assert sorted(map(len, results)) == [0, 1]
    assert Change.objects.filter(kind="check.roll").count() == 1


def test_levelling_up_twice_gives_one_level(table):
    rook = table.add("Mara", "Rook")
    adjustments.adjust(table.referee, rook, {"adventures": 5}, "Earlier play")
    assert at_once(*[partial(levels.take_level, table.referee, rook, 2)] * 2) == [rook, rook]
    assert fresh(rook).level == 2


def test_every_tap_on_hit_points_counts(table):
    rook = table.add("Mara", "Rook")
    at_once(*[partial(hit_points.change_hit_points, table.referee, rook, -1)] * 6)
    assert fresh(rook).hp == 1


def test_fifty_changes_to_credits_all_count(table):
    rook = table.add("Mara", "Rook")
    people = (table.referee, table.holder("Mara"))
    jobs = [partial(inventory.change_credits, people[n % 2], rook, n) for n in range(1, 51)]
    assert at_once(*jobs) == [None] * 50
    assert fresh(rook).credits == 1275


def test_a_roll_sent_twice_is_rolled_once(table):
    rook = table.add("Mara", "Rook")
    roll = partial(rolls.roll_attempt, table.referee, rook, "space", Situation(), key="once")
    assert at_once(roll, roll) == [Roll.objects.get()] * 2


def test_the_last_item_in_the_stash_goes_to_one_taker(table):
    takers = [table.add("Mara", "Rook"), table.add("Theo", "Quill")]
    inventory.add_item(table.referee, table.campaign, {"name": "Relic"})
    relic = table.campaign.stash.get()
    at_once(*(partial(inventory.give, table.referee, relic, taker, 1) for taker in takers))
    assert sorted(taker.items.filter(name="Relic").count() for taker in takers) == [0, 1]
