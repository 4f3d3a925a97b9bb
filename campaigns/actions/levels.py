from dataclasses import replace

from rules.engine.amend import revise, with_new_talents
from rules.engine.refusal import Refusal

from ..models import Character, Person, Session
from ..models.kinds import Kind
from .edits import changed, update
from .writing import Writer, on_character


def take_level(
    person: Person, character: Character, level: int, picks: tuple[str, ...] | None = None
) -> Character:
    """Take an earned level, with its new powers or abilities or leaving them to choose later.

    Naming the level makes a second click harmless.
    """
    with on_character(person, character) as (writer, rights):
        character = rights.character
        if character.level != level:
            if character.waiting_level(character.rules) != level:
                raise Refusal(f"{character.name} hasn't earned level {level}.")
            set_level(writer, character, level, picks)
        return character


def set_level(
    writer: Writer, character: Character, level: int, picks: tuple[str, ...] | None = None
) -> None:
    """Take a character to a level. Picks that no longer fit are set aside, to be offered again."""
    old = character.build
    if level not in old.levels:
        raise Refusal(f"There is no level {level}.", "level")
    if picks is None:
        revised = revise(old, replace(old, level=level), tuple(character.set_aside))
        new, set_aside = revised.build, revised.set_aside
    else:
        new = with_new_talents(replace(old, level=level), picks)
        set_aside = tuple(slug for slug in character.set_aside if slug not in picks)
    before, after = changed(old.as_dict(), new.as_dict())
    update(character, after | {"set_aside": list(set_aside)})
    follow_level(character)
    summary = f"Took {character.name} to level {level}"
    writer.record(Kind.CHARACTER_LEVEL, summary, character=character, before=before, after=after)


def follow_level(character: Character) -> None:
    """Make a new level count for the session under way, unless that is an old one reopened."""
    tonight = character.attendance.filter(session__state=Session.State.LIVE, session__outcome="")
    for row in tonight:
        update(row, {"level": character.level})
