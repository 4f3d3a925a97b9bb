"""The session form: tonight's session, a forgotten one, or a correction."""

import datetime
from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from .. import access
from ..access import Viewer
from ..actions import sessions
from ..forms.sessions import SessionForm
from ..models import Session
from ..presenters.sessions import tell_own_rules
from ..queries.evening import evening_of, is_in_the_past
from ..queries.plans import nearest_plans, tonights_plan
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
            return redirect("session_edit", (evening_of(viewer).live or now.live).uid)
        # With the number in its address, Back can't refill this form as the next session.
        number = request.GET.get("number")
        if now.last and number == str(now.last.number):
            messages.info(request, f"Session {number} is already logged. You can correct it here.")
            return redirect(now.last)
        if "unplanned" not in request.GET and (plan := tonights_plan(viewer.campaign)):
            return redirect("session_edit", plan.uid)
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
    if form.is_ready() and "amend" not in request.POST:
        with form.showing_refusals():
            return _save(request, form, session, everyone)
        if not past:
            form.retype("number", str(everyone.calendar.coming_number))
    context = {
        "viewer": viewer,
        "form": form,
        "session": None if session and session.is_planned else session,
        "plan": session if session and session.is_planned else None,
        "other_plans": () if session or past else nearest_plans(viewer.campaign),
        "prep": session and (session.plan_notes or session.scenes.exists()) and session.uid,
        "calendar": everyone.calendar,
        "owed": () if past else everyone.owed,
    }
    return render(request, "sessions/past_form.html" if past else "sessions/form.html", context)


def _save(
    request: HttpRequest, form: SessionForm, session: Session | None, everyone: Roster
) -> HttpResponse:
    person, entry, seen = known_person(request), form.entry(), form.cleaned_data["seen"]
    campaign, last = everyone.calendar.campaign, everyone.calendar.last
    logged = form.logged
    if form.plan and form.cleaned_data["is_the_plan"] is False:
        session = None
    if entry.past and logged:
        correct = partial(sessions.correct_session, person, logged, entry, seen=seen)
        return _previewed(request, f"Correct session {logged.number}?", correct, everyone)
    if entry.past or (not logged and entry.outcome and _is_before(entry.date, last)):
        add = partial(sessions.add_forgotten_session, person, campaign, entry, plan=session)
        return _previewed(request, "Add this earlier session?", add, everyone)
    action = sessions.end_session if entry.outcome else sessions.start_session
    save = partial(action, person, campaign, entry, session=session, seen=seen)
    if entry.outcome and logged and logged.is_live and is_in_the_past(logged):
        return _previewed(request, f"Correct session {logged.number}?", save, everyone)
    saved = save()
    if saved.is_live and (seat := form.needs_another):
        what = "The death is saved" if form.cleaned_data["died"] else "Saved"
        messages.success(
            request,
            f"{what}, and session {saved.number} is under way. "
            "You can undo that under Manage, in Activity and undo.",
        )
        return redirect(reverse("session_edit", args=[saved.uid], query={"another": seat}))
    if saved.is_closed and saved.outcome == Session.Outcome.SUCCESS:
        return redirect(saved)
    messages.success(
        request, f"Session {saved.number} is {'logged' if saved.is_closed else 'under way'}."
    )
    return redirect(campaign)


def _is_before(date: datetime.date | None, last: Session | None) -> bool:
    return bool(date and last and last.date and date < last.date)


def _previewed(
    request: HttpRequest, title: str, save: Callable[[], Session], everyone: Roster
) -> HttpResponse:
    """Preview a change to the past, and keep it once the referee has seen what follows from it."""
    campaign = everyone.calendar.campaign
    saved: list[Session] = []

    def tell_rules() -> str:
        if own_rules := tell_own_rules(saved[0], campaign.rules):
            return f"It counts under other house rules than today's. {'. '.join(own_rules)}."
        return "It counts under the same house rules as today's."

    page = preview(
        request,
        campaign,
        title,
        lambda: saved.append(save()),
        form_roster=everyone,
        remark=tell_rules,
    )
    if page:
        return page
    messages.success(request, f"Saved session {saved[0].number}.")
    return redirect(saved[0])
