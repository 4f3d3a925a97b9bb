from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..actions import plans
from ..exchange.calendar import calendar_feed
from ..forms.plans import PlanForm, SceneForm
from ..models import Answer, Scene, Session
from ..presenters.plans import answer_rows, plan_lines, tell_rhythm, tell_standing, tell_turnout
from ..queries import plans as queries
from ..queries.roster import roster
from .evening.prep import NEW_SCENE, prep_tab
from .http import absolute, form_page, posted, previous_page, public_link
from .identity import known_person, person_of
from .panels import come_back, show_here

ON_STAGE = "on_stage"  # the field that a scene's form has in Tonight's Prep tab


@require_safe
def schedule(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    cancelled = queries.scheduled(viewer.campaign).filter(state=Session.State.CANCELLED)
    lines = plan_lines(queries.planned(viewer.campaign).select_related("series"), viewer)
    context = {
        "viewer": viewer,
        "planned": [line for line in lines if not line.has_passed],
        "passed": [line for line in lines if line.has_passed],
        "has_run_out": viewer.is_referee and queries.has_run_out_of_dates(viewer.campaign),
        "cancelled": cancelled[:5],
        "link": public_link(request, "calendar", viewer.seats[0].calendar_token),
    }
    return render(request, "plans/schedule.html", context)


@form_page
def create(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    if "next_dates" in request.POST:
        plans.plan_next_dates(person, viewer.campaign)
        messages.success(request, "The next dates are planned.")
        return redirect("schedule", uid)
    form = PlanForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            session = plans.plan_session(person, viewer.campaign, form.facts())
            return redirect("plan", session.uid)
    back = reverse("schedule", args=[uid])
    context = {"viewer": viewer, "form": form, "title": "Plan a session", "back": back}
    return render(request, "form_page.html", context)


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid, referee=True)
    if "stop" in request.POST:
        plans.change_plan(person, session, {"repeat": 0})
        messages.success(
            request,
            "This is now the last date, and the later ones are cancelled. "
            "You can undo that under Manage.",
        )
        return redirect("plan", uid)
    form = PlanForm(posted(request), session)
    if form.is_valid():
        with form.showing_refusals():
            seen, later_too = form.cleaned_data["seen"], form.is_for_later_dates_too
            plans.change_plan(person, session, form.facts(), seen, later_too=later_too)
            return redirect("plan", uid)
    back = session.get_absolute_url()
    context = {"viewer": viewer, "form": form, "title": "Change the plan", "back": back}
    return render(request, "form_page.html", context)


@require_safe
def plan(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, session = access.session(person_of(request), uid)
    line = queries.seating(session)
    rows = answer_rows(session, line, roster(viewer.campaign), viewer)
    to_answer = (row for row in rows if row.is_own and row.can_act)
    context = {
        "viewer": viewer,
        "session": session,
        "rows": rows,
        "own_rows": sorted(to_answer, key=lambda row: row.player.pk),
        "replies": Answer.Reply,
        "turnout": tell_turnout(session, line, asked=len(rows)),
        "rhythm": tell_rhythm(session),
        "scenes": session.scenes.all() if viewer.is_referee else (),
    }
    return render(request, "plans/plan.html", context)


@require_POST
def answer(request: HttpRequest, uid: str, seat: str) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, uid)
    _, player = access.seat(person, seat, playing=True)
    pick = request.POST.get("character")
    character = next((c for c in player.characters.all() if c.uid == pick), None)
    plans.answer(person, session, player, request.POST.get("reply", ""), character)
    if given := session.answers.filter(player=player).first():
        is_own = viewer.seats == (player,)
        standing = tell_standing(session, queries.seating(session), given, is_own=is_own)
        messages.success(request, standing)
    return redirect("plan", uid)


@form_page
def add_scene(request: HttpRequest, uid: str) -> HttpResponse:
    return _scene(request, uid, None)


@form_page
def edit_scene(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    scene = access.scene(person, uid)
    if "remove" in request.POST:
        plans.remove_scene(person, scene)
        messages.success(request, "Removed. You can undo that under Manage.")
        return _after_scene(request, scene.session)
    return _scene(request, scene.session.uid, scene)


def _after_scene(request: HttpRequest, session: Session) -> HttpResponse:
    if ON_STAGE in request.POST:
        return come_back(request, prep_tab(session.campaign), scene="")
    return redirect("plan", session.uid)


def _scene(request: HttpRequest, session_uid: str, scene: Scene | None) -> HttpResponse:
    person = known_person(request)
    viewer, session = access.session(person, session_uid, referee=True)
    form = SceneForm(posted(request), scene)
    if form.is_valid():
        with form.showing_refusals():
            seen = form.cleaned_data["seen"]
            plans.save_scene(person, session, form.facts(), scene=scene, seen=seen)
            return _after_scene(request, session)
    if ON_STAGE in request.POST:
        tab = prep_tab(viewer.campaign, scene.uid if scene else NEW_SCENE)
        return show_here(request, tab, scene_form=form)
    context = {
        "viewer": viewer,
        "form": form,
        "title": "Prepare a scene",
        "intro": "Only referees see this.",
        "back": session.get_absolute_url(),
    }
    return render(request, "form_page.html", context)


@require_safe
def calendar(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.calendar(token)
    feed = calendar_feed(
        campaign, queries.scheduled(campaign), lambda path: absolute(request, path)
    )
    return HttpResponse(feed, content_type="text/calendar; charset=utf-8")


@require_POST
def renew_calendar(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    plans.renew_calendar(person, access.seat(person, uid).row)
    messages.success(request, "Here is the new link. The old one no longer works.")
    return redirect(previous_page(request))
