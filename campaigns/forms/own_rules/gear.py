"""The editor's questions about weapons, armor, shields and kit."""

from collections.abc import Iterable

from rules.engine import book, bounds
from rules.engine.packs.pack import Row

from ...queries.market import price_text
from ...queries.versions import Facts
from ..base import ModifierField
from ..market import PriceField
from .parts import DiceTextField, FormPart, Group, line, number, one_of

TYPES = {kind: kind.capitalize() for kind in book.ATTACK_TYPES}


class PricedPart(FormPart):
    def price(self) -> Group:
        field = PriceField(
            label="Price in credits",
            help_text="Optional. With a price, it is on sale in the market.",
            required=False,
            most=bounds.MAX_PRICE,
        )
        return Group("", {"price": field})

    def read(self, row: Row) -> Facts:
        return super().read(row) | {"price": price_text(row.get("price"))}

    def write(self, facts: Facts) -> Row:
        return super().write(facts) | {"price": int(facts["price"]) if facts["price"] else None}


class WeaponPart(PricedPart):
    START = {"type": "conventional", "damage": "1d6"}

    def make_groups(self) -> Iterable[Group]:
        yield self.words(note=line("A note for the sheet", "Optional, such as “can be concealed”."))
        fields = {
            "type": one_of("Type", TYPES),
            "damage": DiceTextField(label="Damage", help_text="Such as 1d6+1."),
            "range_step": number("Range step in feet", bounds.MAX_FEET, "Empty: a melee weapon."),
        }
        yield Group("Numbers", fields, is_compact=True)
        yield self.price()
        yield self.picture()

    def write(self, facts: Facts) -> Row:
        return super().write(facts) | {"range_step": facts["range_step"] or 0}


class ProtectionPart(PricedPart):
    START = {"type": "conventional"}

    def make_groups(self) -> Iterable[Group]:
        yield self.words()
        fields = {
            "type": one_of("Best against", TYPES),
            "defense": number("Defense", 0, least=-bounds.MAX_MODIFIER),
            "defense_matched": number("Against its type", 0, least=-bounds.MAX_MODIFIER),
        }
        advice = "Lower is better, so use numbers such as −2. Leave them empty for the usual ones."
        yield Group("Numbers", fields, advice, is_compact=True)
        yield self.price()
        yield self.picture()


class KitPart(PricedPart):
    START = {"bonus_to": "bab"}

    def make_groups(self) -> Iterable[Group]:
        yield self.words(note=line("What it is for", "Optional. The sheet shows it."))
        fields = {
            "bonus": ModifierField(label="Bonus"),
            "bonus_to": one_of("Applies to", book.MODIFIER_TARGETS),
        }
        yield Group("While it is equipped", fields, "Most kit changes no number.")
        yield self.price()
        yield self.picture()

    def read(self, row: Row) -> Facts:
        return super().read(self.START | row)

    def write(self, facts: Facts) -> Row:
        return super().write(facts) | {"bonus": facts["bonus"] or 0}
