from django.db.models import Q, QuerySet

from ..access import CharacterAccess
from ..models import Change
from ..models.kinds import Kind, kinds_where

SMALL_CHANGES = kinds_where(lambda traits: traits.is_small)


def story(access: CharacterAccess, *, everything: bool) -> QuerySet[Change]:
    """Return a character's changes, and the end of each session it played in, the newest first."""
    character = access.character
    played = Q(kind=Kind.SESSION_CLOSE, session__in=character.attendance.values("session"))
    changes = Change.objects.filter(Q(character=character) | played)
    if not access.can_edit:
        changes = changes.filter(secret=False)
    if not everything:
        changes = changes.exclude(kind__in=SMALL_CHANGES)
    return changes.select_related("session", "character").order_by("-id")
