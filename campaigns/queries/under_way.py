"""Whether a campaign is being played now, which the header of its every page shows."""

from ..models import Campaign
from .evening import live_sessions


def is_being_played(campaign: Campaign) -> bool:
    return bool(live_sessions(campaign))
