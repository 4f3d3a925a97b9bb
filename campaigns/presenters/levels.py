"""What a new level changes."""

from collections.abc import Iterator
from dataclasses import replace

from rules.engine import sanity, sheet
from rules.engine.words import percent, signed

from ..models import Character


def level_changes(character: Character, level: int) -> Iterator[tuple[str, str, str]]:
    """Yield each number that a level would change: its name, its value now, and its value then."""
    now, then = _numbers(character, character.level), _numbers(character, level)
    return ((name, now[name], then[name]) for name in now if now[name] != then[name])


def _numbers(character: Character, level: int) -> dict[str, str]:
    shown = {"Level": str(level)}
    if character.character_class:
        numbers = sheet.numbers(replace(character.kit, build=replace(character.build, level=level)))
        shown |= {
            "Hit points": str(numbers.max_hp.value),
            "BAB": signed(numbers.bab.value),
            "Attacks a round": str(numbers.attacks),
            "Melee attack": signed(numbers.melee.value),
            "Ranged attack": signed(numbers.ranged.value),
        }
    risk = sanity.risk(level, character.streak, character.rules)
    return shown | {"Risk of breaking": f"{percent(risk)}%"}
