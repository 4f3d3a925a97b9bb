from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from .. import access
from ..actions import plans
from ..exchange.calendar import calendar_feed
from ..forms.plans import PlanForm, SceneForm
from ..models import Answer, Person, Scene, Session
from ..presenters.roster import cards_of
from ..queries import plans as queries
from ..queries.roster import roster
from .http import absolute, form_page, posted, previous_page, public_link
from .identity import known_person, person_of


@require_safe
def schedule(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    cancelled = queries.scheduled(viewer.campaign).filter(state=Session.State.CANCELLED)
    context = {
        "viewer": viewer,
        "planned": queries.planned(viewer.campaign),
        "cancelled": cancelled[:5],
        "link": public_link(request, "calendar", viewer.seats[0].calendar_token),
    }
    return render(request, "plans/schedule.html", context)


@form_page
def create(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    campaign = access.campaign(person, uid, referee=True).campaign
    form = PlanForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            session = plans.plan_session(person, campaign, form.facts())
            return redirect("plan", session.uid)
    context = {"form": form, "title": "Plan a session", "back": campaign.get_absolute_url()}
    return render(request, "form_page.html", context)


@form_page
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    _, session = access.session(person, uid, referee=True)
    form = PlanForm(posted(request), session)
    if form.is_valid():
        with form.showing_refusals():
            plans.change_plan(person, session, form.facts(), form.cleaned_data["seen"])
            return redirect("plan", uid)
    context = {"form": form, "title": "Change the plan", "back": session.get_absolute_url()}
    return render(request, "form_page.html", context)


@require_safe
def plan(request: HttpRequest, uid: str) -> HttpResponse:
    viewer, session = access.session(person_of(request), uid)
    everyone = roster(viewer.campaign)
    cards = cards_of(everyone)
    answers = {answer.player_id: answer for answer in session.answers.select_related("character")}
    rows = [
        (
            player,
            answers.get(player.pk),
            [cards[c.uid] for c in everyone.stables[player.pk] if not cards[c.uid].is_gone],
            viewer.acts_for(player.pk),
        )
        for player in sorted(everyone.players, key=lambda player: not viewer.holds(player.pk))
        if everyone.stables[player.pk] or not player.is_referee
    ]
    context = {
        "viewer": viewer,
        "session": session,
        "rows": rows,
        "replies": Answer.Reply,
        "coming": sum(bool(row[1] and row[1].reply == Answer.Reply.YES) for row in rows),
        "scenes": session.scenes.all() if viewer.is_referee else (),
    }
    return render(request, "plans/plan.html", context)


@require_POST
def answer(request: HttpRequest, uid: str, seat: str) -> HttpResponse:
    person = known_person(request)
    _, session = access.session(person, uid)
    _, player = access.seat(person, seat, playing=True)
    pick = request.POST.get("character")
    character = next((c for c in player.characters.all() if c.uid == pick), None)
    plans.answer(person, session, player, request.POST.get("reply", ""), character)
    messages.success(request, f"Noted: {request.POST['reply']}.")
    return redirect("plan", uid)


@form_page
def add_scene(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    return _scene(request, person, access.session(person, uid, referee=True)[1], None)


@form_page
def edit_scene(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    scene = access.scene(person, uid)
    if "remove" in request.POST:
        plans.remove_scene(person, scene)
        messages.success(request, "Removed. You can undo that under Activity.")
        return redirect("plan", scene.session.uid)
    return _scene(request, person, scene.session, scene)


def _scene(
    request: HttpRequest, person: Person, session: Session, scene: Scene | None
) -> HttpResponse:
    form = SceneForm(posted(request), scene)
    if form.is_valid():
        with form.showing_refusals():
            seen = form.cleaned_data["seen"]
            plans.save_scene(person, session, form.facts(), scene=scene, seen=seen)
            return redirect("plan", session.uid)
    context = {"form": form, "title": "Prepare a scene", "back": session.get_absolute_url()}
    return render(request, "form_page.html", context | {"intro": "Only referees see this."})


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
    plans.renew_calendar(person, access.seat(person, uid)[1])
    messages.success(request, "Here is the new link. The old one no longer works.")
    return redirect(previous_page(request))
