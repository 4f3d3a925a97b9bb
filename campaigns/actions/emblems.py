"""Giving a character an emblem, and changing it."""

from rules.engine import book
from rules.engine.emblems import Emblem, Wardrobe
from rules.engine.refusal import Refusal

from ..models import Character, Person
from ..models.kinds import Kind
from ..queries.emblems import (
    class_and_archetype,
    companions,
    emblem_facts,
    emblem_of,
    has_chosen_icon,
)
from ..queries.versions import Facts, Version, merge
from .edits import changed, update
from .writing import Writer, on_character


def set_emblem(
    person: Person, character: Character, emblem: Emblem, seen: Version | None = None
) -> None:
    with on_character(person, character) as (writer, rights):
        character = rights.character
        if emblem.icon not in book.EMBLEMS:
            raise Refusal("Choose one of these emblems.", "emblem")
        if emblem.colour not in book.COLOURS:
            raise Refusal("Choose one of these colours.", "colour")
        worn = emblem_facts(character)
        chosen = merge(seen, {"emblem": emblem.icon, "colour": emblem.colour}, worn)
        # A handed-out icon that is saved as it is has been chosen too.
        is_settled = character.character_class or has_chosen_icon(character)
        stored = {"emblem": character.emblem if is_settled else "", "colour": character.colour}
        before, after = changed(stored, chosen)
        if after:
            update(character, chosen)
            _record_choice(writer, character, before, after)


def count_as_chosen(writer: Writer, character: Character) -> None:
    """Have a name-only character keep the icon that it arrived with, even once it is built."""
    if character.emblem and not character.character_class:
        _record_choice(writer, character, {}, {"emblem": character.emblem})


def _record_choice(writer: Writer, character: Character, before: Facts, after: Facts) -> None:
    worn = emblem_of(character)
    icon, colour = book.EMBLEMS[worn.icon], book.COLOURS[worn.colour]
    writer.record(
        Kind.CHARACTER_PROFILE,
        f"Gave {character.name} the emblem “{icon.name}”, in {colour.name.lower()}",
        character=character,
        before=before,
        after=after,
    )


def tell_apart(character: Character) -> None:
    """Settle what is still open of a character's emblem, avoiding those in its campaign.

    Outside a campaign nothing is settled.
    """
    if character.player is None or (character.emblem and character.colour):
        return
    wardrobe = Wardrobe(map(emblem_of, companions(character)))
    given = wardrobe.hand_out(
        character.name, *class_and_archetype(character), character.emblem, character.colour
    )
    update(character, {"emblem": given.icon, "colour": given.colour})


def suit_first_class(character: Character) -> None:
    """Swap the icon that was handed to a name-only character for one that suits it as built."""
    if not has_chosen_icon(character):
        update(character, {"emblem": ""})
    tell_apart(character)


def keep_through_renaming(character: Character) -> None:
    """Store the colour that the present name gives. An icon that isn't stored follows from it."""
    update(character, {"colour": emblem_of(character).colour})
