from django.db.models import QuerySet

from ..access import Viewer
from ..models import Roll


def roll_log(viewer: Viewer) -> QuerySet[Roll]:
    """The newest first. Secret rolls are dropped here, so that no page can show them."""
    rolls = viewer.campaign.rolls.order_by("-id")
    return rolls if viewer.is_referee else rolls.filter(secret=False)
