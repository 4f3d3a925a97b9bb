"""The pictures in static/icons, and the fixtures that name them."""

import re
from pathlib import Path

from rules import icon_sheet
from rules.engine import book

ROOT = Path(__file__).parents[2]
FILES = {file.stem: file for file in (ROOT / "static" / "icons").glob("*.svg")}
SHEETS = icon_sheet.draw_sheets(ROOT / "static")
FOR_CUSTOM_ITEMS_AND_MONSTERS = {"backpack", "monster-grasp"}


def named_in(folder, files, pattern):
    texts = (file.read_text(encoding="utf-8") for file in (ROOT / folder).rglob(files))
    return {name for text in texts for name in re.findall(pattern, text)}


def test_every_named_icon_has_a_file_and_every_file_is_named():
    named = set(book.EMBLEMS) | FOR_CUSTOM_ITEMS_AND_MONSTERS
    named |= named_in("rules/fixtures", "*.toml", r'\bicon = "([^"]+)"')
    named |= named_in("templates", "*.html", r'{% glyph "([^"]+)"')
    assert named == set(FILES)


def test_every_file_has_the_id_and_size_that_pages_refer_to():
    opening = '<svg xmlns="http://www.w3.org/2000/svg" id="icon" viewBox="0 0 512 512">'
    assert [name for name, file in FILES.items() if not file.read_text().startswith(opening)] == []


def test_no_two_monsters_look_alike():
    assert len({monster.icon for monster in book.MONSTERS.values()} - {""}) == 18


def test_the_sheets_are_up_to_date():
    stored = {name: (ROOT / "static" / name).read_text(encoding="utf-8") for name in SHEETS}
    assert stored == SHEETS, "Run python -m rules.icon_sheet"


def test_the_rules_ask_the_sheet_only_for_what_it_holds(db, client):
    asked = set(re.findall(r'choice-icons[^#]*#([^"]+)', client.get("/rules/").text))
    held = set(re.findall(r'<symbol id="([^"]+)"', SHEETS[icon_sheet.CHOICES]))
    assert asked
    assert asked <= held
