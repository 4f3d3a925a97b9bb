from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..forms.players import AddPlayerForm
from ..presenters.roster import present_roster
from ..queries import roster as queries
from .identity import person_of


@require_safe
def roster(request: HttpRequest, uid: str) -> HttpResponse:
    return _roster(request, access.campaign(person_of(request), uid))


@require_safe
def shared_roster(request: HttpRequest, token: str) -> HttpResponse:
    return _roster(request, access.shared_roster(token))


def _roster(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    context = {
        "viewer": viewer,
        "roster": present_roster(queries.roster(viewer.campaign), viewer),
        "form": AddPlayerForm(),
    }
    return render(request, "roster/roster.html", context)
