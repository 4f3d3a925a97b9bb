"""Which emblem and colour suit a character that hasn't chosen its own."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from . import book


@dataclass(frozen=True)
class Emblem:
    icon: str  # the name of a file in static/icons
    colour: str  # a slug from `book.COLOURS`


def suggestions(character_class: str, archetype: str = "") -> list[str]:
    """Return the icons that suit: an alien's own and then its class's, or else the plain ones."""
    return [*_suiting(archetype), *_suiting(character_class)] or list(_plain())


def by_name(name: str, character_class: str, archetype: str = "", colour: str = "") -> Emblem:
    """Return an emblem that suits, which is always the same for the same arguments.

    The name picks the colour, and the colour picks the icon. So a character with a stored colour
    keeps its emblem when it is renamed, and yet gets a more fitting icon when it gets a class.
    """
    colours = list(book.COLOURS)
    colour = colour or colours[zlib.crc32(name.encode()) % len(colours)]
    icons = _suiting(archetype) or _suiting(character_class) or _plain()
    return Emblem(icons[colours.index(colour) % len(icons)], colour)


class Wardrobe:
    """What a campaign's characters wear, from which to pick what sets another apart."""

    def __init__(self, worn: Iterable[Emblem] = ()) -> None:
        self._pairs = Counter(worn)
        self._colours = Counter(emblem.colour for emblem in self._pairs.elements())
        self._icons = Counter(emblem.icon for emblem in self._pairs.elements())

    def hand_out(
        self, name: str, character_class: str, archetype: str = "", icon: str = "", colour: str = ""
    ) -> Emblem:
        """Pick the icon and the colour, unless they are given, and count them as worn."""
        colour = colour or self._rarest_colour(by_name(name, character_class, archetype).colour)
        liked = by_name(name, character_class, archetype, colour)
        emblem = Emblem(icon or self._rarest_icon(liked, character_class, archetype), colour)
        self._pairs[emblem] += 1
        self._colours[emblem.colour] += 1
        self._icons[emblem.icon] += 1
        return emblem

    def _rarest_colour(self, liked: str) -> str:
        return min((liked, *book.COLOURS), key=lambda colour: self._colours[colour])

    def _rarest_icon(self, liked: Emblem, character_class: str, archetype: str) -> str:
        """Prefer an icon that nobody wears, then one that nobody wears in this colour.

        Only a character with no class goes on to the icons of every class, once the plain run out.
        """
        suiting = [liked.icon, *suggestions(character_class, archetype)]
        for icon in [*suiting, *_plain()]:
            if not self._icons[icon]:
                return icon
        return min(
            [*suiting, *(_plain() if character_class else book.EMBLEMS)],
            key=lambda icon: (
                self._pairs[Emblem(icon, liked.colour)],
                icon not in suiting,
                self._icons[icon],
            ),
        )


@cache
def _suiting(slug: str) -> tuple[str, ...]:
    return tuple(entry.slug for entry in book.EMBLEMS.values() if slug in entry.suits)


@cache
def _plain() -> tuple[str, ...]:
    return tuple(entry.slug for entry in book.EMBLEMS.values() if not entry.suits)
