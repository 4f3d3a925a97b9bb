"""A fate belongs to a character, and to the session in which it befell them."""

import pytest
from django.urls import reverse

from campaigns.actions import adjustments, session_states
from campaigns.actions.undo import undo
from campaigns.models import Adjustment, Change, Session
from campaigns.queries.characters import party
from campaigns.queries.sessions import seat_key

from ...helpers import OpenForm, fresh, import_file
from .helpers import correction, credit, page, played


@pytest.fixture
def fell_tonight(table, hesper):
    session = table.play(hesper, outcome="")
    adjustments.set_fate(table.referee, hesper, "dead")
    return session


def test_tapping_a_new_character_leaves_the_dead_one_dead(table, hesper, fell_tonight):
    wren = table.add("Bo", "Wren")
    OpenForm(table).send({seat_key(wren.player): wren.uid}, outcome="success")
    assert played(fell_tonight) == [("Hesper", "dead"), ("Wren", "")]
    assert (fresh(hesper).fate, fresh(wren).fate, credit(hesper, wren)) == ("dead", "", [0, 1])


def test_a_row_sent_with_the_fate_of_its_last_pick_does_not_kill_the_next(
    table, hesper, fell_tonight
):
    wren, seat, form = table.add("Bo", "Wren"), seat_key(hesper.player), OpenForm(table)
    del form.data[f"{seat}-{hesper.uid}"], form.data[f"{seat}-drawn"]
    form.send({seat: wren.uid, f"{seat}-fate": "dead"}, outcome="success")
    assert played(fell_tonight) == [("Hesper", "dead"), ("Wren", "")]


def test_a_death_marked_while_the_form_is_open_is_shown_and_kept(table, hesper):
    wren, session = table.add("Bo", "Wren"), table.play(hesper, outcome="")
    form = OpenForm(table)
    adjustments.set_fate(table.referee, hesper, "dead")
    form.send({seat_key(wren.player): wren.uid}, outcome="success")
    assert "someone else made this “Hesper (dead)”" in form.text
    form.send(outcome="success")
    assert played(session) == [("Hesper", "dead"), ("Wren", "")]


def test_with_no_script_a_fate_and_a_new_pick_sent_together_are_queried(table, hesper):
    wren, seat, form = table.add("Bo", "Wren"), seat_key(hesper.player), OpenForm(table)
    form.send({seat: wren.uid, f"{seat}-fate": "dead"}, outcome="success")
    assert "that fate is now set for Hesper" in form.text
    form.send(outcome="success")
    assert played(Session.objects.get()) == [("Hesper", "dead"), ("Wren", "")]


def test_the_referee_can_say_that_the_fallen_did_not_play(table, hesper, fell_tonight):
    wren, seat = table.add("Bo", "Wren"), seat_key(hesper.player)
    OpenForm(table).send({seat: wren.uid, f"{seat}-{hesper.uid}": "removed"}, outcome="success")
    assert (played(fell_tonight), fresh(hesper).fate) == ([("Wren", "")], "")


@pytest.mark.parametrize("names_the_dead", [False, True])
def test_the_api_keeps_a_death_in_a_running_session(
    table, api, hesper, fell_tonight, names_the_dead
):
    wren = table.add("Bo", "Wren")
    cast = [{"character": c.uid} for c in ([hesper, wren] if names_the_dead else [wren])]
    api("patch", f"/sessions/{fell_tonight.uid}", played=cast, outcome="success")
    assert played(fell_tonight) == [("Hesper", "dead"), ("Wren", "")]


def test_the_forecast_and_the_fallen_count_a_death_in_the_running_session(
    table, hesper, fell_tonight
):
    assert "Bo has nobody to play." in page(table, "forecast")
    assert "Dead since session 1" in page(table, "hall")
    assert hesper not in party(table.campaign)


# A death marked on the sheet.


@pytest.fixture
def marked_dead(table, hesper, quill):
    """Log session 1 and return it. Then mark Hesper as dead, in a session 2 that isn't logged."""
    first = table.play(hesper, quill, outcome="failure")
    table.add("Bo", "Spare")
    adjustments.set_fate(table.referee, hesper, "dead")
    return first


def test_the_next_session_offers_a_death_marked_on_the_sheet(table, hesper, marked_dead):
    form = OpenForm(table)
    assert "Hesper has been marked as dead. Was that in this session?" in form.text
    form.send(outcome="success")
    assert played(Session.objects.get(number=2)) == [("Hesper", "dead"), ("Quill", "")]
    assert (fresh(hesper).fate, Adjustment.objects.count()) == ("dead", 0)
    assert "Dead since session 2" in page(table, "hall")
    undo(table.referee, Change.objects.latest("id"))
    assert (fresh(hesper).fate, Adjustment.objects.get().after) == ("dead", marked_dead)


def test_a_death_between_sessions_can_stay_there_and_is_not_offered_again(
    table, hesper, marked_dead
):
    OpenForm(table).send({f"{seat_key(hesper.player)}-{hesper.uid}": "removed"}, outcome="failure")
    assert played(Session.objects.get(number=2)) == [("Quill", "")]
    assert fresh(hesper).fate == "dead"
    assert "marked as dead" not in OpenForm(table).text


def test_cancelling_the_session_that_offered_a_death_keeps_the_death(table, hesper, marked_dead):
    OpenForm(table).send()
    session_states.cancel_session(table.referee, Session.objects.get(state="live"))
    assert fresh(hesper).fate == "dead"


def test_correcting_a_death_into_its_session_kills_once(table, hesper, quill, marked_dead):
    second, seat = table.play(quill, outcome="failure"), seat_key(hesper.player)
    form = correction(table, second)
    form.send({seat: hesper.uid, f"{seat}-fate": "dead"})
    assert "while dead" not in form.text
    assert (Adjustment.objects.count(), second.attendance.get(fate="dead").irregular) == (0, "")


def test_a_death_marked_while_the_next_form_is_open_is_offered_too(table, hesper):
    form = OpenForm(table)
    adjustments.set_fate(table.referee, hesper, "dead")
    form.send(outcome="failure")
    assert "Hesper was marked as dead just now." in form.text
    form.send(outcome="failure")
    assert played(Session.objects.get()) == [("Hesper", "dead")]


def test_a_forgotten_session_offers_a_death_marked_on_the_sheet(table, hesper, marked_dead):
    form = OpenForm(table, reverse("session_forgotten", args=[table.campaign.uid]))
    assert "Hesper has been marked as dead. Was that in this session?" in form.text
    form.send({f"{seat_key(hesper.player)}-{hesper.uid}": "dead"}, outcome="failure", place=2)
    form.agree()
    assert played(Session.objects.get(number=2)) == [("Hesper", "dead")]
    assert Adjustment.objects.count() == 0


def test_a_retirement_is_offered_but_not_assumed(table, hesper, quill):
    adjustments.set_fate(table.referee, hesper, "retired")
    form = OpenForm(table)
    assert "Hesper has been marked as retired" in form.text
    form.send(outcome="failure")
    assert played(Session.objects.get()) == [("Quill", "")]


def test_the_dead_of_an_imported_roster_are_not_offered(table):
    url = reverse("campaign_import", args=[table.campaign.uid])
    import_file(table.client, "Player,Character,Status\nBo,Hesper,dead\nBo,Wren,ready", url)
    assert "marked as dead" not in OpenForm(table).text
