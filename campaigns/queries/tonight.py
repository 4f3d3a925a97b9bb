"""What is on the table this evening."""

import datetime

from django.utils import timezone

from ..access import Viewer
from ..models import Character, Roll
from ..models.characters import TEXT_FIELDS
from .fights import likely_party
from .rolls import roll_log
from .roster import Calendar

# Not "since midnight", because a game can run past it.
AN_EVENING = datetime.timedelta(hours=12)
MOST_ROLLS = 12


def recent_rolls(viewer: Viewer) -> list[Roll]:
    return list(roll_log(viewer).filter(created__gte=timezone.now() - AN_EVENING)[:MOST_ROLLS])


def party(calendar: Calendar) -> list[Character]:
    """Return those who are playing now, or else those who played last and can play again."""
    session = calendar.live or calendar.last
    if session is None:
        return likely_party(calendar.campaign)
    played = Character.objects.filter(attendance__session=session, deleted=None)
    if not calendar.live:
        played = played.filter(rest=0, fate="", player__left=None)
    return list(played.select_related("player").defer(*TEXT_FIELDS).order_by("name"))
