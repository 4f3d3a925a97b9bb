"""What the rules reference shows, for the book or for a campaign's own rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .engine import book, sanity
from .engine.house_rules import HouseRules
from .engine.kit import standard_gear
from .engine.market import SHELVES, Market, Prices, Ware
from .engine.packs.wording import tell_modifiers
from .engine.rulebook import Rulebook
from .engine.words import percent, signed
from .models import CharacterClass

STREAKS_SHOWN = range(6)


@dataclass(frozen=True)
class ShownClass:
    """A class as the reference shows it.

    Each power and ability is described once, under the first class that can pick it.
    """

    entry: book.CharacterClass
    abilities: list[book.Talent]
    powers: list[book.Talent]
    is_first_with_powers: bool


def reference_context(
    rulebook: Rulebook, rules: HouseRules, quirks: Sequence[str], prices: Prices | None = None
) -> dict[str, Any]:
    classes = list(_shown_classes(rulebook))
    described = {talent.slug for each in classes for talent in (*each.abilities, *each.powers)}
    gear, market = standard_gear(rulebook), Market(rulebook, prices or {})
    return {
        "book": book,
        "rulebook": rulebook,
        "defaults": rules,
        "quirks": quirks,
        "classes": classes,
        "other_talents": [
            talent
            for talent in (*rulebook.powers.values(), *rulebook.abilities.values())
            if talent.slug not in described
        ],
        "archetypes": [
            (
                archetype,
                [
                    f"{rulebook.name_of(slug)} {signed(n)}"
                    for slug, n in archetype.modifiers.items()
                ],
                [rulebook.name_of(slug) for slug in rulebook.classes_for(archetype.slug)],
            )
            for archetype in rulebook.archetypes.values()
        ],
        "areas": [
            (
                area,
                rulebook.characteristics[area.characteristic],
                [each for each in rulebook.specializations.values() if each.area == area.slug],
            )
            for area in rulebook.areas.values()
        ],
        "protections": {
            heading: [(entry, gear[slug].protection(rules)) for slug, entry in entries.items()]
            for heading, entries in (("Armor", rulebook.armors), ("Shields", rulebook.shields))
        },
        "kit": [
            (item, tell_modifiers({item.bonus_to: item.bonus}) if item.bonus else "")
            for item in rulebook.kit.values()
        ],
        "price_list": price_list(market),
        "has_own_prices": bool(prices),
        "effects": [
            (effect, tell_modifiers(effect.modifiers))
            for effect in rulebook.effects.values()
            if effect.source and not effect.talent
        ],
        "streaks": STREAKS_SHOWN,
        "risks": {
            level: [percent(sanity.risk(level, streak, rules)) for streak in STREAKS_SHOWN]
            for level in rulebook.levels
        },
    }


def price_list(market: Market) -> dict[str, list[Ware]]:
    """Return what is on sale, under the title of each shelf that isn't bare."""
    return {title: wares for shelf, title in SHELVES.items() if (wares := market.on_sale(shelf))}


def _shown_classes(rulebook: Rulebook) -> Iterator[ShownClass]:
    """Yield the classes for the reference.

    The book's classes are read from their seeded table. A pack's have no row there.
    """
    seeded = {row["slug"]: row for row in CharacterClass.objects.values()}
    abilities, powers = list(rulebook.abilities.values()), list(rulebook.powers.values())
    for slug, class_ in rulebook.classes.items():
        own_abilities = abilities if any(class_.abilities) else []
        own_powers = [power for power in powers if power.list in class_.powers]
        is_first = bool(own_powers) and len(powers) == len(rulebook.powers)
        entry = class_ if class_.source else replace(class_, **seeded[slug])
        yield ShownClass(entry, own_abilities, own_powers, is_first)
        abilities = [] if own_abilities else abilities
        powers = [power for power in powers if power not in own_powers]
