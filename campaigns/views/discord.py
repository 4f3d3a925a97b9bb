from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from .. import access
from ..access import Viewer
from ..presenters.discord import discord_text
from ..presenters.roster import present_roster
from ..queries.plans import next_plan, planned
from ..queries.roster import roster
from .http import public_link
from .identity import person_of


@require_safe
def discord(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid)
    campaign = viewer.campaign
    link = public_link(
        request, "shared_roster", campaign.roster_token if viewer.is_referee else None
    )
    plan = next_plan(planned(campaign))
    starts = plan.starts if plan else None
    text = discord_text(
        campaign.name, present_roster(roster(campaign), Viewer(campaign)), link, starts
    )
    return render(request, "campaigns/discord.html", {"viewer": viewer, "text": text})
