from django.db.models import Q, QuerySet

from ..models import Change, Character

# What happens many times in an evening.
SMALL_CHANGES = ("character.hp", "character.effect", "item.equip", "item.mend")


def story(character: Character, *, everything: bool) -> QuerySet[Change]:
    """Its changes, and the closing of each session that it played in, the newest first."""
    played = Q(kind="session.close", session__in=character.attendance.values("session"))
    changes = Change.objects.filter(Q(character=character) | played)
    if not everything:
        changes = changes.exclude(kind__in=SMALL_CHANGES)
    return changes.select_related("session").order_by("-id")
