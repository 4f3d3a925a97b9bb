from django.db.models import Q, QuerySet
from django.utils import timezone

from rules.engine.build import GEAR

from ..access import CharacterAccess
from ..models import Attendance, Campaign, Character, Person, Player, Session
from ..models.characters import TEXT_FIELDS
from .versions import Facts


def characters_of(person: Person | None) -> QuerySet[Character]:
    """Return all of a person's characters, including deleted ones."""
    if person is None:
        return Character.objects.none()
    seats = Player.objects.filter(holders=person)
    theirs = Character.objects.filter(Q(owner=person) | Q(player__in=seats))
    return theirs.select_related("player__campaign").order_by("name", "id")


def free_characters(person: Person | None) -> QuerySet[Character]:
    """Return the person's characters that could join a campaign."""
    return characters_of(person).filter(player=None, deleted=None)


def characters_in(campaign: Campaign) -> QuerySet[Character]:
    """Return a campaign's characters, including deleted ones, without their long texts."""
    return Character.objects.filter(player__campaign=campaign).defer(*TEXT_FIELDS).order_by("id")


def left_with_a_guest(seat: Player) -> QuerySet[Character]:
    """Return the characters that a guest was removed with, if the guest seems to be gone."""
    if seat.left is None:
        return Character.objects.none()
    # Leaving by choice records a change too, just after the seat's time of leaving.
    seen_since = (
        Q(changes__created__gte=seat.left)
        | Q(rolls__created__gte=seat.left)
        | Q(last_seen__gt=timezone.localdate(seat.left))
    )
    holders = Person.objects.filter(user=None, characters__stand_ins__player=seat)
    gone = holders.exclude(pk__in=holders.filter(seen_since))
    stand_ins = seat.characters.filter(character_class="")
    return Character.objects.filter(stand_ins__in=stand_ins, owner__in=gone)


def open_levels(access: CharacterAccess) -> list[int]:
    """Return the levels that this viewer may give the character.

    Once a character has played, its player can only take the levels that it earns.
    """
    character, rulebook = access.character, access.character.rulebook
    if access.viewer is None or access.is_referee or not character.attendance.exists():
        return list(rulebook.levels)
    earned = rulebook.earned_level(character.rules, character.adventures)
    return list(range(character.level, max(earned, character.level) + 1))


def standing_facts(character: Character) -> Facts:
    """Return what a referee can adjust."""
    names = ("rest", "streak", "adventures", "level", "rest_die", "off_book")
    return {name: getattr(character, name) for name in names}


def settled_choices(access: CharacterAccess) -> dict[str, str]:
    """Return the fields whose picks this viewer can't give up, each with the reason."""
    character = access.character
    free = access.viewer is None or access.is_referee or character.off_book
    if free or not character.character_class or not character.attendance.exists():
        return {}
    fields = ("archetype", "bonus", "character_class", "powers", "specialization", *GEAR)
    settled = dict.fromkeys(fields, "Settled now that they have played. The referee can change it.")
    if character.unfinished or character.attendance.filter(session__state=Session.State.LIVE):
        settled["abilities"] = "Abilities can be swapped between adventures, not during one."
    return settled


def profile_facts(character: Character) -> Facts:
    return {name: getattr(character, name) for name in (*TEXT_FIELDS, "own_quirks", "epitaph")}


def party(campaign: Campaign) -> QuerySet[Character]:
    """Return the built characters who are still in play."""
    active = Character.objects.filter(
        player__campaign=campaign, player__left=None, deleted=None, fate=""
    )
    tonight = Attendance.objects.filter(
        session__campaign=campaign, session__state=Session.State.LIVE
    )
    active = active.exclude(pk__in=tonight.exclude(fate="").values("character"))
    built = active.exclude(character_class="").select_related("player__campaign")
    return built.order_by("player__name", "id")


def wounded_near(healer: Character) -> QuerySet[Character]:
    near = party(healer.campaign) if healer.campaign else Character.objects.filter(pk=healer.pk)
    return near.filter(wounds__gt=0)
