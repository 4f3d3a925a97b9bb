from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..forms.checks import DiceForm
from ..models import Session
from ..presenters.plans import plan_lines
from ..presenters.recaps import present_recap
from ..presenters.roster import present_roster
from ..presenters.sessions import present_session, tell_adjustment
from ..queries import plans
from ..queries import sessions as queries
from ..queries.journal import entries
from ..queries.roster import roster
from .check_rows import check_rows
from .identity import person_of

PAGE_SIZE = 10
PLANS_SHOWN = 2


@require_safe
def log(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    page = Paginator(queries.story(viewer.campaign), PAGE_SIZE).get_page(request.GET.get("page"))
    opening = () if page.has_next() else queries.opening_adjustments(viewer.campaign)
    context = {
        "viewer": viewer,
        "page": page,
        "planned": plan_lines(plans.coming_up(viewer.campaign)[:PLANS_SHOWN], viewer),
        "has_run_out": viewer.is_referee and plans.has_run_out_of_dates(viewer.campaign),
        "sessions": [present_session(session, viewer) for session in page],
        "opening": [tell_adjustment(change) for change in opening],
    }
    return render(request, "sessions/log.html", context)


@require_safe
def detail(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, session = access.session(person_of(request), uid)
    if not session.attendance.exists():  # It is only planned, or was cancelled before it began.
        return redirect("plan", uid)
    return session_page(request, viewer, session)


def session_page(
    request: HttpRequest,
    viewer: Viewer,
    session: Session,
    refused_dice: DiceForm | None = None,
    refused_in_reveal: DiceForm | None = None,
) -> HttpResponse:
    """Return a session's page, with any typed dice that were refused in a row or in the dialog."""
    session = queries.story(viewer.campaign).get(pk=session.pk)
    today = present_roster(roster(viewer.campaign), viewer)
    context = {
        "viewer": viewer,
        "session": present_session(session, viewer),
        **check_rows(session, viewer, refused_dice, looks_ahead=session.number == today.played),
        "refused_in_reveal": refused_in_reveal,
        "roster": today,
        "recap": present_recap(session),
        "recaps": Paginator(entries(viewer).filter(session=session), PAGE_SIZE).page(1),
        "stored_session": session,
        "was_planned": bool(session.plan_notes),
        "has_prep": viewer.is_referee and session.scenes.exists(),
    }
    return render(request, "sessions/session.html", context)
