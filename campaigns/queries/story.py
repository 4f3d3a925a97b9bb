from django.db.models import Q, QuerySet

from ..access import CharacterAccess
from ..models import Change

# What happens many times in an evening.
SMALL_CHANGES = ("character.hp", "character.effect", "item.equip", "item.mend", "fight.step")


def story(access: CharacterAccess, *, everything: bool) -> QuerySet[Change]:
    """Its changes, and the closing of each session that it played in, the newest first."""
    character = access.character
    played = Q(kind="session.close", session__in=character.attendance.values("session"))
    changes = Change.objects.filter(Q(character=character) | played)
    if not access.can_edit:
        changes = changes.filter(secret=False)
    if not everything:
        changes = changes.exclude(kind__in=SMALL_CHANGES)
    return changes.select_related("session").order_by("-id")
