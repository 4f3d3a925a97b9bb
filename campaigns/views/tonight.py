from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..presenters.board import board
from ..presenters.plans import tell_turnout
from ..presenters.roster import present_roster
from ..queries.plans import next_plan, seating
from ..queries.tonight import party, recent_rolls
from .identity import person_of


@require_safe
def tonight(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    shared = board(viewer.campaign)
    plan = next_plan(shared.plans)
    context = {
        "viewer": viewer,
        "roster": present_roster(shared.roster, viewer, shared.cards),
        "plan": plan,
        "turnout": plan and tell_turnout(plan, seating(plan)),
        "under_way": shared.under_way,
        "last": shared.roster.calendar.last,
        "party": [
            (
                character,
                shared.cards[character.uid],
                viewer.can_change_for(character.player_id),
            )
            for character in party(shared.roster.calendar)
            if character.uid in shared.cards  # one may have joined since the board was read
        ],
        "rolls": recent_rolls(viewer),
    }
    return render(request, "tonight/tonight.html", context)
