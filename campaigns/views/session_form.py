"""The session form: tonight's session, a forgotten one, or a correction."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from .. import access
from ..access import Viewer
from ..actions import sessions
from ..forms.sessions import SessionForm
from ..models import Session
from ..queries.roster import Roster, calendar, roster
from .http import form_page, posted
from .identity import known_person, person_of
from .preview import preview


@form_page
def create(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid, referee=True)
    if request.method != "POST":
        now = calendar(viewer.campaign)
        if now.live:
            return redirect("session_edit", now.live.uid)
        # With the number in its address, Back can't refill this form as the next session.
        number = request.GET.get("number")
        if now.last and number == str(now.last.number):
            messages.info(request, f"Session {number} is already logged. You can correct it here.")
            return redirect(now.last)
        if number != str(now.next_number):
            return redirect(f"{request.path}?number={now.next_number}")
    return _form(request, viewer, None)


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, session = access.session(person_of(request), uid, referee=True)
    if request.method != "POST" and not (session.is_live or session.is_planned):
        return redirect(session)
    return _form(request, viewer, session)


@form_page
def add_forgotten(request: HttpRequest, uid: str) -> HttpResponse:
    return _form(request, access.campaign(person_of(request), uid, referee=True), None, past=True)


@form_page
def correct(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, session = access.session(person_of(request), uid, referee=True)
    if request.method != "POST" and not session.is_closed:
        return redirect(session)
    return _form(request, viewer, session, past=True)


def _form(
    request: HttpRequest, viewer: Viewer, session: Session | None, *, past: bool = False
) -> HttpResponse:
    everyone = roster(viewer.campaign)
    bring_in = request.GET.get("another", "") if session else ""
    form = SessionForm(posted(request), everyone, session, bring_in, past=past)
    if form.is_valid() and "amend" not in request.POST:
        with form.showing_refusals():
            return _save(request, form, session, everyone)
        if not past:
            form.retype("number", str(everyone.calendar.next_number))
    context = {
        "viewer": viewer,
        "form": form,
        "session": None if session and session.is_planned else session,
        "prep": session and session.scenes.exists() and session.uid,
        "calendar": everyone.calendar,
        "owed": () if past else everyone.owed,
    }
    return render(request, "sessions/past_form.html" if past else "sessions/form.html", context)


def _save(
    request: HttpRequest, form: SessionForm, session: Session | None, everyone: Roster
) -> HttpResponse:
    now = everyone.calendar
    entry, campaign, results = form.entry(), now.campaign, []
    last_date = now.last and now.last.date
    if not session and entry.outcome and entry.date and last_date and entry.date < last_date:
        entry = replace(entry, past=True)  # a forgotten session takes its place by date

    def save() -> None:
        seen = form.cleaned_data["seen"]
        person = known_person(request)
        results.append(sessions.save_session(person, campaign, entry, session=session, seen=seen))

    reopened_long_ago = (
        session and session.is_live and now.last and now.last.position > session.position
    )
    if entry.past or (reopened_long_ago and entry.outcome):
        title = f"Correct session {session.number}?" if session else "Add this earlier session?"
        if page := preview(request, campaign, title, save, form_roster=everyone):
            return page
        messages.success(request, f"Saved session {results[0].number}.")
        return redirect(results[0])
    save()
    (saved,) = results
    if saved.is_live and (seat := form.needs_another):
        return redirect(reverse("session_edit", args=[saved.uid], query={"another": seat}))
    if saved.is_closed and saved.outcome == Session.Outcome.SUCCESS:
        return redirect(saved)
    messages.success(
        request, f"Session {saved.number} is {'logged' if saved.is_closed else 'under way'}."
    )
    return redirect(campaign)
