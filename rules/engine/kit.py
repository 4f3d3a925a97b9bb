"""A build together with what it carries, and the effects that it is under."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from . import book
from .action import Term
from .build import GEAR, Build
from .house_rules import DEFAULT_RULES, HouseRules
from .rulebook import BOOK, Rulebook

MELEE, RANGED, ARMOR, SHIELD, OTHER = "melee", "ranged", "armor", "shield", "other"
KINDS = {
    OTHER: "Something else",
    MELEE: "Melee weapon",
    RANGED: "Ranged weapon",
    ARMOR: "Armor",
    SHIELD: "Shield",
}
WORN_SINGLY = (ARMOR, SHIELD)
CONVENTIONAL = "conventional"


@dataclass(frozen=True)
class Gear:
    name: str
    slug: str = ""  # of the standard item that it is based on
    kind: str = OTHER
    type: str = CONVENTIONAL
    damage: str = ""
    range_step: int = 0
    bonus: int = 0  # a weapon's is to hit with it; anything else's goes to `bonus_to`
    bonus_to: str = "bab"
    defense: int = 0
    note: str = ""
    quantity: int = 1
    equipped: bool = False
    state: str = ""  # under the ammunition rule
    key: str = ""  # tells it from others of its name
    # The standard item's entry, where that isn't simply the book's.
    own_entry: book.Entry | None = None

    @classmethod
    def of(cls, slug: str, rulebook: Rulebook = BOOK, **own: Any) -> "Gear":
        """Return a standard item with its own changes laid over it, or with no slug, just those."""
        standard = standard_gear(rulebook).get(slug)
        if standard is None:
            own["name"] = own.get("name") or slug
            return cls(**own)
        changes = {name: value for name, value in own.items() if value}
        for fixed in ("kind", "type", "range_step"):
            changes.pop(fixed, None)
        if standard.bonus:
            changes |= {"bonus": standard.bonus + own.get("bonus", 0)}
            changes |= {"bonus_to": standard.bonus_to}
        return replace(standard, **changes | {"quantity": own.get("quantity", 1)})

    @property
    def is_weapon(self) -> bool:
        return self.kind in (MELEE, RANGED)

    def protection(self, rules: HouseRules) -> tuple[int, int]:
        """Return a standard armor's or shield's Defense against other types, and its own."""
        standard = {
            ARMOR: (rules.armor, rules.armor_matched),
            SHIELD: (rules.shield, rules.shield_matched),
        }
        plain, matched = standard[self.kind] if self.slug and self.kind in standard else (0, 0)
        if isinstance(entry := self.own_entry, book.Protection):
            if entry.defense is not None:
                plain, matched = entry.defense, min(entry.defense, matched)
            if entry.defense_matched is not None:
                matched = entry.defense_matched
        return plain, matched

    def term(self, value: int, *, ruling: bool = False) -> Term:
        is_own = self.own_entry is not None
        return Term(self.name, value, ruling and not is_own, is_own)

    @property
    def can_equip(self) -> bool:
        return bool(self.quantity and (self.kind != OTHER or self.bonus or self.defense))


@lru_cache(maxsize=64)
def standard_gear(rulebook: Rulebook) -> dict[str, Gear]:
    """Return every item that these rules describe, by slug."""

    def gear(entry: book.Entry, kind: str, **facts: Any) -> Gear:
        own_entry = entry if entry.source else None
        return Gear(entry.name, entry.slug, kind, **facts, own_entry=own_entry)

    def weapon(entry: book.Weapon) -> Gear:
        facts = {name: getattr(entry, name) for name in ("type", "damage", "range_step", "note")}
        return gear(entry, RANGED if entry.range_step else MELEE, **facts)

    every = [
        *map(weapon, rulebook.weapons.values()),
        *(gear(armor, ARMOR, type=armor.type) for armor in rulebook.armors.values()),
        *(gear(shield, SHIELD, type=shield.type) for shield in rulebook.shields.values()),
        *(
            gear(item, OTHER, note=item.note, bonus=item.bonus, bonus_to=item.bonus_to)
            for item in rulebook.kit.values()
        ),
    ]
    return {item.slug: item for item in every}


STANDARD_GEAR = standard_gear(BOOK)


def names_of_gear(rulebook: Rulebook) -> list[str]:
    """Return the names of the standard items that are on offer."""
    every = standard_gear(rulebook).values()
    return [item.name for item in every if item.slug not in rulebook.hidden]


@dataclass(frozen=True)
class Effect:
    """An effect from the rules, named by its slug, or else a free-form modifier."""

    key: str
    label: str = ""
    to: str = ""
    value: int = 0
    on: bool = True  # a free-form one is kept while it is off
    # The time that it has left, or 0 if it has no limit. It is the same effect as time passes.
    minutes: int = field(default=0, compare=False)
    # Its entry, where that isn't simply the book's.
    own_entry: book.Effect | None = field(default=None, compare=False)

    @classmethod
    def of(cls, key: str, rulebook: Rulebook, **facts: Any) -> "Effect":
        entry = rulebook.effects.get(key)
        return cls(key, **facts, own_entry=entry if entry and entry.source else None)

    def as_dict(self) -> dict[str, Any]:
        """Return what is stored of it."""
        return {name: value for name, value in vars(self).items() if name != "own_entry"}

    @property
    def entry(self) -> book.Effect | None:
        return self.own_entry or book.EFFECTS.get(self.key)

    @property
    def is_custom(self) -> bool:
        return self.entry is None

    @property
    def name(self) -> str:
        return self.label or (self.entry.name if self.entry else self.key)

    @property
    def modifiers(self) -> dict[str, int]:
        if self.entry:
            return self.entry.modifiers
        return {self.to: self.value} if self.to else {}

    @property
    def ends_on_attack(self) -> bool:
        return bool(self.entry and self.entry.ends_on_attack)


def switched_on(effects: tuple[Effect, ...], new: Effect) -> tuple[Effect, ...]:
    def source(effect: Effect) -> str:
        return (effect.entry and effect.entry.talent) or effect.key

    return (*(effect for effect in effects if source(effect) != source(new)), new)


def after_attacking(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    return tuple(effect for effect in effects if not effect.ends_on_attack)


def starting_gear(build: Build) -> list[str]:
    return [slug for field in GEAR for slug in build.picks(field)]


@dataclass(frozen=True)
class Kit:
    build: Build
    gear: tuple[Gear, ...] = ()
    effects: tuple[Effect, ...] = ()
    rules: HouseRules = DEFAULT_RULES

    @classmethod
    def starting(cls, build: Build, rules: HouseRules = DEFAULT_RULES) -> "Kit":
        """Return a kit with the gear that the build names.

        Any that the rules don't know has only a name.
        """
        known = standard_gear(build.rulebook)
        gear = (
            replace(known[slug], equipped=True, key=slug) if slug in known else Gear(slug)
            for slug in starting_gear(build)
        )
        return cls(build, tuple(gear), (), rules)

    @property
    def rulebook(self) -> Rulebook:
        return self.build.rulebook

    @property
    def equipped(self) -> list[Gear]:
        return [item for item in self.gear if item.equipped and item.can_equip]

    def terms(self, *targets: str) -> Iterator[Term]:
        """Yield what effects and worn things add to any of these targets."""
        for item in self.equipped:
            if not item.is_weapon and item.bonus_to in targets:
                yield item.term(item.bonus)
        for effect in self.effects:
            value = sum(effect.modifiers.get(target, 0) for target in targets) if effect.on else 0
            yield Term(effect.name, value, own=effect.own_entry is not None)
