"""What characters wear in place of a portrait."""

from rules.engine.emblems import Emblem, by_name

from ..models import Character


def emblem_of(character: Character) -> Emblem:
    """Return the character's own icon and colour, or for either that is empty one that suits."""
    character_class = character.character_class or character.intended_class
    suited = by_name(character.name, character_class, character.archetype, character.colour)
    return Emblem(character.emblem or suited.icon, suited.colour)
