from dataclasses import asdict, replace

from rules.engine import book
from rules.engine.kit import Effect, switched_on
from rules.engine.refusal import Refusal

from ..models import Character, Person
from ..models.base import new_uid
from ..models.characters import MAX_EFFECTS
from ..models.kinds import Kind
from .edits import update
from .one_use import repeat_gives_nothing
from .writing import Writer, on_character, tidy_name


def set_effect(person: Person, character: Character, key: str, *, on: bool) -> None:
    with on_character(person, character) as (writer, rights):
        active = rights.character.active_effects
        if any(effect.key == key and effect.is_custom for effect in active):
            switched = tuple(replace(e, on=on) if e.key == key else e for e in active)
            change_effects(writer, rights.character, switched)
        elif not on:
            change_effects(writer, rights.character, tuple(e for e in active if e.key != key))
        elif key in book.EFFECTS:
            change_effects(writer, rights.character, switched_on(active, Effect(key)))
        else:
            raise Refusal("There is no such effect.")


@repeat_gives_nothing
def add_modifier(
    person: Person, character: Character, label: str, to: str, value: int, *, key: str = ""
) -> None:
    with on_character(person, character) as (writer, rights):
        active = rights.character.active_effects
        if len(active) >= MAX_EFFECTS:
            raise Refusal(f"At most {MAX_EFFECTS} effects fit on a sheet.")
        if to not in book.MODIFIER_TARGETS:
            raise Refusal("Choose what it applies to.", "to")
        effect = Effect(f"own-{new_uid()}", tidy_name(label, "label"), to, value)
        change_effects(writer, rights.character, switched_on(active, effect))


def remove_modifier(person: Person, character: Character, key: str) -> None:
    with on_character(person, character) as (writer, rights):
        kept = tuple(effect for effect in rights.character.active_effects if effect.key != key)
        change_effects(writer, rights.character, kept)


def end_effects_of(writer: Writer, character: Character, talents: set[str]) -> None:
    """For talents that the character has given up."""
    ended = {slug for slug, effect in book.EFFECTS.items() if effect.talent in talents}
    change_effects(
        writer, character, tuple(e for e in character.active_effects if e.key not in ended)
    )


def change_effects(writer: Writer, character: Character, effects: tuple[Effect, ...]) -> None:
    was, before = character.active_effects, {"effects": character.effects}
    news = [f"{e.name} {'on' if e.on else 'off'}" for e in effects if e not in was]
    news += [f"{e.name} off" for e in was if e.key not in {effect.key for effect in effects}]
    if news:
        update(character, {"effects": [asdict(effect) for effect in effects]})
        summary = f"Switched {', '.join(news)} for {character.name}"
        after = {"effects": character.effects}
        writer.record(
            Kind.CHARACTER_EFFECT, summary, character=character, before=before, after=after
        )
