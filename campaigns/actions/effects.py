from dataclasses import replace

from rules.engine import book
from rules.engine.dice import Dice
from rules.engine.durations import newly_on
from rules.engine.kit import Effect, switched_on
from rules.engine.refusal import Refusal

from ..models import Character, Person
from ..models.base import new_uid
from ..models.characters import MAX_EFFECTS
from ..models.kinds import Kind
from .dice import fair_dice
from .edits import update
from .one_use import repeat_gives_nothing
from .writing import Writer, on_character, tidy_name

MAX_MINUTES = 24 * 60  # that an effect can be given, or the clock moved by at once


def set_effect(
    person: Person, character: Character, key: str, *, on: bool, dice: Dice = fair_dice
) -> None:
    """Switch an effect on or off.

    An effect from the rules gets its usual duration. One that is already on keeps the time that it
    has left.
    """
    with on_character(person, character) as (writer, rights):
        active = rights.character.active_effects
        if any(effect.key == key and effect.is_custom for effect in active):
            switched = tuple(replace(e, on=on) if e.key == key else e for e in active)
            change_effects(writer, rights.character, switched)
        elif not on:
            change_effects(writer, rights.character, tuple(e for e in active if e.key != key))
        elif key not in rights.character.rulebook.effects:
            raise Refusal("There is no such effect.")
        elif Effect(key) not in active:
            effect = newly_on(key, rights.character.level, dice, rights.character.rulebook)
            change_effects(writer, rights.character, switched_on(active, effect))


@repeat_gives_nothing
def add_modifier(
    person: Person,
    character: Character,
    label: str,
    to: str,
    value: int,
    *,
    minutes: int | None = None,
    key: str = "",
) -> None:
    """Give a character a free-form modifier.

    With `minutes`, it ends when the game's clock has moved on that far.
    """
    with on_character(person, character) as (writer, rights):
        active = rights.character.active_effects
        if len(active) >= MAX_EFFECTS:
            raise Refusal(f"At most {MAX_EFFECTS} effects fit on a sheet.")
        if to not in book.MODIFIER_TARGETS:
            raise Refusal("Choose what it applies to.", "to")
        if not 0 <= (minutes or 0) <= MAX_MINUTES:
            raise Refusal(f"An effect can last from 1 to {MAX_MINUTES:,} minutes.", "minutes")
        label = tidy_name(label, "label")
        effect = Effect(f"own-{new_uid()}", label, to, value, minutes=minutes or 0)
        change_effects(writer, rights.character, switched_on(active, effect))


def remove_modifier(person: Person, character: Character, key: str) -> None:
    with on_character(person, character) as (writer, rights):
        kept = tuple(effect for effect in rights.character.active_effects if effect.key != key)
        change_effects(writer, rights.character, kept)


def end_effects_of(writer: Writer, character: Character, talents: set[str]) -> None:
    """End the effects that come from these talents, which the character has given up."""
    kept = (e for e in character.active_effects if not (e.entry and e.entry.talent in talents))
    change_effects(writer, character, tuple(kept))


def change_effects(writer: Writer, character: Character, effects: tuple[Effect, ...]) -> None:
    """Store a character's effects, and record which were switched on or off.

    If only their time left has changed, that is stored as part of the action that passed the time.
    """
    was, before = character.active_effects, {"effects": character.effects}
    news = [f"{e.name} {'on' if e.on else 'off'}" for e in effects if e not in was]
    news += [f"{e.name} off" for e in was if e.key not in {effect.key for effect in effects}]
    if news:
        store_effects(character, effects)
        summary = f"Switched {', '.join(news)} for {character.name}"
        after = {"effects": character.effects}
        writer.record(
            Kind.CHARACTER_EFFECT, summary, character=character, before=before, after=after
        )
    elif _times_left(effects) != _times_left(was):
        store_effects(character, effects)
        writer.announce(Kind.CHARACTER_EFFECT.traits.touches)


def store_effects(character: Character, effects: tuple[Effect, ...]) -> None:
    update(character, {"effects": [effect.as_dict() for effect in effects]})


def _times_left(effects: tuple[Effect, ...]) -> dict[str, int]:
    return {effect.key: effect.minutes for effect in effects}
