"""Tonight's address, and which table a form was sent from."""

from django.http import HttpRequest
from django.urls import reverse

from rules.engine.refusal import Refusal

from ...access import Viewer
from ...models import Campaign
from ...queries.evening import Evening, evening_of
from ..panels import with_picks


def tonight_address(campaign: Campaign, **picks: str) -> str:
    return with_picks(reverse("tonight", args=[campaign.uid]), picks)


def senders_evening(request: HttpRequest, viewer: Viewer) -> Evening:
    """Return the evening of the session that a form names, or else the viewer's own.

    A form from a session that has gone is refused, or it would act on another party.
    """
    named = request.POST.get("session", "")
    evening = evening_of(viewer, named)
    if named and evening.session and evening.session.uid != named:
        raise Refusal("The session that your page showed is over, so nothing was done. Try again.")
    return evening
