"""A character's words, portrait and read-only link."""

from rules.engine.words import listed

from ..models import Character, Person, Portrait
from ..models.base import new_token
from ..models.characters import portrait_tag
from ..models.kinds import Kind
from ..queries.characters import profile_facts
from ..queries.versions import Facts, Version, merge
from .edits import changed, update
from .writing import on_character

LABELS = {"own_quirks": "quirks", "private_notes": "private notes"}


def edit_profile(
    person: Person, character: Character, typed: Facts, seen: Version | None = None
) -> None:
    with on_character(person, character) as (writer, rights):
        character = rights.character
        stored = profile_facts(character)
        before, after = changed(stored, merge(seen, typed, stored))
        if after:
            update(character, after)
            writer.record(
                Kind.CHARACTER_PROFILE,
                f"Edited {character.name}'s {listed(LABELS.get(name, name) for name in after)}",
                character=character,
                before=before,
                after=after,
                secret="private_notes" in after,
            )


def set_portrait(person: Person, character: Character, jpeg: bytes | None) -> None:
    with on_character(person, character) as (writer, rights):
        character = rights.character
        Portrait.objects.filter(character=character).delete()
        if jpeg:
            Portrait.objects.create(character=character, jpeg=jpeg)
        update(character, {"portrait_tag": portrait_tag(jpeg)})
        summary = f"{'Changed' if jpeg else 'Removed'} {character.name}'s portrait"
        writer.record(Kind.CHARACTER_PORTRAIT, summary, character=character)


def set_link(person: Person, character: Character, *, on: bool) -> None:
    """Make the read-only link anew, or switch it off."""
    with on_character(person, character) as (writer, rights):
        update(rights.character, {"share_token": new_token() if on else None})
        summary = f"{'Made a new' if on else 'Switched off the'} link to {character.name}'s sheet"
        writer.record(Kind.CHARACTER_LINK, summary, character=rights.character)
