from ..models import Character, Person
from ..models.kinds import Kind
from ..queries.versions import Version, merge
from .edits import changed, update
from .emblems import keep_through_renaming
from .writing import on_character, tidy_name


def rename_character(
    person: Person, character: Character, name: str, *, seen: Version | None = None
) -> Character:
    """Change only the name. Unlike an edit of the build, it needs no choice to have been made."""
    with on_character(person, character) as (writer, rights):
        character = rights.character
        stored = {"name": character.name}
        before, after = changed(stored, merge(seen, {"name": tidy_name(name)}, stored))
        if after:
            summary = f"Renamed {character.name} to {after['name']}"
            keep_through_renaming(character)
            update(character, after)
            writer.record(
                Kind.CHARACTER_EDIT, summary, character=character, before=before, after=after
            )
        return character
