"""The title and picture that a chat app shows when the read-only link is pasted into it."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from .. import access
from ..exchange import board_picture
from ..jobs.waiting import slow
from ..models import Campaign
from ..presenters.roster import RosterView
from .http import absolute


@dataclass(frozen=True)
class Unfurl:
    title: str
    description: str
    picture: str
    size: tuple[int, int] = board_picture.SIZE


def unfurled(request: HttpRequest, campaign: Campaign, roster: RosterView) -> Unfurl:
    # Chat apps keep a picture for as long as its address stays the same.
    path = f"{reverse('shared_picture', args=[campaign.roster_token])}?v={campaign.revision}"
    return Unfurl(campaign.name, roster.headline, absolute(request, path))


@slow
@require_safe
def picture(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.shared_roster(token).campaign
    return HttpResponse(board_picture.draw(campaign), content_type="image/png")
