"""An archived campaign's sessions and plans can be read, and offer no change."""

import datetime
import re

from django.urls import reverse
from django.utils import timezone

from campaigns.actions import plans, session_states
from campaigns.models import Campaign

CHANGES = (
    "Plan a session|Log a|Log it|Play it now|Change<|Cancel (it|this)|Restore it|Stop repeating|"
    "Add a scene|Edit<|Remove<|Roll the last|Type real dice|Waive|Correct or|name=.reply|Roll one"
)


def test_nothing_is_offered_that_would_be_refused(table, hesper):
    starts, uid = timezone.now() + datetime.timedelta(days=3), table.campaign.uid
    session = table.play(hesper)
    plan, dropped = (
        plans.plan_session(table.referee, table.campaign, {"starts": starts, "repeat": weeks})
        for weeks in (1, 0)
    )
    plans.save_scene(table.referee, plan, {"title": "Ambush"})
    session_states.cancel_session(table.referee, dropped)
    pages = [("sessions", uid), ("schedule", uid), ("session", session.uid)]
    pages += [("plan", plan.uid), ("plan", dropped.uid)]

    def offers():
        shown = (table.client.get(reverse(route, args=[key])).text for route, key in pages)
        return [re.search(CHANGES, html) for html in shown]

    assert all(offers())
    Campaign.objects.update(state=Campaign.State.ARCHIVED)
    assert offers() == [None] * len(pages)
    assert "Ambush" in table.client.get(reverse("plan", args=[plan.uid])).text
