"""A plan's seats, and its waiting list."""

import datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import accounts, members, plans
from campaigns.actions.undo import undo
from campaigns.models import Change
from campaigns.queries.plans import seating
from rules.engine.refusal import Refusal

from ..helpers import OpenForm, client_for, form_data, fresh, text_of


@pytest.fixture
def plan(table):
    """Return a plan with two seats.

    Dee, Ben, Cy and Ana said yes in that order, and Eli hasn't answered.
    """
    facts = {"starts": timezone.now() + datetime.timedelta(hours=2), "seat_cap": 2}
    plan = plans.plan_session(table.referee, table.campaign, facts)
    for name in ("Ana", "Ben", "Cy", "Dee", "Eli"):
        table.add(name, f"{name}'s hero")
    say(table, plan, "Ana", "maybe")
    for name in ("Dee", "Ben", "Cy", "Ana"):
        say(table, plan, name, "yes")
    return plan


def say(table, plan, name, reply, character=None):
    plans.answer(table.referee, plan, table.seat(name), reply, character)


def line(plan):
    found = seating(fresh(plan))
    return [[answer.player.name for answer in part] for part in (found.seated, found.waiting)]


def test_seats_go_in_the_order_of_saying_yes(table, plan):
    say(table, plan, "Dee", "yes", table.seat("Dee").characters.get())
    assert line(plan) == [["Dee", "Ben"], ["Cy", "Ana"]]
    assert "2 of 2 seats taken, 2 waiting" in text_of(
        table.client.get(table.campaign.get_absolute_url())
    )


def test_dropping_out_passes_the_seat_on_and_only_an_undo_takes_it_back(table, plan):
    say(table, plan, "Dee", "no")
    dropped = Change.objects.latest("id")
    assert dropped.summary == "Answered no for Dee, which gave a seat to Cy"
    undo(table.referee, dropped)
    assert line(plan) == [["Dee", "Ben"], ["Cy", "Ana"]]
    for reply in ("maybe", "yes"):
        say(table, plan, "Dee", reply)
    assert line(plan) == [["Ben", "Cy"], ["Ana", "Dee"]]


def test_a_player_cannot_undo_their_way_back_into_a_seat_that_was_passed_on(table, plan):
    dee, cy = table.holder("Dee"), table.holder("Cy")
    plans.answer(dee, plan, table.seat("Dee"), "no")
    with pytest.raises(Refusal, match="Cy has that seat now"):
        undo(dee, Change.objects.latest("id"))
    assert line(plan) == [["Ben", "Cy"], ["Ana"]]
    plans.answer(cy, plan, table.seat("Cy"), "yes", table.seat("Cy").characters.get())
    undo(cy, Change.objects.latest("id"))


def test_someone_who_now_only_watches_holds_no_seat(table, plan):
    zed = table.seat("Zed")
    say(table, plan, "Zed", "yes")
    members.set_role(table.referee, zed, "spectator")
    assert len(seating(plan).waiting) == 2


@pytest.mark.parametrize(("cap", "seated"), [("3", 3), ("1", 1), ("", 4)])
def test_a_new_cap_moves_the_line(table, plan, cap, seated):
    client, url = table.client, reverse("plan_edit", args=[plan.uid])
    client.post(url, form_data(client.get(url), "starts") | {"seat_cap": cap})
    order = ["Dee", "Ben", "Cy", "Ana"]
    assert line(plan) == [order[:seated], order[seated:]]


@pytest.mark.parametrize("cap", ["0", "201", "five"])
def test_a_bad_cap_is_refused(table, plan, cap):
    client, url = table.client, reverse("plan_edit", args=[plan.uid])
    page = client.post(url, form_data(client.get(url), "starts") | {"seat_cap": cap})
    assert "Give a whole number from 1 to 200" in text_of(page)


def test_a_form_with_no_cap_field_leaves_the_cap(table, plan):
    sent = {"starts": f"{plan.starts:%Y-%m-%dT%H:%M}", "title": "Hull"}
    table.client.post(reverse("plan_edit", args=[plan.uid]), sent)
    assert (fresh(plan).title, fresh(plan).seat_cap) == ("Hull", 2)


def test_each_player_is_told_where_they_stand(table, plan):
    url = reverse("plan", args=[plan.uid])
    ben, ana, eli = (client_for(table.holder(name)) for name in ("Ben", "Ana", "Eli"))
    assert "You have a seat." in text_of(ben.get(url))
    assert "Every seat is taken. Say yes to join the waiting list." in text_of(eli.get(url))
    for page in (url, reverse("sessions", args=[table.campaign.uid])):
        text = text_of(ana.get(page))
        assert "2 of 2 seats taken, 2 waiting" in text
        assert "You are 2nd on the waiting list" in text


def test_only_the_seated_are_preselected(table, plan):
    form = OpenForm(table)
    assert "On the waiting list + Cy + Ana" in form.text
    form.send(outcome="failure")
    assert sorted(plan.attendance.values_list("player__name", flat=True)) == ["Ben", "Dee"]


def test_the_api_shows_the_line(table, plan):
    token = accounts.make_token(table.referee, "Bot", read_only=True)
    headers = {"Authorization": f"Bearer {token}"}
    shown = table.client.get(f"/api/v1/sessions/{plan.uid}", headers=headers).json()["plan"]
    del shown["starts"]
    assert shown == {"seat_cap": 2, "repeat": 0, "coming": ["Dee", "Ben"], "waiting": ["Cy", "Ana"]}
