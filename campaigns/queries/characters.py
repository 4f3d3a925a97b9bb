from django.db.models import Q, QuerySet

from rules.engine import book

from ..access import CharacterAccess
from ..models import Campaign, Character, Person
from .versions import Facts


def characters_of(person: Person | None) -> QuerySet[Character]:
    """Deleted ones too."""
    if person is None:
        return Character.objects.none()
    theirs = Character.objects.filter(Q(owner=person) | Q(player__in=person.seats.all()))
    return theirs.select_related("player__campaign").order_by("name", "id")


def free_characters(person: Person | None) -> QuerySet[Character]:
    """Those that could join a campaign."""
    return characters_of(person).filter(player=None, deleted=None)


def characters_in(campaign: Campaign) -> QuerySet[Character]:
    """Deleted ones too."""
    return Character.objects.filter(player__campaign=campaign).order_by("id")


def open_levels(access: CharacterAccess) -> list[int]:
    """Once a character has played, its player can only take the levels that it earns."""
    character = access.character
    if access.viewer is None or access.is_referee or not character.attendance.exists():
        return list(book.LEVELS)
    earned = max(character.rules.earned_level(character.adventures), character.level)
    return [level for level in book.LEVELS if character.level <= level <= earned]


def standing_facts(character: Character) -> Facts:
    """What a referee can adjust."""
    names = ("rest", "streak", "adventures", "level", "rest_die")
    return {name: getattr(character, name) for name in names}
