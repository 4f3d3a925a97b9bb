import pytest

from rules.engine import book
from rules.engine.kit import STANDARD_GEAR, Gear
from rules.engine.loot import Stack, merged, standard_slug
from rules.engine.market import KIT, WEAPONS, Market
from rules.engine.refusal import Refusal
from rules.engine.sites.lore import our_lore

from ..packs import compiled, pack

LIST_PRICES = {
    10: ["knife"],
    30: ["sword"],
    50: ["pistol"],
    75: ["laser-shield", "sonic-shield", "conventional-shield"],
    80: ["laser-sword", "sonic-sword"],
    100: ["laser-pistol", "sonic-pistol", "rifle"],
    150: ["laser-armor", "sonic-armor", "conventional-armor"],
    200: ["laser-rifle", "sonic-rifle"],
}
BOW = {"slug": "x.bow", "name": "Bow", "type": "conventional", "damage": "1d6"}


def shelf(market, name):
    return {ware.name: ware.price for ware in market.on_sale(name)}


def test_standard_gear_has_its_list_prices():
    expected = {slug: price for price, slugs in LIST_PRICES.items() for slug in slugs}
    assert {ware.slug: ware.price for ware in Market().wares if ware.slug} == expected


def test_plain_kit_is_cheap_and_is_only_a_name():
    kit = Market().on_sale(KIT)
    assert len(kit) == len(book.MARKET.plain_kit) >= 20
    assert all(5 <= ware.price <= 100 and ware.fiction for ware in kit)
    assert not any(ware.slug or standard_slug(ware.name) for ware in kit)
    assert Market().ware("holy  WATER").price == 25


@pytest.mark.parametrize(
    ("item", "prices", "paid"),
    [
        (STANDARD_GEAR["laser-shield"], {}, 37),
        (STANDARD_GEAR["rifle"], {"rules:rifle": 300}, 150),
        (STANDARD_GEAR["rifle"], {"rules:rifle": None}, 50),
        (STANDARD_GEAR["rifle"], {"rules:rifle": 0}, 0),
        (Gear.of("rifle", name="Old Faithful"), {}, 50),
        (Gear.of("rifle", name="Old Faithful"), {"old faithful": 900}, 450),
        (Gear.of("knife", name="Vacuum suit"), {}, 5),
        (Gear("holywater"), {}, 12),
        (Gear("A shiny pebble"), {}, 0),
    ],
)
def test_things_sell_for_half(item, prices, paid):
    assert Market(prices=prices).sells_for(item) == paid


def test_salvage_is_bought_but_not_sold_until_it_is_priced():
    find = our_lore().salvage[0]
    assert Market().sells_for(Gear(find.name.upper())) == find.price // 2
    assert Market().ware(find.name).price is None
    ware = Market(prices={find.name.lower(): 7}).on_sale(KIT)[-1]
    assert (ware.name, ware.price, ware.note) == (find.name, 7, find.note)


def test_only_prices_that_differ_are_kept_and_each_once():
    market = Market(prices={"Jet pack": 900, "rules:knife": 12, "Lamp": 1, "Kite": 3})
    changes = {"JETPACK": 800, "knife": 10, "lamp": None, "kite": None, "Flak plate": 0}
    expected = {"Jet pack": 800, "Lamp": None, "rules:conventional-armor": 0}
    assert market.with_prices(changes) == expected


def test_a_packs_gear_is_on_sale_if_it_has_a_price_and_isnt_hidden():
    sling = BOW | {"slug": "x.sling", "name": "Sling"}
    weapons = [BOW | {"price": 45}, sling, {"slug": "knife", "name": "Shiv"}]
    medkit = {"slug": "x.medkit", "name": "Medkit", "bonus": 1, "price": 500}
    rulebook = compiled(pack(weapons=weapons, kit=[medkit], hide=["sword"]))
    market = Market(rulebook, {"rules:knife": 4, "rules:gone.axe": 9, " ": 1})
    sold = shelf(market, WEAPONS)
    assert (sold["Bow"], sold["Shiv"]) == (45, 4)
    assert not {"Sling", "Sword"} & sold.keys()
    assert market.sells_for(Gear.of("sword", rulebook)) == 15
    assert len(market.on_sale(KIT)) == len(book.MARKET.plain_kit)
    assert shelf(market, KIT)["Medkit"] == 500


@pytest.mark.parametrize("price", [-1, 1.5, "dear", 10**10])
def test_a_pack_with_a_bad_price_is_refused(price):
    with pytest.raises(Refusal, match="price"):
        compiled(pack(weapons=[BOW | {"price": price}]))


def test_loot_that_differs_only_in_case_or_spacing_is_one_stack():
    assert merged([Stack("Medkit"), Stack("med kit", 2)]) == [Stack("Medkit", 3)]
