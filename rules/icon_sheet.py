"""Icons gathered into sheets: one of all that a character can choose, and one of the emblems.

The builder, the rules and the roster show dozens at once. Fetched one by one, as `{% glyph %}`
does, they would weigh up to three times as much. After changing an icon, run
`python -m rules.icon_sheet` from the project's root.
"""

from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from .engine import book
from .engine.build import CATALOG

CHOICES, EMBLEMS = "choice-icons.svg", "emblem-icons.svg"


def choice_glyph(name: str) -> SafeString:
    """Return the same picture as `{% glyph %}`, taken from the sheet if that has it."""
    markup = '<svg class="glyph" aria-hidden="true"><use href="{}#{}"/></svg>'
    if name and name not in choices_icons():
        return format_html(markup, static(f"icons/{name}.svg"), "icon")
    return format_html(markup, static(CHOICES), name)


def outline_of(static_folder: Path, name: str) -> str:
    """Return the one path that an icon's file holds."""
    [path] = ElementTree.parse(static_folder / "icons" / f"{name}.svg").getroot()
    return path.attrib["d"]


def draw_sheets(static_folder: Path) -> dict[str, str]:
    return {
        CHOICES: _draw(static_folder, choices_icons()),
        EMBLEMS: _draw(static_folder, sorted(book.EMBLEMS)),
    }


def _draw(static_folder: Path, icons: list[str]) -> str:
    lines = [
        '<svg xmlns="http://www.w3.org/2000/svg">',
        "<!-- Made by rules/icon_sheet.py from the files in icons/, whose licence is there. -->",
    ]
    for name in icons:
        outline = outline_of(static_folder, name)
        lines.append(f'<symbol id="{name}" viewBox="0 0 512 512"><path d="{outline}"/></symbol>')
    return "\n".join([*lines, "</svg>\n"])


@cache
def choices_icons() -> list[str]:
    entries: list[book.Entry | None] = [
        *(entry for table in CATALOG.values() for entry in table.values()),
        *book.RANKS.values(),
        *book.AREAS.values(),
        *(archetype.ability for archetype in book.ARCHETYPES.values()),
        *(class_.talent for class_ in book.CLASSES.values()),
    ]
    return sorted({entry.icon for entry in entries if entry})


if __name__ == "__main__":
    for file_name, sheet in draw_sheets(Path("static")).items():
        Path("static", file_name).write_text(sheet, encoding="utf-8")
