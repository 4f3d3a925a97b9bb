"""Which emblem and colour suit a character that hasn't chosen its own."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from . import book


@dataclass(frozen=True)
class Emblem:
    icon: str  # the name of a file in static/icons
    colour: str  # a slug from `book.COLOURS`


def suggestions(character_class: str, archetype: str = "") -> list[str]:
    """Return the icons that suit: an alien's own and then its class's, or else the plain ones."""
    return [*_suiting(archetype), *_suiting(character_class)] or _plain()


def by_name(name: str, character_class: str, archetype: str = "", colour: str = "") -> Emblem:
    """Return an emblem that suits, which is always the same for the same arguments.

    The name picks the colour, and the colour picks the icon. So a character with a stored colour
    keeps its emblem when it is renamed, and yet gets a more fitting icon when it gets a class.
    """
    colours = list(book.COLOURS)
    colour = colour or colours[zlib.crc32(name.encode()) % len(colours)]
    icons = _suiting(archetype) or _suiting(character_class) or _plain()
    return Emblem(icons[colours.index(colour) % len(icons)], colour)


def in_rarest_colour(
    liked: Emblem, character_class: str, archetype: str, worn: Sequence[Emblem]
) -> Emblem:
    """Return a suitable emblem in a colour that the fewest wear: the liked one, if that is free."""
    colours, icons = Counter(e.colour for e in worn), Counter(e.icon for e in worn)
    options = (by_name("", character_class, archetype, c) for c in (liked.colour, *book.COLOURS))
    return min(options, key=lambda option: (colours[option.colour], icons[option.icon]))


def rarest_icon(liked: Emblem, character_class: str, archetype: str, worn: Sequence[Emblem]) -> str:
    """Return the icon that the fewest wear, using a plain one when all that suit are taken."""
    counts = Counter(emblem.icon for emblem in worn)
    icons = [liked.icon, *suggestions(character_class, archetype), *_plain()]
    return min(icons, key=lambda icon: (Emblem(icon, liked.colour) in worn, counts[icon]))


def _suiting(slug: str) -> list[str]:
    return [entry.slug for entry in book.EMBLEMS.values() if slug in entry.suits]


def _plain() -> list[str]:
    return [entry.slug for entry in book.EMBLEMS.values() if not entry.suits]
