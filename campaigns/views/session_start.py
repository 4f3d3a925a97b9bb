"""Sitting down to play: say who is here, and the session is under way."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from .. import access
from ..actions import sessions
from ..forms.sessions import SessionForm
from ..models import Campaign, Session
from ..queries.plans import nearest_plans, planned, tonights_plan
from ..queries.roster import roster
from .http import form_page, posted
from .identity import known_person, person_of


@form_page
def play(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid, referee=True)
    campaign, everyone = viewer.campaign, roster(viewer.campaign)
    live = everyone.calendar.live
    if live and request.method != "POST":
        return redirect("tonight", uid)
    plan = _plan(request, campaign)
    form = SessionForm(posted(request), everyone, plan, starting=True)
    if form.is_ready() and not live:
        with form.showing_refusals():
            started = sessions.start_session(
                known_person(request),
                campaign,
                replace(form.entry(), outcome=""),
                session=None if form.cleaned_data["is_the_plan"] is False else plan,
            )
            messages.success(request, f"Session {started.number} is under way.")
            return redirect("tonight", uid)
        form.retype("number", str(everyone.calendar.next_number))
    context = {
        "viewer": viewer,
        "form": form,
        "plan": plan,
        "other_plans": () if plan else nearest_plans(campaign),
        "calendar": everyone.calendar,
        "owed": everyone.owed,
    }
    return render(request, "sessions/play.html", context)


def _plan(request: HttpRequest, campaign: Campaign) -> Session | None:
    """Return the plan that was asked for, or else tonight's. A sent form keeps the one it had."""
    values = request.POST if request.method == "POST" else request.GET
    if "plan" not in values:
        return tonights_plan(campaign)
    return next((plan for plan in planned(campaign) if plan.uid == values["plan"]), None)
