"""Which emblem and colour suit a character that hasn't chosen its own."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from . import book


@dataclass(frozen=True)
class Emblem:
    icon: str  # the name of a file in static/icons
    colour: str  # a slug from `book.COLOURS`


def suggestions(character_class: str, archetype: str = "") -> list[str]:
    """Return the icons that suit: an alien's own, then its class's, or else the plain ones."""
    return [*_suiting(archetype), *_suiting(character_class)] or _plain()


def by_name(name: str, character_class: str, archetype: str = "", colour: str = "") -> Emblem:
    """Return an emblem that suits, which is always the same for the same arguments.

    Given a colour, the name plays no part. So a character that is only a name so far can keep its
    icon through a change of name, and still leave it open until it has a class.
    """
    colours = list(book.COLOURS)
    colour = colour or colours[zlib.crc32(name.encode()) % len(colours)]
    icons = _suiting(archetype) or _suiting(character_class) or _plain()
    return Emblem(icons[colours.index(colour) % len(icons)], colour)


def rarest_colour(liked: str, worn: Iterable[Emblem]) -> str:
    """Return the colour that the fewest wear. Of several, it is `liked` or the next after it."""
    counts = Counter(emblem.colour for emblem in worn)
    return min(_starting_at(liked, list(book.COLOURS)), key=lambda colour: counts[colour])


def rarest_icon(liked: Emblem, character_class: str, archetype: str, worn: Sequence[Emblem]) -> str:
    """Return the icon that the fewest wear, using a plain one when all that suit are taken."""
    counts = Counter(emblem.icon for emblem in worn)
    icons = [liked.icon, *suggestions(character_class, archetype), *_plain()]
    return min(icons, key=lambda icon: (Emblem(icon, liked.colour) in worn, counts[icon]))


def _suiting(slug: str) -> list[str]:
    return [entry.slug for entry in book.EMBLEMS.values() if slug in entry.suits]


def _plain() -> list[str]:
    return [entry.slug for entry in book.EMBLEMS.values() if not entry.suits]


def _starting_at(first: str, slugs: list[str]) -> list[str]:
    place = slugs.index(first)
    return slugs[place:] + slugs[:place]
