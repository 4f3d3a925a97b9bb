"""Two sessions on one date may be one evening, which counts once towards a rest."""

import pytest
from django.urls import reverse

from campaigns.actions import session_states, sessions
from campaigns.actions.undo import undo
from campaigns.models import Session
from campaigns.queries.sessions import seat_key

from ...helpers import OpenForm, confirm, fresh
from .helpers import days_ago


@pytest.fixture
def broke_today(table, hesper, quill):
    first = table.play(hesper, quill, date=days_ago(0))
    table.roll(first, hesper, 20, 2)
    return first


@pytest.mark.parametrize(("answer", "rest"), [("on", 2), ("no", 1)])
def test_a_second_session_on_one_date_asks(table, hesper, broke_today, answer, rest):
    form = OpenForm(table)
    assert "Is this the same evening as the session before?" in form.text
    form.send(outcome="failure", notes="Mine")
    assert "Session 1 has this date too." in form.text
    assert (Session.objects.count(), form.data["notes"]) == (1, ["Mine"])
    form.send(outcome="failure", same_evening=answer)
    assert (Session.objects.count(), fresh(hesper).rest) == (2, rest)


def test_a_session_on_another_date_is_not_asked_about(table, hesper):
    table.play(hesper, outcome="failure", date=days_ago(7))
    form = OpenForm(table)
    assert "Is this the same evening" not in form.text
    form.send(outcome="failure")
    assert Session.objects.count() == 2


def test_a_script_that_sends_the_form_is_not_asked_about_the_evening(table, quill, broke_today):
    sent = {seat_key(quill.player): quill.uid, "outcome": "failure", "date": days_ago(0)}
    table.client.post(reverse("session_new", args=[table.campaign.uid]), sent)
    assert Session.objects.count() == 2


def test_the_api_is_not_asked_about_the_evening(table, api, quill, broke_today):
    night = {"played": [{"character": quill.uid}], "outcome": "failure", "date": days_ago(0)}
    assert api("post", f"/campaigns/{table.campaign.uid}/sessions", **night)["number"] == 2


@pytest.fixture
def evening(table, hesper, quill):
    """Return an evening of three sessions, before which Hesper has three to sit out."""
    table.roll(table.play(hesper), hesper, 20, 3)
    return [table.play(quill, outcome="failure", same_evening=n > 0) for n in range(3)]


def marks(evening):
    return [fresh(session).same_evening for session in evening]


def test_deleting_the_first_of_an_evening_clears_the_next_mark(table, hesper, evening):
    confirm(table.client, reverse("session_cancel", args=[evening[0].uid]))
    assert (marks(evening[1:]), fresh(hesper).rest) == ([False, True], 2)
    confirm(table.client, reverse("session_restore", args=[evening[0].uid]))
    assert (marks(evening), fresh(hesper).rest) == ([False, True, True], 2)


def test_restoring_the_first_of_an_evening_marks_no_stranger(table, quill, evening):
    for session in evening:
        session_states.cancel_session(table.referee, session)
    weeks_later = table.play(quill, outcome="failure")
    session_states.restore_session(table.referee, evening[0])
    assert marks([weeks_later]) == [False]


def test_deleting_the_middle_of_an_evening_keeps_the_last_mark(table, hesper, evening):
    session_states.cancel_session(table.referee, evening[1])
    assert (marks(evening[2:]), fresh(hesper).rest) == ([True], 2)


def test_moving_the_first_of_an_evening_away_clears_the_next_mark(table, quill, evening):
    entry = table.entry(quill, outcome="failure", number=2, place=1)
    sessions.correct_session(table.referee, evening[0], entry)
    assert marks(evening[1:]) == [False, True]


def test_undoing_the_first_of_an_evening_clears_the_next_mark(table, evening):
    undo(table.referee, evening[0].changes.get())
    assert marks(evening[1:]) == [False, True]
