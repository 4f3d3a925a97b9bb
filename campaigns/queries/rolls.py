import datetime

from django.db.models import QuerySet

from ..access import Viewer
from ..models import Campaign, Roll
from ..models.compiled import compiled


def roll_log(viewer: Viewer) -> QuerySet[Roll]:
    """Return the rolls that this viewer may see, the newest first."""
    return rolls_in(viewer.campaign, with_secrets=viewer.is_referee)


def rolls_in(campaign: Campaign, *, with_secrets: bool) -> QuerySet[Roll]:
    """Return the campaign's rolls, the newest first.

    Secret rolls are dropped here, so that no page can show them.
    """
    rolls = Roll.objects.filter(campaign=campaign).order_by("-id")
    return rolls if with_secrets else rolls.filter(secret=False)


def has_rolls_since(viewer: Viewer, since: datetime.datetime) -> bool:
    latest = _latest_time.first(viewer.campaign, with_secrets=viewer.is_referee)
    return latest is not None and latest > since


@compiled
def _latest_time(campaign: Campaign, *, with_secrets: bool) -> QuerySet[Roll, datetime.datetime]:
    return rolls_in(campaign, with_secrets=with_secrets).values_list("created", flat=True)[:1]
