"""The roster's board. Its older addresses each open it with one choice already made."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..forms.board import HIT_POINTS, BoardForm
from ..forms.players import AddPlayerForm
from ..presenters import board_rows
from ..presenters.board import board, history_until
from ..presenters.board_rows import Choices, Row, Section
from ..presenters.memorials import memorials
from ..presenters.plans import tell_turnout
from ..presenters.roster import present_roster
from ..queries.absences import EVENINGS_UNTIL_DORMANT
from ..queries.characters import free_characters
from ..queries.newcomers import requests_shown_to
from ..queries.plans import next_plan, seating
from ..queries.roster import with_hit_points
from .identity import person_of
from .unfurl import unfurled

ROWS_ON_A_PAGE = 250


@require_safe
def roster(request: HttpRequest, uid: str, **preset: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    context = board_context(request, viewer, preset) | {
        "address": viewer.campaign.get_absolute_url(),
        "add_player": AddPlayerForm(),
        # These are offered to a viewer with nobody to play.
        "spare": lambda: free_characters(viewer.person)[:2],
        "newcomers": requests_shown_to(viewer),
    }
    return render(request, "roster/roster.html", context)


@require_safe
def shared_roster(request: HttpRequest, token: str) -> HttpResponse:
    viewer = access.shared_roster(token)
    context = board_context(request, viewer, {})
    context |= {
        "address": reverse("shared_roster", args=[token]),
        "token": token,
        "unfurl": unfurled(request, viewer.campaign, context["roster"]),
    }
    return render(request, "roster/roster.html", context)


def board_context(request: HttpRequest, viewer: Viewer, preset: dict[str, str]) -> dict[str, Any]:
    query = request.GET.copy()
    for name, value in preset.items():
        query[name] = value
    form = BoardForm(query)
    choices, until = form.choices(), form.cleaned_data.get("until")
    shared = board(viewer.campaign)
    shown = present_roster(shared.roster, viewer, shared.cards)
    others = board_rows.other_stables(shared.roster, shown, shared.cards)
    sections = board_rows.rows_by_section(shown, others, choices)
    section = _section(choices, sections)
    rows = board_rows.in_order(sections[section], choices.sort, shared.forecasts)
    page = Paginator(rows, ROWS_ON_A_PAGE).get_page(query.get("page"))
    characters = [row.card.uid for row in page if row.card]
    history = shared.history if until is None else history_until(viewer.campaign, until)
    wants_hit_points = form.cleaned_data.get("beside") == HIT_POINTS and section != Section.FALLEN
    plan = next_plan(shared.plans)
    return {
        "viewer": viewer,
        "roster": shown,
        "last_time": shared.last_time,
        "plan": plan,
        "turnout": plan and tell_turnout(plan, seating(plan)),
        "under_way": viewer.seats and shared.under_way,
        "form": form,
        "evenings_until_dormant": EVENINGS_UNTIL_DORMANT,
        "query": query,
        "choices": choices,
        "section": section,
        "counts": board_rows.headcounts(sections),
        "page": page,
        "groups": list(board_rows.grouped(page, shared.forecasts)),
        "history": history,
        "legend": history.legend(characters),
        # The read-only link shows neither of these.
        "memorials": memorials(viewer) if viewer.seats and section == Section.FALLEN else {},
        "hit_points": with_hit_points(characters) if viewer.seats and wants_hit_points else {},
    }


def _section(choices: Choices, sections: dict[Section, list[Row]]) -> Section:
    """Return the section that was asked for, or else the first in which a search found anyone."""
    if choices.section:
        return Section(choices.section)
    found = (section for section, rows in sections.items() if rows and choices.is_filtered)
    return next(found, Section.PLAYING)
