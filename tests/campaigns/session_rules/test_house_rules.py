"""A forgotten session takes the house rules that were in force on its date."""

import datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions.undo import undo
from campaigns.models import Change, Check, Session
from campaigns.queries.sessions import seat_key

from ...helpers import OpenForm, fresh
from .helpers import correction, days_ago, page


def change_rules(table, days, **rules):
    table.house_rules(**rules)
    latest = Change.objects.filter(pk=Change.objects.latest("id").pk)
    latest.update(created=timezone.now() - datetime.timedelta(days))


@pytest.fixture
def three_thresholds(table, hesper):
    """Have checks break at 20 until 20 days ago, at 15 until 10 days ago, and at 12 since."""
    table.play(hesper, outcome="failure", date=days_ago(30))
    change_rules(table, 20, sanity_threshold=15)
    change_rules(table, 10, sanity_threshold=12)
    table.play(hesper, outcome="failure", date=days_ago(5))


@pytest.mark.parametrize(("days", "threshold"), [(40, 20), (25, 20), (15, 15), (7, 12), (2, 12)])
def test_a_forgotten_session_has_the_house_rules_of_its_date(
    table, hesper, three_thresholds, days, threshold
):
    session = table.play(hesper, past=True, date=days_ago(days))
    assert session.rules.sanity_threshold == threshold


@pytest.mark.parametrize(("undos", "threshold"), [(1, 20), (2, 23), (3, 20)])
def test_a_change_of_rules_counts_only_while_it_stands(table, hesper, undos, threshold):
    table.play(hesper, outcome="failure", date=days_ago(30))
    table.house_rules(sanity_threshold=23)
    for _ in range(undos):
        undo(table.referee, Change.objects.latest("id"))
    assert table.play(hesper, past=True, date=days_ago(0)).rules.sanity_threshold == threshold


def test_rules_that_are_older_than_their_entry_here_reach_a_forgotten_session(table, hesper):
    table.house_rules(rest_die=6)
    table.play(hesper, outcome="failure", date=days_ago(30))
    assert table.play(hesper, past=True, date=days_ago(20)).rules.rest_die == 6


def test_a_forgotten_sessions_rules_are_shown_and_can_be_corrected(table, hesper, three_thresholds):
    form = OpenForm(table, reverse("session_forgotten", args=[table.campaign.uid]))
    form.send({seat_key(hesper.player): hesper.uid}, outcome="success", date=days_ago(15))
    assert "other house rules than today's. A sanity check breaks at: 15 (today, 12)." in form.text
    form.agree()
    assert "A sanity check breaks at: 15 (today, 12)." in form.text
    session = Session.objects.get(number=2)
    table.roll(session, hesper, 12, 2)  # 12 + level 1 + streak 2 reaches 15

    form = correction(table, session)
    form.send(sanity_threshold=1)
    assert "Use a whole number from 2 to 40." in form.text
    form.send(sanity_threshold=20)
    assert "Hesper's check in session 2 would now hold." in form.text
    form.agree()
    assert (fresh(session).rules.sanity_threshold, Check.objects.get().broke) == (20, True)
    assert "a break at 20, so this roll would hold" in form.text
    assert "Sanity threshold: 15 → 20" in page(table, "activity")


def test_the_api_adds_a_forgotten_session_only_when_asked(table, api, hesper, three_thresholds):
    log = f"/campaigns/{table.campaign.uid}/sessions"
    night = {"played": [{"character": hesper.uid}], "outcome": "failure", "date": days_ago(15)}
    placed = api("post", log, **night, forgotten=True)
    assert (placed["number"], placed["house_rules"]["sanity_threshold"]) == (2, 15)
    last = api("post", log, **night)
    assert (last["number"], last["house_rules"]["sanity_threshold"]) == (4, 12)
    corrected = api("patch", f"/sessions/{placed['id']}", house_rules={"rest_die": 6})
    assert corrected["house_rules"] == placed["house_rules"] | {"rest_die": 6}
    refused = api("patch", f"/sessions/{placed['id']}", house_rules={"rest_die": 0})
    assert "use a number from 1 to 100" in refused["error"]["message"]
