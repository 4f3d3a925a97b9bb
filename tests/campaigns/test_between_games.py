import datetime

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar

from campaigns.actions import adjustments, campaigns, hit_points, journal, plans, session_states
from campaigns.models import Session
from campaigns.queries.sessions import seat_key
from rules.engine.refusal import Refusal

from ..helpers import OpenForm, client_for, form_data, fresh, scripted, text_of
from .test_access import RULES

YEAR = timezone.now().year + 1


def plan(table, **facts):
    starts = datetime.datetime(YEAR, 1, 15, 19, 30, tzinfo=datetime.UTC)
    return plans.plan_session(table.referee, table.campaign, {"starts": starts} | facts)


def test_a_time_is_typed_and_shown_in_each_readers_zone(table):
    referee, player = table.client, client_for(table.holder("Mara"))
    referee.cookies["tz"], player.cookies["tz"] = "America/New_York", "Europe/Berlin"
    url = referee.post(
        reverse("plan_new", args=[table.campaign.uid]), {"starts": f"{YEAR}-01-15T19:30"}
    ).url
    assert f"16 January {YEAR}, 01:30 CET" in text_of(player.get(url))
    edit = f"{url}edit/"
    referee.post(edit, form_data(referee.get(edit), "starts") | {"title": "Hull"})
    assert f"15 January {YEAR}, 19:30 EST Hull" in text_of(referee.get(url))


def test_starting_a_planned_session_takes_the_answers(table):
    rook, pike = table.add("Mara", "Rook"), table.add("Mara", "Pike")
    quill, zed = table.add("Theo", "Quill"), table.add("Zoë", "Zed")
    table.play(rook, quill, zed, outcome="failure")
    adjustments.adjust(table.referee, zed, {"rest": 1}, "Flu")
    session = plan(table, title="Hull")
    assert fresh(zed).rest == 1
    url = reverse("plan_answer", args=[session.uid, pike.player.uid])
    for reply in ("maybe", "yes"):
        client_for(table.holder("Mara")).post(url, {"reply": reply, "character": pike.uid})
    plans.answer(table.referee, session, quill.player, "no")
    plans.answer(table.referee, session, zed.player, "yes", zed)
    form = OpenForm(table, reverse("session_edit", args=[session.uid]))
    assert [form.data[seat_key(c.player)] for c in (pike, quill)] == [[pike.uid], [""]]
    assert form.data[seat_key(zed.player)] == ["new"]
    form.send({seat_key(zed.player): ""}, outcome="success")
    session = fresh(session)
    assert (session.number, session.title, session.attendance.get().character) == (2, "Hull", pike)
    assert Session.objects.count() == 2


def test_the_calendar_feed_follows_a_cancellation_and_is_revocable(table):
    session = plan(table, title="Hull; part 2, again")
    url = reverse("calendar", args=[table.seat("Mara").calendar_token])
    (event,) = Calendar.from_ical(Client().get(url).content).walk("VEVENT")
    assert (event["summary"], event["dtstart"].dt) == (
        "The Ninth Colossus: Hull; part 2, again",
        session.starts,
    )
    session_states.cancel_session(table.referee, session)
    assert b"STATUS:CANCELLED" in Client().get(url).content
    assert session_states.restore_session(table.referee, session).is_planned
    plans.renew_calendar(table.holder("Mara"), table.seat("Mara"))
    assert Client().get(url).status_code == 404


@pytest.mark.sweep
def test_no_player_finds_a_referees_secret(table):
    rook, campaign = table.add("Mara", "Rook"), table.campaign
    session, planned = table.play(rook), plan(table)
    journal.write_entry(
        table.referee,
        campaign,
        {"kind": "recap", "title": "MARKER", "body": "MARKER", "session": session},
    )
    entry = campaign.entries.get()
    journal.edit_entry(table.referee, entry, {"secret": True})
    plans.save_scene(table.referee, planned, {"title": "MARKER", "wins": "MARKER"})
    campaigns.set_link(table.referee, campaign, "roster", on=True)
    things = {
        "campaign": campaign.uid,
        "session": session.uid,
        "plan": planned.uid,
        "entry": entry.uid,
    }
    things |= {"character": rook.uid, "scene": planned.scenes.get().uid, "seat": rook.player.uid}
    things |= {
        "roster_token": fresh(campaign).roster_token,
        "calendar_token": rook.player.calendar_token,
    }

    def found_by(client):
        return {
            route
            for route, (_, argument) in RULES.items()
            if argument in things
            for headers, query in (
                ({}, {"q": "marker", "all": "", "format": "html"}),
                ({"HX-Request": "true"}, {}),
            )
            if b"MARKER"
            in client.get(reverse(route, args=[things[argument]]), query, headers=headers).content
        }

    assert found_by(client_for(table.holder("Mara"))) == set()
    assert found_by(table.client) == {
        "tonight",
        "journal",
        "campaign_search",
        "entry",
        "entry_edit",
        "entry_show",
        "entry_suggestions",
        "session",
        "plan",
        "scene",
        "activity",
        "campaign_export",
    }


def test_the_read_only_link_has_the_timeline_and_recaps_only(table):
    table.play(table.add("Mara", "Rook"))
    for kind in ("recap", "place"):
        journal.write_entry(table.referee, table.campaign, {"kind": kind, "title": f"A {kind}"})
    campaigns.set_link(table.referee, table.campaign, "roster", on=True)
    url = reverse("shared_roster", args=[fresh(table.campaign).roster_token])
    assert "played" in text_of(Client().get(f"{url}timeline/"))
    recaps = text_of(Client().get(f"{url}recaps/"))
    assert ("A recap" in recaps, "A place" in recaps) == (True, False)


def test_one_downtime_event_for_each_session_of_rest(table):
    rook = table.add("Mara", "Rook")
    with pytest.raises(Refusal, match="for the resting"):
        journal.roll_downtime(table.referee, rook)
    table.house_rules(downtime_table=["Naps.", "Fishes."])
    table.roll(table.play(rook), rook, 20, 2)
    events = [
        journal.roll_downtime(table.referee, rook, dice=scripted(face)).body for face in (2, 1)
    ]
    table.play(table.add("Theo", "Quill"))
    events.append(journal.roll_downtime(table.referee, rook, dice=scripted(1)).body)
    assert events == ["Fishes.", "Fishes.", "Naps."]


def test_a_planned_session_that_is_logged_late_heals_nobody(table):
    rook, last_week = table.add("Mara", "Rook"), timezone.now() - datetime.timedelta(7)
    session = plan(table, starts=last_week)
    Session.objects.update(created=last_week)
    hit_points.change_hit_points(table.referee, rook, -3)
    table.play(rook, session=session, date=last_week.date())
    assert fresh(rook).hp == 4
