from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..access import Viewer
from ..actions import sessions
from ..forms.checks import DiceForm
from ..forms.sessions import SessionForm
from ..models import Person, Session
from ..presenters.roster import present_roster
from ..presenters.sessions import present_session, tell_adjustment
from ..queries import sessions as queries
from ..queries.roster import calendar, roster
from .http import form_page, posted
from .identity import known_person, person_of

PAGE_SIZE = 10


@require_safe
def log(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    page = Paginator(queries.story(viewer.campaign), PAGE_SIZE).get_page(request.GET.get("page"))
    opening = () if page.has_next() else queries.opening_adjustments(viewer.campaign)
    context = {
        "viewer": viewer,
        "page": page,
        "sessions": [present_session(session, viewer) for session in page],
        "opening": [tell_adjustment(change) for change in opening],
    }
    return render(request, "sessions/log.html", context)


@require_safe
def detail(request: HttpRequest, uid: str) -> HttpResponse:
    return session_page(request, *access.session(person_of(request), uid))


def session_page(
    request: HttpRequest, viewer: Viewer, session: Session, sent: dict[str, DiceForm] | None = None
) -> HttpResponse:
    """`sent` holds typed dice that were refused, by check."""
    told = present_session(queries.story(viewer.campaign).get(pk=session.pk), viewer)
    forms = {check.uid: DiceForm(None, check.uid, check.rest_die) for check in told.checks}
    forms |= sent or {}
    context = {
        "viewer": viewer,
        "session": told,
        "checks": [(check, forms[check.uid]) for check in told.checks],
        "roster": present_roster(roster(viewer.campaign), viewer),
        "can_reopen": viewer.is_referee and queries.can_reopen(session),
    }
    return render(request, "sessions/session.html", context)


@form_page
def create(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    if request.method != "POST":
        now = calendar(viewer.campaign)
        if now.live:
            return redirect("session_edit", now.live.uid)
        # With the number in its address, Back can't refill this form as the next session.
        number = request.GET.get("number")
        if now.last and number == str(now.last.number):
            messages.info(request, f"Session {number} is already logged. Reopen it to change it.")
            return redirect(now.last)
        if number != str(now.next_number):
            return redirect(f"{request.path}?number={now.next_number}")
    return _form(request, person, viewer, None)


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    if request.method != "POST" and not session.is_live:
        return redirect(session)
    return _form(request, person, viewer, session)


def _form(
    request: HttpRequest, person: Person, viewer: Viewer, session: Session | None
) -> HttpResponse:
    campaign = viewer.campaign
    everyone = roster(campaign)
    bring_in = request.GET.get("another", "") if session else ""
    form = SessionForm(posted(request), everyone, session, bring_in)
    if form.is_valid():
        with form.showing_refusals():
            seen, key = form.cleaned_data["seen"], form.cleaned_data["key"]
            saved = sessions.save_session(
                person, campaign, form.entry(), session=session, seen=seen, key=key
            )
            if saved.is_live and (seat := form.needs_another):
                query = {"another": seat}
                return redirect(reverse("session_edit", args=[saved.uid], query=query))
            done = "logged" if saved.is_closed else "under way"
            if saved.is_closed and saved.outcome == Session.Outcome.SUCCESS:
                return redirect(saved)
            messages.success(request, f"Session {saved.number} is {done}.")
            return redirect(campaign)
        form.retype("number", str(everyone.calendar.next_number))
    context = {
        "viewer": viewer,
        "form": form,
        "session": session,
        "calendar": everyone.calendar,
        "owed": everyone.owed,
    }
    return render(request, "sessions/form.html", context)


@require_POST
def reopen(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    sessions.reopen_session(person, access.session(person, uid)[1])
    return redirect("session_edit", uid)


@require_POST
def cancel(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, session = access.session(person, uid)
    sessions.cancel_session(person, session)
    messages.success(request, "Cancelled: it counts for nothing. Reopen it if that was a slip.")
    return redirect(session)
