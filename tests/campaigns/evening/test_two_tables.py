"""An open table runs sessions side by side, and they count as one evening."""

import datetime
from types import SimpleNamespace

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns import access
from campaigns.actions import accounts, party, plans, purse, session_states, sessions
from campaigns.actions.ending import end_as_it_stands
from campaigns.actions.undo import undo
from campaigns.models import Character, Session
from campaigns.models.base import MAX_TABLES
from campaigns.models.characters import MAX_CREDITS
from campaigns.models.kinds import Kind
from campaigns.models.log import Fate
from campaigns.queries.evening import evening_of
from campaigns.queries.roster import calendar
from campaigns.queries.sessions import live_session, seat_key
from rules.engine.house_rules import SESSIONS_ATTENDED
from rules.engine.refusal import Refusal

from ...helpers import Table, client_for, form_data, fresh, text_of


@pytest.fixture
def club(db):
    """Return an open table with two referees.

    Theo's Quill broke after session 1, with a rest roll of 3. Ines is a second referee.
    """
    table = Table(kind="open")
    table.house_rules(rest_counts="every-session")
    rook, quill = table.add("Mara", "Rook"), table.add("Theo", "Quill")
    table.roll(table.play(quill), quill, 20, 3)
    ash, ines = table.add("Theo", "Ash"), table.holder("Ines", "referee")

    def start(*cast, by=table.referee, session=None, **details):
        entry = table.entry(*cast, outcome="", another_table=True, **details)
        return sessions.start_session(by, table.campaign, entry, session=session)

    def end(session, outcome="failure"):
        return end_as_it_stands(table.referee, session, outcome)

    def undo_last(session, kind):
        undo(table.referee, session.changes.filter(kind=kind).last())

    return SimpleNamespace(**locals(), referee=table.referee, campaign=table.campaign)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_tables_take_one_off_a_rest_whichever_ends_first(club, order):
    both = club.start(club.rook), club.start(club.ash, by=club.ines)
    assert [(s.number, s.table, s.purse, s.referee.name) for s in both][1] == (3, 2, 0, "Ines")
    assert live_session(club.campaign) == both[0]
    for place in order:
        # Quill sits out this evening, and then sessions 4 and 5.
        assert calendar(club.campaign).back_for(fresh(club.quill)) == 6
        club.end(both[place])
    assert calendar(club.campaign).back_for(fresh(club.quill)) == 6
    assert [fresh(session).number for session in both] == [2, 3]
    assert [fresh(c).streak for c in (club.rook, club.ash)] == [1, 1]
    assert fresh(club.quill).rest == 2


def test_a_break_at_the_table_that_ends_first_is_served_in_full(club):
    first, second = club.start(club.rook), club.start(club.ash)
    club.table.roll(club.end(second, "success"), club.ash, 20, 1)
    assert calendar(club.campaign).back_for(fresh(club.ash)) == 5
    page = club.table.client.get(club.campaign.get_absolute_url())
    assert "Session 2 is under way" in text_of(page)
    club.end(first)
    assert fresh(club.ash).rest == 1


def test_where_only_attended_games_count_each_table_counts_for_its_own(club):
    club.table.house_rules(rest_counts=SESSIONS_ATTENDED)
    for session in club.start(club.rook), club.start(club.ash):
        club.end(session)
    assert fresh(club.quill).rest == 2


@pytest.mark.parametrize("is_planned", [False, True])
@pytest.mark.parametrize("how", ["cancel", "undo"])
def test_the_second_table_counts_the_evening_once_the_first_is_gone(club, how, is_planned):
    facts = {"starts": timezone.now() + datetime.timedelta(hours=1)}
    plan = plans.plan_session(club.referee, club.campaign, facts) if is_planned else None
    first, second = club.start(club.rook, session=plan), club.start(club.ash)
    if how == "cancel":
        session_states.cancel_session(club.referee, first)
    else:
        club.undo_last(first, Kind.SESSION_SAVE)
    assert (club.end(second).number, fresh(club.quill).rest) == (2, 2)


@pytest.mark.parametrize("has_second_ended", [False, True])
def test_a_cancelled_table_is_restored_to_the_same_evening(club, has_second_ended):
    first, second = club.start(club.rook), club.start(club.ash)
    session_states.cancel_session(club.referee, first)
    if has_second_ended:
        club.end(second)
    session_states.restore_session(club.referee, first, another_table=True)
    for session in Session.objects.filter(state="live"):
        club.end(session)
    assert (fresh(second).number, fresh(first).number, fresh(club.quill).rest) == (2, 3, 2)


def test_the_first_table_s_end_can_be_undone_or_reopened_after_the_second_s(club):
    first, second = club.start(club.rook), club.start(club.ash)
    club.end(first)
    club.end(second)
    club.undo_last(first, Kind.SESSION_CLOSE)
    assert (fresh(first).is_live, fresh(first).ended, fresh(club.quill).rest) == (True, None, 3)
    club.end(first)
    for session in second, first:
        session_states.reopen_session(club.referee, session, another_table=True)
    assert [(fresh(s).table, fresh(s).ended) for s in (first, second)] == [(1, None), (2, None)]
    assert club.end(second).ended
    assert club.end(first).ended
    assert fresh(club.quill).rest == 2


def test_an_end_is_not_undone_once_a_later_session_has_begun(club):
    first, second = club.start(club.rook), club.start(club.ash)
    club.end(first)
    club.end(second)
    club.start(club.rook)
    with pytest.raises(Refusal, match="trample a later change"):
        club.undo_last(second, Kind.SESSION_CLOSE)


def test_a_forgotten_session_goes_before_the_evening(club):
    first, second = club.start(club.rook), club.start(club.ash)
    club.end(second)
    old = club.table.play(club.rook, outcome="failure", past=True, date=timezone.localdate())
    assert [fresh(session).number for session in (old, first, second)] == [2, 3, 4]


def test_a_second_table_s_purse_is_poured_back_and_undone_by_deltas(club):
    first, second = club.start(club.rook), club.start(club.ash)
    for session, amount in (first, 100), (second, 30), (second, 5):
        purse.change_purse(club.referee, club.campaign, amount, session=session)
    undo(club.referee, second.events.filter(kind=Kind.PARTY_PURSE).first())

    def held():
        return fresh(club.campaign).purse, fresh(second).purse

    assert held() == (100, 5)
    club.end(second)
    assert held() == (105, None)
    club.undo_last(second, Kind.SESSION_CLOSE)
    assert held() == (100, 5)
    session_states.cancel_session(club.referee, second)
    assert held() == (105, None)


def test_nobody_is_at_two_tables(club):
    first = club.start(club.ash, club.rook)
    third = club.table.add("Theo", "Third")
    with pytest.raises(Refusal, match="Theo is playing in session 2"):
        club.start(third)
    party.meet_fate(club.referee, first, club.rook, Fate.DEAD)
    with pytest.raises(Refusal, match="Rook is dead"):
        club.start(club.rook)
    party.leave(club.referee, first, club.ash)
    club.start(third)
    with pytest.raises(Refusal, match="only one table"):
        undo(club.referee, first.events.filter(kind=Kind.PARTY_CHANGE).last())


def test_an_adventure_is_at_one_table_and_its_fight_waits_for_it(club):
    first, second = club.start(club.rook), club.start(club.ash)
    fight = club.table.fight(club.ash, foes=["mooniac"])
    type(fight).objects.update(table=2)
    club.end(first)
    thread = club.end(second, "continues").adventure.uid
    assert club.start(club.ash, adventure=thread).table == 2
    with pytest.raises(Refusal, match="being played in session 4"):
        club.start(club.rook, adventure=thread)


def test_a_second_session_must_be_asked_for_and_allowed(club, table):
    club.start(club.rook)
    token = accounts.make_token(club.referee, "Bot", read_only=False)

    def post(**more):
        return club.table.client.post(
            f"/api/v1/campaigns/{club.campaign.uid}/sessions",
            {"played": [{"character": club.ash.uid}]} | more,
            content_type="application/json",
            headers={"Authorization": f"Bearer {token}"},
        )

    assert "Session 2 is already running" in text_of(post())
    assert post(another_table=True).json()["table"] == 2
    for number in range(MAX_TABLES - 2):
        club.start(club.table.add(f"Guest {number}", "Walker"))
    with pytest.raises(Refusal, match=f"At most {MAX_TABLES}"):
        club.start(club.table.add("Late", "Walker"))
    table.play(table.add("Mara", "Rook"), outcome="")
    with pytest.raises(Refusal, match="only a campaign that is an open table"):
        table.play(table.add("Theo", "Ash"), outcome="", another_table=True)


def test_a_second_referee_starts_a_table_and_each_viewer_gets_their_own(club):
    first, uid = club.start(club.rook), club.campaign.uid
    client, tonight = client_for(club.ines), reverse("tonight", args=[uid])
    assert "is running this table. Start another table" in text_of(client.get(tonight))
    sent = form_data(client.get(tonight, {"start": "table"}), "another_table")
    assert sent[seat_key(club.rook.player)] == [""]
    sent[seat_key(club.ash.player)] = club.ash.uid
    landed = client.post(reverse("session_play", args=[uid]), sent)
    second = Session.objects.get(table=2)
    assert landed.url == f"{tonight}?session={second.uid}"
    assert "Sessions 2 and 3 are under way" in text_of(client.get(club.campaign.get_absolute_url()))
    people = club.referee, club.ines, club.table.holder("Mara"), club.table.holder("Theo")
    viewers = [access.campaign(person, uid) for person in (*people, club.table.holder("Sam"))]
    for _ in range(2):
        assert [evening_of(v).session for v in viewers] == [first, second, first, second, first]
        ash = Character.objects.get(name="Ash")
        assert evening_of(viewers[0], character=ash).session == second
        if fresh(second).is_live:
            club.end(second)


def test_a_table_that_has_ended_does_not_split_the_other_s_pay_unasked(club):
    first, second = club.start(club.rook), club.start(club.ash, by=club.ines)
    purse.change_purse(club.referee, club.campaign, 500, session=first)
    purse.change_purse(club.ines, club.campaign, 30, session=second)
    club.end(second)
    with pytest.raises(Refusal, match="Session 2 is still playing"):
        purse.split_purse(club.ines, club.campaign, [club.ash], session=second)
    purse.split_purse(club.ines, club.campaign, [club.ash], 30, session=second)
    assert (fresh(club.ash).credits, fresh(club.campaign).purse) == (30, 500)


def test_two_purses_are_not_poured_past_the_limit(club):
    first, second = club.start(club.rook), club.start(club.ash)
    purse.change_purse(club.referee, club.campaign, MAX_CREDITS, session=first)
    purse.change_purse(club.referee, club.campaign, 1, session=second)
    with pytest.raises(Refusal, match="Split some of them first"):
        club.end(second)


def test_a_form_from_a_table_that_has_gone_does_not_act_on_the_other(club):
    club.start(club.rook)
    second = club.start(club.ash, by=club.ines)
    session_states.cancel_session(club.ines, second)
    for route, sent in (("tonight_pay", {"amount": "240"}), ("rolls", {"text": "A note"})):
        url = reverse(route, args=[club.campaign.uid])
        answer = client_for(club.ines).post(url, sent | {"session": second.uid})
        assert "nothing was done" in text_of(answer)
    assert (fresh(club.campaign).purse, club.campaign.notes.count()) == (0, 0)


def test_a_character_that_has_left_one_table_does_not_start_another(club):
    party.leave(club.referee, club.start(club.rook, club.ash), club.ash)
    with pytest.raises(Refusal, match="Ash is already in session 2"):
        club.start(club.ash, by=club.ines)


def test_one_who_sat_out_the_second_game_of_an_evening_is_not_sent_back_to_the_first(club):
    club.end(club.start(club.rook, club.ash))
    second = club.end(club.start(club.ash))
    viewer = access.campaign(club.table.holder("Mara"), club.campaign.uid)
    assert evening_of(viewer).session == second
