from django.db.models import Q, QuerySet

from ..access import Viewer
from ..models import Change
from ..models.kinds import SeenBy, kinds_where
from .story import SMALL_CHANGES

SEEN_BY_AUTHOR = kinds_where(lambda traits: traits.seen_by is SeenBy.MEMBERS_OR_AUTHOR)


def activity(viewer: Viewer, *, everything: bool) -> QuerySet[Change]:
    """Return the campaign's actions that this viewer may see, the newest first."""
    changes = viewer.campaign.changes.filter(part_of=None)
    if not viewer.is_referee:
        own_secrets = Q(person=viewer.person, kind__in=SEEN_BY_AUTHOR)
        changes = changes.filter(Q(secret=False) | own_secrets)
    if not everything:
        changes = changes.exclude(kind__in=SMALL_CHANGES)
    return changes.select_related("session", "character").prefetch_related("parts").order_by("-id")
