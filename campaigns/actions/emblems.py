"""Giving a character an emblem, and changing it."""

from rules.engine import book
from rules.engine.emblems import Emblem, in_rarest_colour, rarest_icon
from rules.engine.refusal import Refusal

from ..models import Character, Person
from ..models.kinds import Kind
from ..queries.emblems import class_and_archetype, companions, emblem_facts, emblem_of
from ..queries.versions import Version, merge
from .edits import changed, update
from .writing import on_character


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
        # Both are stored even if neither has changed, since from now on they are a choice.
        before, after = changed({"emblem": character.emblem, "colour": character.colour}, chosen)
        if after:
            update(character, after)
            icon, colour = book.EMBLEMS[chosen["emblem"]], book.COLOURS[chosen["colour"]]
            writer.record(
                Kind.CHARACTER_PROFILE,
                f"Gave {character.name} the emblem “{icon.name}”, in {colour.name.lower()}",
                character=character,
                before=before,
                after=after,
            )


def tell_apart(character: Character) -> None:
    """Settle what is still open of a character's emblem, avoiding those in its campaign.

    Outside a campaign nothing is settled, and the icon stays open until there is a class to suit.
    """
    if character.player is None or (character.emblem and character.colour):
        return
    kind, worn = class_and_archetype(character), [emblem_of(c) for c in companions(character)]
    liked = emblem_of(character)
    if not character.colour:
        liked = in_rarest_colour(liked, *kind, worn)
    facts = {"colour": liked.colour}
    if character.character_class and not character.emblem:
        facts["emblem"] = rarest_icon(liked, *kind, worn)
    update(character, facts)


def keep_through_renaming(character: Character) -> None:
    """Store the colour that the present name gives. An icon that isn't stored follows from it."""
    update(character, {"colour": emblem_of(character).colour})
