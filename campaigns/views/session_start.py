"""Sitting down to play: say who is here, and the session is under way."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from .. import access
from ..access import Viewer
from ..actions import sessions
from ..forms.sessions import SessionForm
from ..models import Campaign, Session
from ..queries.evening import can_add_a_table, live_sessions
from ..queries.plans import planned, tonights_plan
from ..queries.roster import roster
from .evening.whereabouts import tonight_address
from .http import form_page
from .identity import known_person, person_of
from .panels import come_back, show_here

# The values of Tonight's `start`, which asks for the form when it wouldn't be shown anyway.
NEXT_SESSION, ANOTHER_TABLE = "next", "table"


@form_page
def play(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid, referee=True)
    campaign, tonight = viewer.campaign, tonight_address(viewer.campaign)
    if request.method != "POST":
        return redirect(tonight_address(campaign, **_picks(campaign, request.GET)))
    form = start_form(viewer, request.POST, is_sent=True)
    if form.is_ready():
        with form.showing_refusals():
            started = sessions.start_session(
                known_person(request),
                campaign,
                replace(form.entry(), outcome=""),
                session=None if form.cleaned_data["is_the_plan"] is False else form.plan,
            )
            own = started.uid if form.is_for_another_table else ""
            address = tonight_address(campaign, session=own)
            return come_back(request, address, session=own, start="", plan="", ending="")
        form.retype("number", str(form.calendar.coming_number))
    return show_here(request, tonight, start_form=form)


def start_form(viewer: Viewer, values: QueryDict, *, is_sent: bool = False) -> SessionForm:
    """Return the form, from what was sent or else from the query of Tonight's address."""
    return SessionForm(
        values if is_sent else None,
        roster(viewer.campaign),
        _plan(viewer.campaign, values),
        starting=True,
        referee=viewer.seats,
    )


def _plan(campaign: Campaign, values: QueryDict) -> Session | None:
    """Return the plan that was asked for, or else tonight's. A sent form keeps the one it had."""
    if "plan" not in values:
        return tonights_plan(campaign)
    return next((plan for plan in planned(campaign) if plan.uid == values["plan"]), None)


def _picks(campaign: Campaign, query: QueryDict) -> dict[str, str]:
    """Return what opens Tonight on the form, unless the session to go to is under way."""
    plan = {"plan": str(query["plan"])} if "plan" in query else {}
    if not (live := live_sessions(campaign)):
        return {"start": NEXT_SESSION} | plan
    return {"start": ANOTHER_TABLE} | plan if plan and can_add_a_table(campaign, live) else {}
