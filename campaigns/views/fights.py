"""A fight's page, and running it."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from rules.engine.combat.moves import is_waited_for

from .. import access
from ..access import Viewer
from ..actions import encounters, fights, steps
from ..forms.base import Form
from ..forms.fights import (
    AboardForm,
    ActionForm,
    BeginForm,
    FightNameForm,
    MonstersForm,
    OverrideForm,
    TurnForm,
)
from ..models import Fight, ShipCombat
from ..presenters.fights import Picks, addable_monsters, present_fight
from ..queries import fights as queries
from ..queries.characters import party
from .http import form_page, posted
from .identity import known_person, person_of
from .withdrawn import leave_fight, or_else

PAGE_SIZE = 20


@require_safe
@or_else(leave_fight)
def fight(request: HttpRequest, uid: str) -> HttpResponse:
    return fight_page(request, *access.fight(person_of(request), uid))


def fight_page(request: HttpRequest, viewer: Viewer, fight: Fight, **sent: Form) -> HttpResponse:
    """`sent` is a form that was refused, to show in place of its empty twin."""
    loaded, asked = queries.load(fight), request.POST or request.GET
    actor, target = asked.get("actor", ""), asked.get("target", "")
    shown = present_fight(loaded, viewer, Picks(actor, target, asked.get("picked_for", actor)))
    if shown.turn:
        target = shown.turn.target.key if shown.turn.target else ""
    context = log_context(request, viewer, fight) | {
        "viewer": viewer,
        "fight": fight,
        "shown": shown,
        "page_url": _address(fight, page=request.GET.get("page", ""), actor=actor, target=target),
        "action_form": ActionForm(),
    }
    if viewer.is_referee:
        context |= {
            "begin_form": BeginForm(),
            "turn_form": TurnForm(),
            "name_form": FightNameForm(initial={"name": fight.name}),
            "aboard_form": AboardForm(None, fight),
            "monsters_form": MonstersForm(None, viewer.campaign),
            "addable": addable_monsters(viewer.campaign),
            "absent": party(viewer.campaign).exclude(combatants__fight=fight),
        }
    return render(request, "fights/fight.html", context | sent)


def log_context(request: HttpRequest, viewer: Viewer, owner: Fight | ShipCombat) -> dict[str, Any]:
    log = queries.steps(owner, viewer)
    can_run = viewer.can_run
    return {
        "page": Paginator(log, PAGE_SIZE).get_page(request.GET.get("page")),
        "can_run": can_run,
        "last_step": can_run and log.filter(undone=False).first(),
    }


def _address(fight: Fight, **picked: str) -> str:
    query = urlencode({name: value for name, value in picked.items() if value})
    return f"{fight.get_absolute_url()}?{query}" if query else fight.get_absolute_url()


@require_POST
def begin(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), BeginForm(request.POST)
    viewer, found = access.fight(person, uid, referee=True)
    if form.is_valid():
        with form.showing_refusals():
            fights.begin(person, found, **form.cleaned_data)
            return redirect(found)
    return fight_page(request, viewer, found, begin_form=form)


@require_POST
def next_turn(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), TurnForm(request.POST)
    viewer, found = access.fight(person, uid, referee=True)
    if "end" in request.POST:
        fights.end(person, found)
        return redirect(found)
    if form.is_valid():
        with form.showing_refusals():
            fights.next_turn(person, found, request.POST.get("moment", ""), **form.cleaned_data)
            return redirect(found)
    return fight_page(request, viewer, found, turn_form=form)


@require_POST
@or_else(leave_fight)
def act(request: HttpRequest, uid: str) -> HttpResponse:
    person, form = known_person(request), ActionForm(request.POST)
    viewer, found = access.fight(person, uid)
    access.require(viewer.can_write)
    if "move" not in request.POST:  # only a change of actor or target
        return fight_page(request, viewer, found, action_form=form)
    if form.is_valid():
        with form.showing_refusals():
            order = form.order()
            dice = {name: form.cleaned_data[name] for name in ("d20s", "other_faces")}
            fights.act(person, found, order, **dice)
            # Whoever has more to do stays in hand; otherwise the page offers the next.
            state = queries.load(found).state
            actor, target = state.find(order.actor), state.find(request.POST.get("target", ""))
            kept = {
                "actor": actor.key if actor and is_waited_for(state, actor) else "",
                "target": target.key if target and target.is_worth_hitting else "",
            }
            return redirect(_address(found, **kept))
    messages.error(request, form.every_error())
    return fight_page(request, viewer, found, action_form=form)


@form_page
def combatant(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    row = access.combatant(person, uid)
    if "remove" in request.POST:
        encounters.take_out(person, row)
        return redirect(row.fight)
    fighter = queries.load(row.fight).state.find(row.uid)
    if fighter is None:
        return redirect(row.fight)
    form = OverrideForm(posted(request), fighter)
    if form.is_valid():
        with form.showing_refusals():
            fights.override(person, row, form.override())
            return redirect(row.fight)
    context = {
        "viewer": access.member(person, row.fight.campaign),
        "form": form,
        "fighter": fighter,
        "fight": row.fight,
    }
    return render(request, "fights/combatant.html", context)


@require_POST
def undo(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    step = access.step(person, uid)
    steps.undo_step(person, step)
    messages.success(request, f"Undone: {step.lines[0]['headline']}")
    return redirect(step.owner)
