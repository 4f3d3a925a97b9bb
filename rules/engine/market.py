"""What things cost and what they sell for: the list prices, with a referee's laid over them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from . import book
from .kit import Gear
from .loot import name_key, standard_slug
from .rulebook import BOOK, Rulebook
from .sites.lore import Find, lore_of

WEAPONS, ARMOR, KIT = "weapons", "armor", "kit"
SHELVES = {WEAPONS: "Weapons", ARMOR: "Armor", KIT: "Kit"}
_SHELF_OF_SECTION = {"weapons": WEAPONS, "armors": ARMOR, "shields": ARMOR, "kit": KIT}
# This begins the key of a standard item, whose price must outlast a change of its name. Any other
# key is a name.
BY_SLUG = "rules:"

Prices = Mapping[str, int | None]  # None takes a thing off sale.


@dataclass(frozen=True)
class Ware:
    name: str
    price: int | None = None  # None if it isn't on sale
    list_price: int | None = None
    slug: str = ""
    shelf: str = KIT
    fiction: str = ""
    note: str = ""  # which goes with a plain item to its buyer
    is_usually_sold: bool = True

    @property
    def key(self) -> str:
        return BY_SLUG + self.slug if self.slug else self.name

    @property
    def usual_price(self) -> int | None:
        """Return what it costs unless a referee says otherwise."""
        return self.list_price if self.is_usually_sold else None

    @property
    def sells_for(self) -> int:
        """Return what one fetches, rounded down. A thing that isn't on sale still has its worth."""
        worth = self.list_price if self.price is None else self.price
        return (worth or 0) * book.MARKET.percent_paid // 100


@dataclass(frozen=True)
class Market:
    rulebook: Rulebook = BOOK
    prices: Prices = field(default_factory=dict)  # by a ware's key
    is_closed: bool = False

    @property
    def wares(self) -> list[Ware]:
        """Return what is on the list or has been priced, whether or not it is on sale."""
        return list(self._wares.values())

    def on_sale(self, shelf: str) -> list[Ware]:
        return [ware for ware in self.wares if ware.shelf == shelf and ware.price is not None]

    def ware(self, key: str) -> Ware:
        """Return the ware with this key or name. One that the market doesn't know has no price."""
        return self._wares.get(self._identity(key)) or _unlisted(key, self.rulebook)

    def sells_for(self, item: Gear) -> int:
        """Return what one fetches. A renamed standard item sells as such, until it is priced."""
        if item.slug:
            named = self._wares.get(name_key(item.name))
            is_priced = named and named.list_price is None
            return (named if named and is_priced else self.ware(BY_SLUG + item.slug)).sells_for
        return self.ware(item.name).sells_for

    def with_prices(self, changes: Prices) -> dict[str, int | None]:
        """Return the referee's prices after these changes, less any that are just the usual."""
        prices = dict(self.prices)
        for key, price in changes.items():
            ware, identity = self.ware(key), self._identity(key)
            prices = {k: each for k, each in prices.items() if self._identity(k) != identity}
            if price != ware.usual_price:
                prices[ware.key] = price
        return prices

    @cached_property
    def _wares(self) -> dict[str, Ware]:
        wares = {ware.key: ware for ware in _standard_wares(self.rulebook)}
        for kit in book.MARKET.plain_kit:  # A pack's item of the same name takes its place.
            plain = Ware(kit.name, kit.price, kit.price, fiction=kit.fiction)
            wares.setdefault(self._identity(kit.name), plain)
        for key, price in self.prices.items():
            identity = self._identity(key)
            # A standard item's price may have outlived the pack that made it.
            if identity in wares or (identity and not key.startswith(BY_SLUG)):
                ware = wares.get(identity) or _unlisted(key, self.rulebook)
                wares[identity] = replace(ware, price=price)
        return wares

    def _identity(self, key: str) -> str:
        """Return what all the ways to name one ware have in common."""
        if key.startswith(BY_SLUG):
            return key
        slug = standard_slug(key, self.rulebook)
        return BY_SLUG + slug if slug else name_key(key)


def _standard_wares(rulebook: Rulebook) -> Iterator[Ware]:
    for section, shelf in _SHELF_OF_SECTION.items():
        for slug, entry in rulebook.section(section).items():
            assert isinstance(entry, book.Priced)
            is_offered = slug not in rulebook.hidden
            yield Ware(
                entry.name,
                price=entry.price if is_offered else None,
                list_price=entry.price,
                slug=slug,
                shelf=shelf,
                fiction=entry.fiction,
                is_usually_sold=is_offered,
            )


def _unlisted(name: str, rulebook: Rulebook) -> Ware:
    if find := salvage_named(name, rulebook):
        return Ware(find.name, list_price=find.price, note=find.note, is_usually_sold=False)
    return Ware(" ".join(name.split()))


def salvage_named(name: str, rulebook: Rulebook) -> Find | None:
    key = name_key(name)
    return next((find for find in lore_of(rulebook).salvage if name_key(find.name) == key), None)
