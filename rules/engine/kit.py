"""A build together with what it carries, and the effects that it is under."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from . import book
from .action import Term
from .build import GEAR, Build
from .house_rules import DEFAULT_RULES, HouseRules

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

    @classmethod
    def of(cls, slug: str, **own: Any) -> "Gear":
        """A standard item with its own changes laid over it. With no slug, just those."""
        if slug not in STANDARD_GEAR:
            return cls(**own)
        standard = STANDARD_GEAR[slug]
        changes = {name: value for name, value in own.items() if value}
        for fixed in ("kind", "type", "range_step"):
            changes.pop(fixed, None)
        return replace(standard, **changes | {"quantity": own.get("quantity", 1)})

    @property
    def is_weapon(self) -> bool:
        return self.kind in (MELEE, RANGED)

    def protection(self, rules: HouseRules) -> tuple[int, int]:
        """A standard armor's or shield's Defense: against other types, and against its own."""
        standard = {
            ARMOR: (rules.armor, rules.armor_matched),
            SHIELD: (rules.shield, rules.shield_matched),
        }
        return standard[self.kind] if self.slug and self.kind in standard else (0, 0)

    @property
    def can_equip(self) -> bool:
        return bool(self.quantity and (self.kind != OTHER or self.bonus or self.defense))


STANDARD_GEAR = (
    {
        slug: Gear(
            w.name,
            slug,
            RANGED if w.range_step else MELEE,
            w.type,
            w.damage,
            w.range_step,
            note=w.note,
        )
        for slug, w in book.WEAPONS.items()
    }
    | {slug: Gear(a.name, slug, ARMOR, a.type) for slug, a in book.ARMORS.items()}
    | {slug: Gear(s.name, slug, SHIELD, s.type) for slug, s in book.SHIELDS.items()}
)


@dataclass(frozen=True)
class Effect:
    """One of the book's, by its slug, or else a free-form modifier."""

    key: str
    label: str = ""
    to: str = ""
    value: int = 0
    on: bool = True  # a free-form one is kept while it is off
    # The time that it has left, or 0 if it has no limit. It is the same effect as time passes.
    minutes: int = field(default=0, compare=False)

    @property
    def is_custom(self) -> bool:
        return self.key not in book.EFFECTS

    @property
    def name(self) -> str:
        return self.label or book.EFFECTS[self.key].name

    @property
    def modifiers(self) -> dict[str, int]:
        return {self.to: self.value} if self.is_custom else book.EFFECTS[self.key].modifiers


def switched_on(effects: tuple[Effect, ...], new: Effect) -> tuple[Effect, ...]:
    def source(effect: Effect) -> str:
        return (not effect.is_custom and book.EFFECTS[effect.key].talent) or effect.key

    return (*(effect for effect in effects if source(effect) != source(new)), new)


def after_attacking(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    return tuple(e for e in effects if e.is_custom or not book.EFFECTS[e.key].ends_on_attack)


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
        """With the gear that the build names. Any that the rules don't know is just a name."""
        gear = (
            Gear.of(slug, equipped=True, key=slug) if slug in STANDARD_GEAR else Gear(slug)
            for slug in starting_gear(build)
        )
        return cls(build, tuple(gear), (), rules)

    @property
    def equipped(self) -> list[Gear]:
        return [item for item in self.gear if item.equipped and item.can_equip]

    def terms(self, *targets: str) -> Iterator[Term]:
        """What effects and worn things add to any of these."""
        for item in self.equipped:
            if not item.is_weapon and item.bonus_to in targets:
                yield Term(item.name, item.bonus)
        for effect in self.effects:
            yield Term(
                effect.name, effect.on * sum(effect.modifiers.get(target, 0) for target in targets)
            )
