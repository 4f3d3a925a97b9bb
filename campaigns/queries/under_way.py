"""Whether a campaign is being played now, which the header of its every page shows."""

from functools import lru_cache

from ..models import Campaign, Session
from ..models.counters import Counter


def is_being_played(campaign: Campaign) -> bool:
    """Return whether a session is under way. The database is asked only after that may change."""
    return _has_live_session(campaign.uid, campaign.counters.get(Counter.SCREEN, 0))


@lru_cache(maxsize=1024)
def _has_live_session(campaign_uid: str, counter: int) -> bool:
    """`counter` is only part of the cache's key. Every start and end of a session moves it."""
    return Session.objects.filter(campaign__uid=campaign_uid, state=Session.State.LIVE).exists()
