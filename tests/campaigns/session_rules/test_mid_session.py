"""Deaths, second characters and departures while a session is being played."""

import pytest
from django.urls import reverse

from campaigns.actions import adjustments, members
from campaigns.models import Change, Session
from campaigns.queries.sessions import seat_key

from ...helpers import OpenForm, fresh, text_of
from .helpers import correction


def activity(table):
    return text_of(table.client.get(reverse("activity", args=[table.campaign.uid])))


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize(("button", "fate"), [("fell", "dead"), ("second", "")])
def test_bringing_in_another_saves_nothing_until_asked(table, hesper, is_live, button, fate):
    if is_live:
        table.play(hesper, outcome="")
    seat, form, changes = seat_key(hesper.player), OpenForm(table), Change.objects.count()
    form.send({button: seat})
    assert "Nothing is saved yet." in form.text
    assert ("starts the session live" in form.text) != is_live
    assert Change.objects.count() == changes
    form.send({f"{seat}-name": "Wren"})
    played = Session.objects.get().attendance.values_list("character__name", "fate")
    assert dict(played) == {hesper.name: fate, "Wren": ""}


def test_a_death_tapped_by_mistake_is_taken_back(table, hesper):
    seat, form = seat_key(hesper.player), OpenForm(table)
    form.send(fell=seat)
    form.send(back_to=hesper.uid)
    form.send(outcome="failure")
    row = Session.objects.get().attendance.get()
    assert (row.character, row.fate) == (hesper, "")


def test_a_character_that_does_not_exist_yet_cannot_be_replaced(table, hesper):
    seat, form = seat_key(hesper.player), OpenForm(table)
    form.send({seat: "new", f"{seat}-name": "Wren"}, fell=seat)
    assert "new character doesn't exist until the session is saved" in form.text
    assert form.data[f"{seat}-name"] == ["Wren"]


def test_activity_names_a_death_and_its_correction(table, hesper, quill):
    session, seat = table.play(hesper, quill, outcome=""), seat_key(hesper.player)
    OpenForm(table).send({f"{seat}-fate": "dead"})
    assert f"Changed session 1 {hesper.name} died" in activity(table)
    OpenForm(table).send(outcome="failure")
    form = correction(table, session)
    form.send({f"{seat}-{hesper.uid}": ""})
    form.agree()
    assert f"Changed who played; {hesper.name} is not dead after all" in activity(table)
    assert activity(table).count(f"{hesper.name} died") == 1


@pytest.mark.parametrize("has_joined", [False, True])
def test_a_player_removed_in_mid_session_keeps_their_place(table, hesper, quill, has_joined):
    seat = hesper.player
    if has_joined:  # and so takes the character away, leaving a stand-in
        table.holder(seat.name)
    adjustments.adjust(table.referee, hesper, {"adventures": 2}, "Earlier play")
    session = table.play(hesper, quill, outcome="")
    opened_before = OpenForm(table)
    members.remove_player(table.referee, seat)

    form = OpenForm(table)
    assert "has left the campaign" in form.text
    assert "takes level" not in form.text
    form.send({seat_key(seat): "new"})
    assert "can't get a new character" in form.text

    opened_before.send(level_ups=f"{hesper.uid}:2", outcome="success")
    row = session.attendance.get(player=seat)
    assert (row.level, row.character.adventures, fresh(hesper).level) == (1, 3, 1)
    assert "nobody is waiting for this check" in opened_before.text
