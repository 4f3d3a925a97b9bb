"""A plan that comes round every week, or every two."""

import datetime
import json
from zoneinfo import ZoneInfo

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar

from campaigns import access
from campaigns.actions import plans, session_states
from campaigns.actions.undo import undo
from campaigns.exchange import campaign_file
from campaigns.models import Change, Session
from campaigns.models.plans import Series
from campaigns.queries.plans import planned, seating
from rules.engine.refusal import Refusal

from ..helpers import form_data, fresh, import_file, text_of

BERLIN = ZoneInfo("Europe/Berlin")
YEAR = timezone.now().year + 1


@pytest.fixture
def referee(table):
    client = table.client
    client.cookies["tz"] = BERLIN.key
    return client


@pytest.fixture
def first(table, referee):
    """Return the first of a weekly series from 15 March.

    Berlin's clocks go forward between the 25th and the 31st.
    """
    sent = {"starts": f"{YEAR}-03-15T19:30", "repeat": 1, "seat_cap": 5, "title": "Open table"}
    referee.post(reverse("plan_new", args=[table.campaign.uid]), sent)
    return planned(table.campaign).first()


def dates(campaign):
    return [f"{plan.starts.astimezone(BERLIN):%d %b %H:%M}" for plan in planned(campaign)]


def change(referee, plan, **values):
    url = reverse("plan_edit", args=[plan.uid])
    assert referee.post(url, form_data(referee.get(url), "starts") | values).status_code == 302


def undo_last(table):
    undo(table.referee, Change.objects.latest("id"))


def test_the_local_hour_holds_when_the_clocks_change(table, first):
    assert dates(table.campaign) == ["15 Mar 19:30", "22 Mar 19:30", "29 Mar 19:30", "05 Apr 19:30"]
    last = planned(table.campaign).last()
    assert (first.starts.hour, last.starts.hour) == (18, 17)
    assert (last.title, last.seat_cap) == ("Open table", 5)


def test_an_hour_that_the_clocks_skip_moves_only_that_date():
    starts = datetime.datetime(2027, 3, 21, 2, 30, tzinfo=BERLIN)
    series = Series(weeks=1, starts=starts, zone=BERLIN.key)
    assert [series.date_in(week).astimezone(BERLIN).hour for week in range(3)] == [2, 3, 2]


def test_playing_a_date_plans_another_and_undo_takes_both_back(table, first):
    before = dates(table.campaign)
    table.play(table.add("Mara", "Rook"), session=first)
    assert dates(table.campaign) == [*before[1:], "12 Apr 19:30"]
    undo_last(table)
    assert dates(table.campaign) == before


def test_the_whole_series_is_undone_and_redone_at_once(table, first):
    undo_last(table)
    assert (Session.objects.count(), Series.objects.count()) == (0, 0)
    undo_last(table)
    assert len(dates(table.campaign)) == 4


def test_cancelling_one_date_leaves_the_rest(table, first):
    session_states.cancel_session(table.referee, planned(table.campaign)[1])
    assert [date[:6] for date in dates(table.campaign)] == ["15 Mar", "29 Mar", "05 Apr", "12 Apr"]


def test_stopping_cancels_the_later_dates_in_the_feed_too_and_can_be_undone(table, referee, first):
    second, before = planned(table.campaign)[1], dates(table.campaign)
    referee.post(reverse("plan_edit", args=[second.uid]), {"stop": ""})
    feed = Client().get(reverse("calendar", args=[table.seat("Mara").calendar_token])).content
    statuses = [event["status"] for event in Calendar.from_ical(feed).walk("VEVENT")]
    assert statuses == ["CANCELLED", "CANCELLED", "CONFIRMED", "CONFIRMED"]
    undo(table.referee, Change.objects.get(kind="plan.edit"))
    assert dates(table.campaign) == before


def test_a_stopped_series_gains_no_dates(table, first):
    plans.change_plan(table.referee, first, {"repeat": 0})
    table.play(table.add("Mara", "Rook"), session=first)
    assert dates(table.campaign) == []


def test_a_change_to_one_date_stays_there_until_it_is_passed_on(table, referee, first):
    last = planned(table.campaign).last()
    change(referee, last, starts=f"{YEAR}-04-06T18:00", title="Finale")
    session_states.cancel_session(table.referee, first)
    assert dates(table.campaign)[2:] == ["06 Apr 18:00", "12 Apr 19:30"]
    assert planned(table.campaign).last().title == "Open table"
    change(referee, last, dates="later")
    assert dates(table.campaign)[1:] == ["29 Mar 19:30", "06 Apr 18:00", "13 Apr 18:00"]
    assert planned(table.campaign).last().title == "Finale"


def test_a_change_to_later_dates_keeps_their_answers_and_can_be_undone(table, referee, first):
    second, last = planned(table.campaign)[1], planned(table.campaign)[3]
    before = dates(table.campaign)
    plans.answer(table.referee, last, table.seat("Mara"), "yes")
    change(referee, second, starts=f"{YEAR}-03-23T20:00", seat_cap=3, dates="later")
    assert dates(table.campaign) == ["15 Mar 19:30", "23 Mar 20:00", "30 Mar 20:00", "06 Apr 20:00"]
    assert [plan.seat_cap for plan in planned(table.campaign)] == [5, 3, 3, 3]
    assert len(seating(fresh(last)).seated) == 1
    undo_last(table)
    assert dates(table.campaign) == before


def test_the_rhythm_can_change_and_change_back(table, referee, first):
    weekly = dates(table.campaign)
    change(referee, first, repeat=2)
    assert [date[:6] for date in dates(table.campaign)] == ["15 Mar", "29 Mar", "12 Apr", "26 Apr"]
    change(referee, first, repeat=1)
    assert dates(table.campaign)[:4] == weekly


def test_a_series_that_ran_out_is_renewed_by_a_button_and_never_by_reading(
    table, referee, first, monkeypatch
):
    summer = datetime.datetime(YEAR, 7, 1, tzinfo=datetime.UTC)
    monkeypatch.setattr(timezone, "now", lambda: summer)
    client, url = table.client, reverse("schedule", args=[table.campaign.uid])
    assert "Plan its next dates" in text_of(client.get(url))
    assert Session.objects.count() == 4
    client.post(reverse("plan_new", args=[table.campaign.uid]), {"next_dates": ""})
    assert dates(table.campaign)[4:6] == ["05 Jul 19:30", "12 Jul 19:30"]
    assert "Plan its next dates" not in text_of(client.get(url))


def test_a_series_and_its_waiting_list_survive_an_export(table, first):
    plans.change_plan(table.referee, first, {"seat_cap": 1})
    for name, reply in (("Ana", "no"), ("Ben", "yes"), ("Ana", "yes")):
        plans.answer(table.referee, first, table.seat(name), reply)
    content = campaign_file.write(access.member(table.referee, table.campaign))
    copy = import_file(table.client, content, name="campaign.json")[0].campaign
    assert seating(planned(copy).first()).waiting[0].player.name == "Ana"
    session_states.cancel_session(table.referee, planned(copy).first())
    assert dates(copy)[-1] == "12 Apr 19:30"
    with pytest.raises(Refusal, match="should be a time zone"):
        campaign_file.read(json.loads(content.replace(b"Europe/Berlin", b"Mars/Olympus")))


def test_starting_a_stopped_series_again_plans_no_date_twice(table, referee, first):
    change(referee, planned(table.campaign)[2], repeat=0)
    change(referee, fresh(first), repeat=1)
    assert dates(table.campaign) == ["15 Mar 19:30", "22 Mar 19:30", "29 Mar 19:30", "05 Apr 19:30"]
