from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router

from rules.engine import book

from .base import Page, Paging, answers, limit_anonymous, page

router = Router(auth=None)
TABLES: dict[str, Mapping[str, book.Entry]] = {
    "characteristics": book.CHARACTERISTICS,
    "archetypes": book.ARCHETYPES,
    "classes": book.CLASSES,
    "powers": book.POWERS,
    "abilities": book.ABILITIES,
    "specializations": book.SPECIALIZATIONS,
    "weapons": book.WEAPONS,
    "armors": book.ARMORS,
    "shields": book.SHIELDS,
    "settings": book.SETTINGS,
}
# The fixtures hold more, which is the engine's business and may change.
PROMISED = {
    *(
        "slug",
        "name",
        "summary",
        "effect",
        "range",
        "lasts",
        "list",
        "area",
        "classes",
        "modifiers",
    ),
    *("hit_points", "bab", "attacks", "type", "damage", "range_step", "default", "defense", "move"),
    *("attack", "banish_defense", "mental_defense", "outer_darkness", "notes"),
}


def _entry(entry: book.Entry) -> dict[str, Any]:
    return {name: value for name, value in asdict(entry).items() if name in PROMISED}


@router.get("/rules", response=answers(dict[str, list[dict[str, Any]]]))
def read_rules(request: HttpRequest) -> Any:
    """The choices that a character is built from, and the house rules' defaults. Needs no token."""
    limit_anonymous(request)
    return {name: [_entry(entry) for entry in table.values()] for name, table in TABLES.items()}


@router.get("/rules/monsters", response=answers(Page[dict[str, Any]]))
def list_monsters(request: HttpRequest, paging: Query[Paging]) -> Any:
    """The bestiary. Needs no token."""
    limit_anonymous(request)
    return page(request, paging, list(book.MONSTERS.values()), _entry)
