from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router

from rules.engine import book
from rules.engine.house_rules import HouseRules
from rules.engine.rulebook import BOOK, SECTIONS, Rulebook

from .base import Page, Paging, answers, limit_anonymous, page

router = Router(auth=None)
CHOICES = (
    *("characteristics", "archetypes", "classes", "powers", "abilities", "specializations"),
    *("weapons", "armors", "shields"),
)
# The fixtures hold more, which is the engine's business and may change.
PROMISED = {
    *(
        "slug",
        "name",
        "summary",
        "price",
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
    fields = {name: value for name, value in asdict(entry).items() if name in PROMISED}
    if isinstance(entry, book.Protection):
        # Armor has a Defense of its own only if a pack gives it one.
        own = {"defense": fields.pop("defense"), "defense_matched": entry.defense_matched}
        fields |= {name: value for name, value in own.items() if value is not None}
    return fields


def campaigns_rules(rulebook: Rulebook, rules: HouseRules) -> dict[str, Any]:
    """Return what `/rules` does, as a campaign has it. A pack's entries name it as `source`."""

    def marked(entry: book.Entry) -> dict[str, Any]:
        fields = _entry(entry) | {"source": entry.source, "hidden": entry.slug in rulebook.hidden}
        if isinstance(entry, book.Archetype):
            fields["classes"] = rulebook.classes_for(entry.slug)
        return fields

    return {name: list(map(marked, rulebook.section(name).values())) for name in SECTIONS} | {
        "house_rules": asdict(rules),
        "level_at": rulebook.adventures_for(rules),
        "packs": [{"id": pack.id, "name": pack.name} for pack in rulebook.packs],
    }


@router.get("/rules", response=answers(dict[str, list[dict[str, Any]]]))
def read_rules(request: HttpRequest) -> Any:
    """Return the choices that a character is built from, and the house rules' defaults.

    This needs no token.
    """
    limit_anonymous(request)
    tables = {name: BOOK.section(name) for name in CHOICES} | {"settings": book.SETTINGS}
    return {name: [_entry(entry) for entry in table.values()] for name, table in tables.items()}


@router.get("/rules/monsters", response=answers(Page[dict[str, Any]]))
def list_monsters(request: HttpRequest, paging: Query[Paging]) -> Any:
    """List the monsters of the bestiary. This needs no token."""
    limit_anonymous(request)
    return page(request, paging, list(book.MONSTERS.values()), _entry)
