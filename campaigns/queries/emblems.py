"""What characters wear in place of a portrait."""

from rules.engine.emblems import Emblem, by_name

from ..models import Campaign, Character
from ..models.kinds import Kind
from .stable import in_play, others_in_play
from .versions import Facts

# All that `emblem_of` reads.
EMBLEM_FIELDS = ("name", "character_class", "intended_class", "archetype", "emblem", "colour")


def emblem_of(character: Character) -> Emblem:
    """Return the character's own icon and colour, or for either that is empty one that suits."""
    suited = by_name(character.name, *class_and_archetype(character), character.colour)
    return Emblem(character.emblem or suited.icon, suited.colour)


def class_and_archetype(character: Character) -> tuple[str, str]:
    return character.character_class or character.intended_class, character.archetype


def emblem_facts(character: Character) -> Facts:
    """Return the values which, once stored, give a character this one's emblem for good."""
    worn = emblem_of(character)
    return {"emblem": worn.icon, "colour": worn.colour}


def has_chosen_icon(character: Character) -> bool:
    """Return whether someone picked the icon. One that was handed out leaves no such record."""
    choices = character.changes.filter(kind=Kind.CHARACTER_PROFILE)
    return bool(character.emblem) and choices.filter(after__emblem=character.emblem).exists()


def worn_in(campaign: Campaign) -> list[Emblem]:
    return [emblem_of(character) for character in in_play(campaign.pk).only(*EMBLEM_FIELDS)]


def companions(character: Character) -> list[Character]:
    """Return the others in play in its campaign, from whom it should be easy to tell."""
    return list(others_in_play(character).only(*EMBLEM_FIELDS).order_by("id"))
