"""The referee's screen: which table goes in which column of which page."""

from collections.abc import Iterator, Sequence
from typing import Any

from rules.engine.house_rules import HouseRules
from rules.engine.rulebook import BOOK, Rulebook

from . import entries, procedures
from .table import Table

LINE, LINES_IN_A_COLUMN = 90, 36  # roughly, in characters and in lines, on a table's own pages


def present_screen(
    rules: HouseRules, quirks: Sequence[str], rulebook: Rulebook = BOOK
) -> list[dict[str, Any]]:
    """Return the pages of the referee's screen.

    What a table has added to the book follows on pages of its own, so as not to crowd these.
    """
    books = entries.books_share(rulebook)
    pages: dict[str, list[list[Table | None]]] = {
        "Rolls and fights": [
            [procedures.action_table(), procedures.fight_table(), procedures.success_table()],
            [
                procedures.defense_table(rules),
                entries.weapons_table(books),
                procedures.ammunition_table(rules),
                procedures.pool_table(),
            ],
            [
                procedures.conditions_table(),
                entries.effects_table(books),
                procedures.conversion_table(),
            ],
        ],
        "Characters": [
            [
                entries.classes_table(books),
                entries.archetypes_table(books),
                entries.expertise_table(books),
            ],
            [entries.talents_table(books)],
        ],
        "Monsters": [[entries.monsters_table(books)]],
        "Sanity, ships and tools": [
            [
                procedures.sanity_table(rules, rulebook),
                procedures.risk_table(rules, rulebook),
                procedures.house_rules_table(rules),
                procedures.urban_table(),
                procedures.light_check_table(),
            ],
            [
                procedures.ship_choices_table(),
                procedures.ship_damage_table(),
                procedures.ship_rolls_table(rulebook),
            ],
            [procedures.quirks_table(quirks) if rules.quirks else None, procedures.relic_table()],
        ],
    }
    shown = [
        {"title": title, "columns": [[t for t in column if t and t["rows"]] for column in columns]}
        for title, columns in pages.items()
    ]
    return [*shown, *_own_pages(rules, rulebook)]


def _own_pages(rules: HouseRules, rulebook: Rulebook) -> Iterator[dict[str, Any]]:
    own = entries.Share(rulebook, rulebook.entries.keys() - BOOK.entries.keys())
    tables = [
        entries.classes_table(own),
        entries.archetypes_table(own),
        entries.expertise_table(own),
        entries.talents_table(own),
        entries.effects_table(own),
        entries.weapons_table(own),
        entries.other_gear_table(own, rules),
    ]
    columns: list[list[Table]] = []
    room = 0
    for table in tables:
        for row in table["rows"]:
            lines = 1 + sum(map(len, row)) // LINE
            if lines > room:
                columns.append([])
                room = LINES_IN_A_COLUMN
            if not columns[-1] or columns[-1][-1]["title"] != table["title"]:
                columns[-1].append(table | {"rows": []})
                room -= 3
            columns[-1][-1]["rows"].append(row)
            room -= lines
    for start in range(0, len(columns), 2):
        yield {"title": "This table's own", "columns": [*columns[start : start + 2], []][:2]}
