"""Which plan a logged session uses up, and what becomes of the plan."""

import datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from campaigns.actions import plans
from campaigns.actions.undo import undo
from campaigns.models import Change, Session

from ...helpers import OpenForm, every_form, fresh, text_of
from .helpers import days_ago, page, played


def plan(table, hours, **facts):
    starts = timezone.now() + datetime.timedelta(hours=hours)
    return plans.plan_session(table.referee, table.campaign, {"starts": starts} | facts)


@pytest.mark.parametrize("tab", ["roster", "sessions"])
def test_both_buttons_lead_to_the_same_form(table, hesper, tab):
    planned = plan(table, 24 * 21)
    html = table.client.get(reverse(tab, args=[table.campaign.uid])).text
    assert reverse("session_new", args=[table.campaign.uid]) in html
    assert reverse("session_edit", args=[planned.uid]) not in html


@pytest.mark.parametrize("hours", [-23, 2, 23])
def test_logging_takes_a_plan_within_a_day(table, hesper, hours):
    later, tonight = plan(table, 24 * 7), plan(table, hours)
    form = OpenForm(table)
    assert "This is the game planned for" in form.text
    form.send(outcome="failure")
    assert (fresh(tonight).state, fresh(later).state) == ("closed", "planned")


@pytest.mark.parametrize("hours", [-25, 25, 24 * 21])
def test_logging_asks_about_any_other_plan(table, hesper, hours):
    planned, form = plan(table, hours), OpenForm(table)
    assert "Is this the game planned for" in form.text
    assert reverse("session_edit", args=[planned.uid]) in form.page.text
    form.send(outcome="failure")
    assert fresh(planned).is_planned
    assert ("0 coming" in page(table, "roster")) == (hours > 0)


def test_tonights_plan_can_be_passed_over(table, hesper):
    planned, new = plan(table, 20), reverse("session_new", args=[table.campaign.uid])
    OpenForm(table, f"{new}?number=1&unplanned").send(outcome="failure")
    assert (fresh(planned).is_planned, Session.objects.count()) == (True, 2)


@pytest.mark.parametrize(("answer", "state"), [("true", "closed"), ("false", "planned")])
def test_a_date_far_from_tonights_plan_is_asked_about(table, hesper, answer, state):
    tonight, form = plan(table, 2), OpenForm(table)
    form.send(outcome="failure", date=days_ago(4))
    assert "Say whether this is the planned game." in form.text
    form.send(outcome="failure", is_the_plan=answer)
    assert (fresh(tonight).state, Session.objects.filter(state="closed").count()) == (state, 1)


def test_a_plan_logged_late_goes_in_by_its_own_date(table, hesper):
    missed = plan(table, -24 * 7)
    table.play(hesper, outcome="failure", date=days_ago(0))
    form = OpenForm(table, reverse("session_edit", args=[missed.uid]))
    form.send(outcome="failure")
    form.agree()
    assert (fresh(missed).number, fresh(missed).date) == (1, days_ago(7))


def test_a_plan_started_by_mistake_becomes_a_plan_again(table, hesper):
    planned = plan(table, 2, notes="door code 4411")
    plans.answer(table.referee, planned, hesper.player, "yes", hesper)
    OpenForm(table).send(notes="So far")
    cancel = reverse("session_cancel", args=[planned.uid])
    [sent] = [
        form for form in every_form(OpenForm(table).page) if "ask" in form and "seen" not in form
    ]
    asked = table.client.post(cancel, sent)
    assert "The notes that you have typed since it started are dropped." in text_of(asked)
    assert fresh(planned).is_live
    shown = table.client.post(cancel, follow=True)
    assert "It is a plan again" in text_of(shown)
    assert "1 of 1 coming" in text_of(shown)
    assert (fresh(planned).state, fresh(planned).notes) == ("planned", "door code 4411")
    assert "No sessions yet" in page(table, "sessions")
    undo(table.referee, Change.objects.latest("id"))
    assert (fresh(planned).notes, played(planned)) == ("So far", [("Hesper", "")])


def test_a_plans_notes_stay_with_the_plan(table, hesper):
    planned = plan(table, 2, notes="door code 4411")
    OpenForm(table).send(outcome="failure")
    assert fresh(planned).notes == ""
    assert "4411" not in page(table, "sessions")
    assert "door code 4411" in text_of(table.client.get(reverse("plan", args=[planned.uid])))
