from dataclasses import dataclass

from rules.engine import book
from rules.engine.house_rules import HouseRules
from rules.engine.kit import ARMOR, MELEE, RANGED, SHIELD, WORN_SINGLY, Gear
from rules.engine.words import signed, true_minus

STANDARD_ICONS = {
    slug: entry.icon
    for entries in (book.WEAPONS, book.ARMORS, book.SHIELDS)
    for slug, entry in entries.items()
}
# An item of someone's own design borrows the picture of a standard one of its kind.
LOOKS_LIKE = {
    MELEE: "sword",
    RANGED: "laser-pistol",
    ARMOR: "sonic-armor",
    SHIELD: "conventional-shield",
}


@dataclass(frozen=True)
class ItemView:
    gear: Gear
    detail: str

    @property
    def icon(self) -> str:
        return icon_of(self.gear)

    def __str__(self) -> str:
        count = f" × {self.gear.quantity:,}" if self.gear.quantity != 1 else ""
        facts = "; ".join(filter(None, ["equipped" if self.gear.equipped else "", self.detail]))
        return f"{self.gear.name}{count}" + (f" ({facts})" if facts else "")


def icon_of(item: Gear) -> str:
    """Return a standard item's own picture, or else the one for its kind."""
    if item.own_entry:
        return item.own_entry.icon
    return STANDARD_ICONS.get(item.slug or LOOKS_LIKE.get(item.kind, ""), "backpack")


def present_item(item: Gear, rules: HouseRules) -> ItemView:
    parts = []
    if item.is_weapon:
        parts.append(weapon_detail(item))
    if item.kind in WORN_SINGLY:
        parts.append(item.kind)
    if item.slug and item.kind in WORN_SINGLY:
        parts.append(protection_detail(item, rules))
    elif item.defense:
        parts.append(f"Defense {signed(item.defense)}")
    if item.bonus:
        to = "to hit" if item.is_weapon else f"to {book.MODIFIER_TARGETS[item.bonus_to].lower()}"
        parts.append(f"{signed(item.bonus)} {to}")
    return ItemView(item, ", ".join(filter(None, [*parts, item.note])))


def weapon_detail(weapon: Gear) -> str:
    reach = f"range step {weapon.range_step} ft" if weapon.range_step else "ranged"
    reach = reach if weapon.kind == RANGED else "melee"
    return f"{true_minus(weapon.damage)} {weapon.type}, {reach}".strip()


def protection_detail(item: Gear, rules: HouseRules) -> str:
    plain, matched = (value + item.defense for value in item.protection(rules))
    return f"Defense {signed(plain)}, or {signed(matched)} against {item.type}"
