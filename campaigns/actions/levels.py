from dataclasses import replace

from rules.engine import book
from rules.engine.amend import revise
from rules.engine.build import GEAR
from rules.engine.refusal import Refusal

from ..models import Character, Person, Session
from .writing import Writer, changed, on_character, update


def take_level(person: Person, character: Character, level: int) -> Character:
    """Take an earned level. Naming it makes a second click harmless."""
    with on_character(person, character) as (writer, rights):
        character = rights.character
        if character.level != level:
            if character.waiting_level(character.rules) != level:
                raise Refusal(f"{character.name} hasn't earned level {level}.")
            set_level(writer, character, level)
        return character


def set_level(writer: Writer, character: Character, level: int) -> None:
    """Picks that no longer fit are set aside, and new choices are left open for the player."""
    if level not in book.LEVELS:
        raise Refusal(f"There is no level {level}.", "level")
    old = character.build
    revised = revise(old, replace(old, level=level), tuple(character.set_aside), leave=GEAR)
    before, after = changed(old.as_dict(), revised.build.as_dict())
    update(character, after | {"set_aside": list(revised.set_aside)})
    follow_level(character)
    summary = f"Took {character.name} to level {level}"
    writer.record("character.level", summary, character=character, before=before, after=after)


def follow_level(character: Character) -> None:
    """A level taken during a session counts for it. A reopened session is in the past."""
    tonight = character.attendance.filter(session__state=Session.State.LIVE, session__outcome="")
    tonight.update(level=character.level)
