from dataclasses import asdict

from rules.engine import book
from rules.engine.kit import Effect, switched_on
from rules.engine.refusal import Refusal

from ..models import Character, Person
from ..models.base import new_uid
from .writing import Writer, on_character, tidy_name, update

MAX_EFFECTS = 20


def set_effect(person: Person, character: Character, key: str, *, on: bool) -> None:
    """Switch one of the book's effects on, or any effect off."""
    with on_character(person, character) as (writer, rights):
        active = rights.character.active_effects
        if not on:
            _change(writer, rights.character, tuple(e for e in active if e.key != key))
        elif key in book.EFFECTS:
            _change(writer, rights.character, switched_on(active, Effect(key)))
        else:
            raise Refusal("There is no such effect.")


def add_modifier(
    person: Person, character: Character, label: str, to: str, value: int, *, key: str = ""
) -> None:
    with on_character(person, character) as (writer, rights):
        active = rights.character.active_effects
        if len(active) >= MAX_EFFECTS:
            raise Refusal(f"At most {MAX_EFFECTS} effects can be on at once.")
        if to not in book.MODIFIER_TARGETS:
            raise Refusal("Choose what it applies to.", "to")
        # Named after the one-use key, so that sending it again replaces it.
        effect = Effect(f"own-{key or new_uid()}", tidy_name(label, "label"), to, value)
        _change(writer, rights.character, switched_on(active, effect))


def store_effects(character: Character, effects: tuple[Effect, ...]) -> None:
    if effects != character.active_effects:
        update(character, {"effects": [asdict(effect) for effect in effects]})


def _change(writer: Writer, character: Character, effects: tuple[Effect, ...]) -> None:
    was, before = character.active_effects, {"effects": character.effects}
    news = [f"{effect.name} on" for effect in effects if effect not in was]
    news += [f"{effect.name} off" for effect in was if effect not in effects]
    if news:
        store_effects(character, effects)
        summary = f"Switched {', '.join(news)} for {character.name}"
        after = {"effects": character.effects}
        writer.record("character.effect", summary, character=character, before=before, after=after)
