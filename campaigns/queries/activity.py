from django.db.models import Q, QuerySet

from ..access import Viewer
from ..models import Change
from .story import SMALL_CHANGES


def activity(viewer: Viewer, *, everything: bool) -> QuerySet[Change]:
    """Whole actions, the newest first. Secret ones are dropped here."""
    changes = viewer.campaign.changes.filter(part_of=None)
    if not viewer.is_referee:
        changes = changes.filter(
            Q(secret=False) | Q(person=viewer.person, kind="character.profile")
        )
    if not everything:
        changes = changes.exclude(kind__in=SMALL_CHANGES)
    return changes.select_related("session", "character").prefetch_related("parts").order_by("-id")
