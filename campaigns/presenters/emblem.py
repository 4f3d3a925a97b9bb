"""Emblems as pictures: a coloured disc on a screen, and a ring round a dark icon on paper."""

import colorsys
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from rules import icon_sheet
from rules.engine import book
from rules.engine.emblems import Emblem

from ..queries.emblems import emblem_of

__all__ = [
    "Emblem",
    "among_many",
    "emblem_of",
    "for_paper",
    "for_picture",
    "for_screen",
    "monster_emblem",
]

ANY_MONSTER, MONSTERS_COLOUR = "monster-grasp", "red"


def monster_emblem(monster: book.Monster) -> Emblem:
    """Return a monster's disc. A campaign's own takes the icon of any that it is named after.

    Only the name counts, since players see that: an icon must not give away a disguise.
    """
    if monster.icon:
        return Emblem(monster.icon, MONSTERS_COLOUR)
    name = monster.name.casefold()
    namesakes = [kind for kind in book.MONSTERS.values() if _has_word(name, kind.name.casefold())]
    nearest = max(namesakes, key=lambda kind: len(kind.name), default=None)
    return Emblem(nearest.icon if nearest else ANY_MONSTER, MONSTERS_COLOUR)


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"\b{re.escape(word)}s?\b", text))


def for_screen(emblem: Emblem) -> SafeString:
    """Return an SVG that links to its icon's own file."""
    return _disc(emblem, f"{static(f'icons/{emblem.icon}.svg')}#icon")


def among_many(emblem: Emblem) -> SafeString:
    """Return an emblem's disc for a page of dozens, which loads one sheet of all the emblems."""
    return _disc(emblem, f"{static(icon_sheet.EMBLEMS)}#{emblem.icon}")


def _disc(emblem: Emblem, address: str) -> SafeString:
    """Return an emblem's disc as SVG. Colours are attributes, because the CSP forbids `style`."""
    return format_html(
        '<svg class="emblem" viewBox="0 0 48 48" color="{light}" aria-hidden="true">'
        '<circle cx="24" cy="24" r="23.4" fill="{dark}" stroke="{edge}" stroke-width="1.2"/>'
        '<use href="{address}" x="9" y="9" width="30" height="30" fill="currentColor"/></svg>',
        address=address,
        **_disc_colours(emblem),
    )


@cache
def for_picture(emblem: Emblem) -> SafeString:
    """Return the screen's disc as an SVG that needs no other file, with the glow that CSS adds."""
    return format_html(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48">'
        '<radialGradient id="glow" cx="0.35" cy="0.22" r="1"><stop stop-color="{light}"/>'
        '<stop offset="0.85"/></radialGradient><circle cx="24" cy="24" r="24" fill="url(#glow)"/>'
        '<circle cx="24" cy="24" r="23.4" fill="{dark}" fill-opacity="0.78" stroke="{edge}" '
        'stroke-width="1.2"/><svg x="9" y="9" width="30" height="30" viewBox="0 0 512 512">'
        '<path fill="{light}" d="{outline}"/></svg></svg>',
        outline=_outline(emblem.icon),
        **_disc_colours(emblem),
    )


@cache
def for_paper(emblem: Emblem) -> SafeString:
    """Return an SVG that needs no other file, and is dark enough to print in black and white."""
    return format_html(
        '<svg xmlns="http://www.w3.org/2000/svg" class="emblem" viewBox="0 0 48 48" '
        'aria-hidden="true"><circle cx="24" cy="24" r="23" fill="#fff" stroke="{ink}" '
        'stroke-width="1.5"/><svg x="9" y="9" width="30" height="30" viewBox="0 0 512 512">'
        '<path fill="{ink}" d="{outline}"/></svg></svg>',
        ink=_shade(emblem, lightness=0.24, saturation=0.75),
        outline=_outline(emblem.icon),
    )


def _disc_colours(emblem: Emblem) -> dict[str, str]:
    return {
        "light": _shade(emblem, lightness=0.77, saturation=0.85),
        "dark": _shade(emblem, lightness=0.19, saturation=0.62),
        "edge": _shade(emblem, lightness=0.42, saturation=0.55),
    }


def _shade(emblem: Emblem, *, lightness: float, saturation: float) -> str:
    parts = colorsys.hls_to_rgb(book.COLOURS[emblem.colour].hue / 360, lightness, saturation)
    return "#" + "".join(f"{round(part * 255):02x}" for part in parts)


def _outline(icon: str) -> str:
    return icon_sheet.outline_of(Path(settings.STATICFILES_DIRS[0]), icon)
