from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..forms.players import AddPlayerForm
from ..models import Person
from ..presenters.roster import present_roster
from ..queries import roster as queries
from ..queries.characters import free_characters
from ..queries.fights import under_way
from ..queries.plans import planned
from .identity import person_of


@require_safe
def roster(request: HttpRequest, uid: str) -> HttpResponse:
    person = person_of(request)
    return _roster(request, access.campaign(person, uid), person)


@require_safe
def shared_roster(request: HttpRequest, token: str) -> HttpResponse:
    return _roster(request, access.shared_roster(token))


def _roster(request: HttpRequest, viewer: Viewer, person: Person | None = None) -> HttpResponse:
    context = {
        "viewer": viewer,
        "roster": present_roster(queries.roster(viewer.campaign), viewer),
        "plan": planned(viewer.campaign).first(),
        "under_way": viewer.seats and under_way(viewer.campaign),
        "form": AddPlayerForm(),
        "spare": free_characters(person)[:2],  # read only if the viewer has nobody to play
    }
    return render(request, "roster/roster.html", context)
