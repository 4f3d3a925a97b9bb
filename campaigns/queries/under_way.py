"""Whether a campaign is being played now, which the header of its every page shows."""

from django.db.models import QuerySet

from ..models import Campaign, Session
from ..models.compiled import compiled


def is_being_played(campaign: Campaign) -> bool:
    return bool(_live_keys(campaign))


@compiled
def _live_keys(campaign: Campaign) -> QuerySet[Session, int]:
    live = Session.objects.filter(campaign=campaign, state=Session.State.LIVE)
    return live.values_list("id", flat=True)
