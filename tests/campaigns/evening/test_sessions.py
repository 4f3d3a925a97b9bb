"""Starting, ending and undoing without leaving Tonight."""

import datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns import access
from campaigns.actions import edits, fights, hit_points, party, plans, session_states, writing
from campaigns.actions.attendance import Part
from campaigns.actions.undo import undo
from campaigns.models import Change, Session
from campaigns.models.kinds import Kind
from campaigns.models.log import Fate
from campaigns.queries.evening import evening_of
from campaigns.queries.sessions import seat_key
from campaigns.queries.undoing import next_to_redo, next_to_undo
from rules.engine.combat.acting import Order

from ...helpers import OpenForm, client_for, form_data, fresh, text_of


@pytest.fixture
def rook(table):
    return table.add("Mara", "Rook")


def tonight(table, **query):
    return reverse("tonight", args=[table.campaign.uid], query=query or None)


def ending_form(table, session):
    return form_data(table.client.get(tonight(table, ending=session.uid)), "notes")


def end(table, session, sent):
    address = reverse("session_end", args=[session.uid])
    return table.client.post(address, sent, headers={"Referer": tonight(table)})


def test_one_tap_starts_the_likely_party_and_lights_the_tab(table, rook):
    client, journal = table.client, reverse("journal", args=[table.campaign.uid])
    assert b"is-lit" not in client.get(journal).content
    sent = form_data(client.get(tonight(table)), "displaced")
    client.post(reverse("session_play", args=[table.campaign.uid]), sent)
    session = Session.objects.get(state="live")
    assert (session.attendance.get().character, session.referee.role) == (rook, "owner")
    assert b"is-lit" in client.get(journal).content


def test_a_player_sees_the_next_plan_and_no_form(table):
    facts = {"starts": timezone.now() + datetime.timedelta(days=3), "title": "The Hull"}
    plan = plans.plan_session(table.referee, table.campaign, facts)
    plans.answer(table.referee, plan, table.seat("Theo"), "yes")
    text = text_of(client_for(table.holder("Mara")).get(tonight(table, stage="tables")))
    assert "Next: The Hull" in text
    assert "Coming: Theo." in text
    assert "Start playing" not in text


def test_ending_keeps_what_the_party_column_did_meanwhile(table, rook):
    quill, ash = table.add("Theo", "Quill"), table.add("Bo", "Ash")
    session = table.play(rook, quill, outcome="")
    sent = ending_form(table, session) | {"outcome": "success", "title": "The Hull"}
    party.arrive(table.referee, session, Part(ash.player, ash))
    party.meet_fate(table.referee, session, rook, Fate.DEAD)
    party.leave(table.referee, session, quill, shares=False)
    assert end(table, session, sent).url == tonight(table)
    assert [fresh(c).adventures for c in (rook, quill, ash)] == [0, 0, 1]
    assert (fresh(rook).fate, session.attendance.get(character=quill).left_early) == ("dead", True)
    assert "Session 1 The Hull" in text_of(page := table.client.get(tonight(table)))
    assert "It ended in success" in text_of(page)


def test_a_refused_ending_keeps_the_notes_and_the_ticks(table, rook):
    session = table.play(rook, table.add("Theo", "Quill"), outcome="")
    typed = {"outcome": "success", "notes": "Mine", f"out-{rook.uid}": "on", "title": "x" * 999}
    page = end(table, session, ending_form(table, session) | typed)
    assert "characters fit here" in text_of(page)
    end(table, session, form_data(page, "notes") | {"outcome": "success", "title": ""})
    assert (fresh(session).notes, fresh(rook).adventures) == ("Mine", 0)


@pytest.mark.parametrize(("outcome", "state"), [("continues", "live"), ("failure", "ended")])
def test_a_fight_waits_only_for_an_adventure_that_continues(table, rook, outcome, state):
    session = table.play(rook, outcome="")
    fight = table.fight(rook, foes=["mooniac"])
    page = table.client.get(tonight(table, ending=session.uid))
    assert "“Ambush” is still under way" in text_of(page)
    assert page.context["open_stage"]() == "fight"
    end(table, session, {"outcome": outcome})
    assert fresh(fight).state == state
    undo(table.referee, Change.objects.get(kind=Kind.SESSION_CLOSE))
    assert (fresh(fight).is_live, fresh(session).is_live) == (True, True)


def test_a_night_that_is_only_logged_never_appears_on_tonight(table, rook):
    session = table.play(rook)
    session_states.reopen_session(table.referee, session)
    assert table.play(rook, session=session).ended is None


def test_undo_goes_back_tap_by_tap_and_redo_comes_forward(table, rook):
    table.play(rook, outcome="")
    for amount in (-1, -2):
        hit_points.change_hit_points(table.referee, rook, amount)
    viewer, client = access.campaign(table.referee, table.campaign.uid), table.client

    def tap(which):
        address = reverse("undo", args=[which(evening_of(viewer)).uid])
        page = client.post(address, {"stay": "yes"}, headers={"Referer": tonight(table)})
        assert page.url == tonight(table)
        return fresh(rook).wounds

    back, forward = next_to_undo, next_to_redo
    assert [tap(which) for which in (back, back, forward, forward, back)] == [1, 0, 1, 3, 1]
    first, second = Change.objects.filter(kind=Kind.CHARACTER_HP).order_by("id")
    assert (first.undone, second.undone) == (False, True)
    undo(table.referee, first)  # as from its own line in the feed
    assert (fresh(rook).wounds, back(evening_of(viewer)).kind) == (0, Kind.SESSION_SAVE)
    hit_points.change_hit_points(table.referee, rook, -1)
    assert forward(evening_of(viewer)) is None
    assert back(evening_of(access.campaign(table.holder("Mara"), table.campaign.uid))) is None


def test_a_session_started_by_mistake_is_cancelled_in_place_and_comes_back(table, rook):
    session = table.play(rook, outcome="")
    page = table.client.post(reverse("session_cancel", args=[session.uid]), {"stay": "yes"})
    assert (page.url, fresh(session).state) == (tonight(table), "cancelled")
    evening = evening_of(access.campaign(table.referee, table.campaign.uid))
    undo(table.referee, next_to_undo(evening))
    assert fresh(session).is_live


def test_the_line_up_takes_the_character_that_a_player_named_last(table, rook):
    ash, wren, mara = table.add("Mara", "Ash"), table.add("Mara", "Wren"), rook.player
    table.play(rook, outcome="failure")

    def name_next(character):
        with writing.in_campaign(table.referee, table.campaign) as (writer, _):
            edits.update(fresh(mara), {"plays_next": character})
            writer.record(Kind.PLAYER_NEXT, "Chose")

    def preselected():
        return OpenForm(table).data[seat_key(mara)]

    name_next(ash)
    assert preselected() == [ash.uid]
    facts = {"starts": timezone.now() + datetime.timedelta(hours=1)}
    plan = plans.plan_session(table.referee, table.campaign, facts)
    plans.answer(table.referee, plan, mara, "yes", wren)
    assert preselected() == [wren.uid]
    name_next(rook)
    assert preselected() == [rook.uid]
    table.play(wren, outcome="failure")
    assert fresh(mara).plays_next is None


def test_with_no_session_undo_still_takes_a_players_step_first(table, rook):
    fight = table.fight(rook, foes=["mooniac"])
    order = Order(fight.combatants.first().uid, "pass")
    step = fights.act(table.holder("Mara"), fight, order)
    evening = evening_of(access.campaign(table.referee, table.campaign.uid))
    assert next_to_undo(evening).step == step
