from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..forms.players import AddPlayerForm
from ..models import Person
from ..presenters.board import board
from ..presenters.roster import present_roster
from ..queries.characters import free_characters
from ..queries.plans import next_plan
from .identity import person_of


@require_safe
def roster(request: HttpRequest, uid: str) -> HttpResponse:
    person = person_of(request)
    return _roster(request, access.campaign(person, uid), person)


@require_safe
def shared_roster(request: HttpRequest, token: str) -> HttpResponse:
    return _roster(request, access.shared_roster(token))


def _roster(request: HttpRequest, viewer: Viewer, person: Person | None = None) -> HttpResponse:
    shared = board(viewer.campaign)
    context = {
        "viewer": viewer,
        "roster": present_roster(shared.roster, viewer, shared.cards),
        "plan": next_plan(shared.plans),
        "under_way": viewer.seats and shared.under_way,
        "form": AddPlayerForm(),
        "spare": lambda: free_characters(person)[:2],  # for a viewer with nobody to play
    }
    return render(request, "roster/roster.html", context)
