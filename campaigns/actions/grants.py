"""A referee's gifts to one character: an ability, or an adjustment to a number."""

from dataclasses import asdict, replace

from rules.engine.attempts import talents
from rules.engine.grants import MAX_GRANTS, Grant
from rules.engine.refusal import Refusal

from ..models import Character, Person
from ..models.base import new_uid
from ..models.kinds import Kind
from .edits import update
from .effects import end_effects_of
from .writing import on_character, tidy_name


def grant(person: Person, character: Character, new: Grant) -> None:
    """Give a character a grant. It gets a new key, whatever key it came with."""
    with on_character(person, character, referee=True) as (writer, rights):
        character, build = rights.character, rights.character.build
        new = replace(new, key=new_uid(), reason=tidy_name(new.reason, "reason"))
        if not character.character_class:
            raise Refusal(f"{character.name} is name only, and has no sheet to show it on.")
        if fault := new.fault(build.rulebook):
            raise Refusal(f"That can't be granted: {fault}.")
        if new.talent in (talent.slug for talent in talents(build)):
            raise Refusal(f"{character.name} has that already.", "talent")
        if len(build.grants) >= MAX_GRANTS:
            raise Refusal(f"A character can have at most {MAX_GRANTS} grants. Take one back first.")
        update(character, {"grants": [*character.grants, asdict(new)]})
        summary = f"Granted {character.name} {new.told(build.rulebook)}: {new.reason}"
        writer.record(Kind.CHARACTER_GRANT, summary, character=character)


def take_back_grant(person: Person, character: Character, key: str) -> None:
    with on_character(person, character, referee=True) as (writer, rights):
        character = rights.character
        for old in (each for each in character.build.grants if each.key == key):
            update(character, {"grants": [g for g in character.grants if g["key"] != key]})
            still_has = {talent.slug for talent in talents(character.build)}
            end_effects_of(writer, character, {old.talent} - still_has - {""})
            summary = f"Took {old.told(character.rulebook)} back from {character.name}"
            writer.record(Kind.CHARACTER_GRANT, summary, character=character)
