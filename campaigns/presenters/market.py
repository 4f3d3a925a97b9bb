"""The market as one character or one party sees it, in plain values that a part can be keyed by."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rules.engine.house_rules import HouseRules
from rules.engine.kit import Gear, standard_gear
from rules.engine.loot import name_key
from rules.engine.market import SHELVES, Market, Ware

from ..models import Campaign, Character, Person
from ..queries.market import price_field, sold_out
from .inventory import present_item

SELL = "sell"  # what the holder has, which is shown as one more shelf
SHELF_TITLES = SHELVES | {SELL: "Sell"}


@dataclass(frozen=True)
class WareRow:
    id: str
    name: str
    offer: str  # what its button sends
    price: int
    detail: str
    fiction: str
    held: int
    short_by: int  # the credits that the buyer lacks


@dataclass(frozen=True)
class SaleRow:
    gear: Gear
    price: int  # 0 if the market won't buy it

    @property
    def key(self) -> str:
        return self.gear.key

    @property
    def offer(self) -> str:
        return f"{self.price} {self.gear.key}"

    @property
    def price_of_all(self) -> int:
        return self.price * self.gear.quantity


@dataclass(frozen=True)
class SoldRow:
    """A row in the place of what was sold, so that a second tap can't sell the next thing."""

    key: str
    name: str
    credits: int
    undo: str  # the trade's uid, if the reader made it

    is_sold = True


@dataclass(frozen=True)
class Shelf:
    name: str
    wares: Sequence[WareRow] = ()
    sales: Sequence[SaleRow | SoldRow] = ()

    @property
    def title(self) -> str:
        return SHELF_TITLES[self.name]


def present_shelf(
    name: str, market: Market, carried: Iterable[Gear], funds: int, rules: HouseRules
) -> Shelf:
    if name == SELL:
        return Shelf(name, sales=[present_sale(market, item) for item in carried if item.quantity])
    held = Counter[str]()
    for item in carried:
        held[_kind_of(item)] += item.quantity

    def row(ware: Ware) -> WareRow:
        price, gear = ware.price or 0, standard_gear(market.rulebook).get(ware.slug)
        return WareRow(
            price_field(ware.key),
            ware.name,
            offer=f"{price} {ware.key}",
            price=price,
            detail=present_item(gear, rules).detail if gear else ware.note,
            fiction=ware.fiction,
            held=held[_kind_of(ware)],
            short_by=max(price - funds, 0),
        )

    return Shelf(name, wares=[row(ware) for ware in market.on_sale(name)])


def with_sold_rows(shelf: Shelf, holder: Character | Campaign, reader: Person) -> Shelf:
    """Return the shelf with a row for each thing that was sold this evening, where it stood."""
    if shelf.name != SELL:
        return shelf
    rows = list(shelf.sales)
    for trade in sold_out(holder):
        keys, facts = [row.key for row in rows], trade.after
        key, above = facts["gap"]["key"], facts["gap"]["above"]
        if key not in keys:
            undo = trade.uid if trade.person_id == reader.pk else ""
            place = keys.index(above) if above in keys else len(rows)
            rows.insert(place, SoldRow(key, facts["name"], facts["credits"], undo))
    return replace(shelf, sales=rows)


def present_sale(market: Market, item: Gear) -> SaleRow:
    return SaleRow(item, market.sells_for(item))


def _kind_of(thing: Gear | Ware) -> str:
    return thing.slug or name_key(thing.name)
