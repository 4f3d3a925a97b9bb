from dataclasses import dataclass

from rules.engine import book
from rules.engine.house_rules import HouseRules
from rules.engine.kit import RANGED, WORN_SINGLY, Gear
from rules.engine.words import signed, true_minus


@dataclass(frozen=True)
class ItemView:
    gear: Gear
    detail: str

    def __str__(self) -> str:
        count = f" × {self.gear.quantity:,}" if self.gear.quantity != 1 else ""
        facts = "; ".join(filter(None, ["equipped" * self.gear.equipped, self.detail]))
        return f"{self.gear.name}{count}" + (f" ({facts})" if facts else "")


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
