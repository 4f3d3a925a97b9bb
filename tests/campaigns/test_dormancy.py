"""A player who misses four evenings in a row goes dormant."""

import datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import adjustments, plans, session_states

from ..helpers import client_for, text_of
from .test_api import Api


@pytest.fixture
def rook(table):
    """Return mara's character, who comes every time."""
    return table.add("Mara", "Rook")


@pytest.fixture
def quill(table, rook):
    """Return theo's character, who came to the first session."""
    quill = table.add("Theo", "Quill")
    table.play(rook, quill, outcome="failure")
    return quill


def play_on(table, character, evenings):
    return [table.play(character, outcome="failure") for _ in range(evenings)]


def board(table, client=None, **query):
    return (client or table.client).get(table.campaign.get_absolute_url(), query)


def dormant(table):
    return [group.stable.name for group in board(table, show="dormant").context["groups"]]


def test_the_fourth_missed_evening_makes_a_player_dormant(table, rook, quill):
    play_on(table, rook, 3)
    assert dormant(table) == []
    play_on(table, rook, 1)
    assert dormant(table) == ["Theo"]
    assert "Quill" not in text_of(board(table))
    assert "Last came to session 1" in text_of(board(table, show="dormant"))


def test_a_second_game_on_one_evening_is_not_another_missed(table, rook, quill):
    play_on(table, rook, 3)
    table.play(rook, outcome="failure", same_evening=True)
    assert dormant(table) == []


def test_a_dormant_player_needs_no_character_until_they_return(table, rook, quill):
    table.house_rules(rest_counts="sessions-attended")
    adjustments.adjust(table.referee, quill, {"rest": 9}, "A long trip")
    play_on(table, rook, 3)
    assert "Theo has nobody to play" in text_of(board(table))
    play_on(table, rook, 1)
    assert "nobody to play" not in text_of(board(table))
    assert "Nobody sits out session 6" in text_of(board(table))
    assert "needs a character" not in text_of(board(table, show="dormant"))
    table.play(table.add("Theo", "Spare"), outcome="")
    assert dormant(table) == []
    assert "Sitting out session 6: Quill" in text_of(board(table))


@pytest.mark.parametrize(
    ("reply", "days_ahead", "wakes"),
    [("yes", 7, True), ("maybe", 7, True), ("no", 7, False), ("yes", -7, False)],
)
def test_saying_that_they_are_coming_wakes_them(table, rook, quill, reply, days_ahead, wakes):
    play_on(table, rook, 4)
    starts = timezone.now() + datetime.timedelta(days=days_ahead)
    plan = plans.plan_session(table.referee, table.campaign, {"starts": starts})
    plans.answer(table.referee, plan, table.seat("Theo"), reply, None)
    assert dormant(table) == ([] if wakes else ["Theo"])


def test_evenings_that_served_a_rest_are_not_missed(table, rook, quill):
    adjustments.adjust(table.referee, quill, {"rest": 4}, "Saw too much")
    play_on(table, rook, 4 + 3)
    assert dormant(table) == []
    play_on(table, rook, 1)
    assert dormant(table) == ["Theo"]


def test_deleting_a_missed_session_wakes_them(table, rook, quill):
    session_states.cancel_session(table.referee, play_on(table, rook, 4)[1])
    assert dormant(table) == []


def test_a_newcomer_misses_only_the_evenings_since_joining(table, rook):
    play_on(table, rook, 4)
    table.seat("Idris")
    play_on(table, rook, 3)
    assert "Idris needs a character" in text_of(board(table))
    play_on(table, rook, 1)
    assert dormant(table) == ["Idris"]
    assert "Hasn't come yet" in text_of(board(table, show="dormant"))


def test_a_dormant_player_still_finds_their_own_characters_first(table, rook, quill):
    play_on(table, rook, 4)
    groups = board(table, client_for(table.holder("Theo"))).context["groups"]
    assert [group.stable.name for group in groups] == ["Theo", "Mara"]


def test_the_discord_text_leaves_dormant_players_out(table, rook, quill):
    play_on(table, rook, 4)
    text = table.client.get(reverse("discord", args=[table.campaign.uid])).context["text"]
    assert ("Mara" in text, "Theo" in text) == (True, False)


def test_the_api_names_dormant_players_and_still_lists_their_characters(table, rook, quill):
    table.house_rules(rest_counts="sessions-attended")
    adjustments.adjust(table.referee, quill, {"rest": 9}, "A long trip")
    play_on(table, rook, 4)
    roster = Api(table.referee)("GET", f"/campaigns/{table.campaign.uid}/roster").json()
    assert (roster["dormant"], roster["nobody_to_play"]) == (["Theo"], [])
    assert roster["sitting_out"] == ["Quill"]
