"""Reopening, deleting and restoring sessions."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from .. import access
from ..actions import session_states
from ..forms.base import ASK
from ..models import Campaign, Session
from ..queries.evening import AN_EVENING
from ..queries.sessions import last_closed
from .evening.whereabouts import tonight_address
from .identity import known_person
from .panels import come_back
from .preview import preview
from .questions import ask_first


@require_POST
def reopen(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    act = partial(
        session_states.reopen_session, person, session, another_table=_is_tonights(session)
    )
    title = f"Reopen session {session.number}? It counts for nothing until you end it again"
    if session == last_closed(viewer.campaign):  # This only takes the roster back a step.
        act()
    elif page := preview(request, viewer.campaign, title, act):
        return page
    return redirect("session_edit", uid)


@require_POST
def cancel(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    if request.POST.get("stay") and not session.was_closed:
        # The form is on Tonight, which has Undo.
        session_states.cancel_session(person, session)
        what = "is a plan again" if session.starts else "is cancelled"
        messages.success(request, f"{session.label} {what}. Undo brings it back.")
        tonight = tonight_address(viewer.campaign)
        return come_back(request, tonight, session="", ending="")
    if ASK in request.POST and session.is_a_started_plan and (lost := _entered_so_far(session)):
        question, back = "Make this a plan again?", reverse("session_edit", args=[uid])
        return ask_first(
            request, question, lost, go_ahead="Make it a plan again", back=back, viewer=viewer
        )
    if not session.was_closed:
        session_states.cancel_session(person, session)
    elif page := preview(
        request,
        viewer.campaign,
        f"Delete session {session.number}?",
        lambda: session_states.cancel_session(person, session),
    ):
        return page
    session.refresh_from_db()
    if session.is_planned:
        messages.success(request, "It is a plan again, with its answers and your prep.")
        return redirect("plan", uid)
    if session.running_series and not session.attendance.exists():
        messages.success(request, "This date is cancelled. The other dates still stand.")
        return redirect("plan", uid)
    messages.success(request, "It now counts for nothing. You can restore it from its page.")
    return redirect(session)


def _is_tonights(session: Session) -> bool:
    """Return whether a session may go on at a table of its own, beside any that is running."""
    is_recent = session.created > timezone.now() - AN_EVENING
    return is_recent and session.campaign.kind == Campaign.Kind.OPEN


def _entered_so_far(session: Session) -> list[str]:
    fallen = session.attendance.exclude(fate="").filter(character__fate="")
    lost = [f"{row.character.name} is no longer {row.fate}." for row in fallen]
    if session.notes:
        lost.append("The notes that you have typed since it started are dropped.")
    return lost


@require_POST
def restore(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    page = preview(
        request,
        viewer.campaign,
        "Restore this session?",
        lambda: session_states.restore_session(
            person, session, another_table=_is_tonights(session)
        ),
    )
    return page or redirect(session)
