import re

import pytest
from django.urls import reverse

from campaigns.actions import campaigns, inventory, market, prices, purse, undo
from campaigns.actions import characters as making
from campaigns.models import Change, Session
from campaigns.queries.market import market_of, price_field
from rules.engine.loot import Stack
from rules.engine.refusal import Refusal

from ..factories import WARRIOR, PersonFactory
from ..helpers import AWKWARD_NAME, Table, client_for, form_data, fresh, text_of
from ..packs import install, pack


@pytest.fixture
def rook(table):
    rook = table.add("Mara", "Rook")
    inventory.change_credits(table.referee, rook, 100)
    return rook


@pytest.fixture
def mara(table, rook):
    return client_for(table.holder("Mara"))


def shop(character, shelf="kit"):
    return f"{character.get_absolute_url()}?tab=gear&market={shelf}"


def trade(client, character, **sent):
    url, headers = reverse("character_trade", args=[character.uid]), {"Referer": shop(character)}
    return client.post(url, sent, follow=True, headers=headers)


def trade_for_party(client, campaign, **sent):
    url = reverse("market_trade", args=[campaign.uid])
    return client.post(url, sent, follow=True, headers={"Referer": url.removesuffix("trade/")})


def undo_last(client, character):
    return trade(client, character, undo=client.get(shop(character)).context["last_trade"].uid)


def state(character):
    items = {item.gear.name: (item.quantity, item.equipped) for item in character.items.all()}
    return fresh(character).credits, items


def plain(items):
    return [(item.name, item.quantity) for item in items.filter(slug="")]


def rifle_of(character):
    return character.items.get(slug="laser-rifle").uid


def test_buying_pays_and_stacks(table, rook, mara):
    inventory.add_item(table.referee, rook, {"name": "holy water"})
    assert 'value="25 Holy water"' in mara.get(shop(rook)).text
    page = trade(mara, rook, buy="25 Holy water", quantity=2)
    assert "Rook bought Holy water × 2 for 50 credits. Rook now has 50." in text_of(page)
    trade(mara, rook, buy="10 rules:knife")
    assert (fresh(rook).credits, plain(rook.items)) == (40, [("Holy water", 3)])
    assert rook.items.get(slug="knife").gear.damage == "1d6-1"


def test_what_is_too_dear_stays_in_view_and_says_why(rook, mara):
    before = state(rook)
    assert "Buy Flak plate for 150 50 short" in text_of(mara.get(shop(rook, "armor")))
    page = trade(mara, rook, buy="150 rules:conventional-armor")
    assert "Flak plate costs 150 credits, and Rook has only 100." in text_of(page)
    assert state(rook) == before


@pytest.mark.parametrize(
    ("price", "buying", "selling"),
    [
        (60, "now costs 60 credits, not 200", "now sells for 30 credits, not 100"),
        (0, "now costs 0 credits, not 200", "pays nothing for Laser rifle"),
    ],
)
def test_a_price_that_has_changed_is_not_used(table, rook, mara, price, buying, selling):
    prices.set_prices(table.referee, table.campaign, {"rules:laser-rifle": price, "Lamp": None})
    before = state(rook)
    assert buying in text_of(trade(mara, rook, buy="200 rules:laser-rifle"))
    assert selling in text_of(trade(mara, rook, sell=f"100 {rifle_of(rook)}"))
    assert "Lamp isn't on sale" in text_of(trade(mara, rook, buy="10 Lamp"))
    assert state(rook) == before


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        ({}, "Choose something"),
        ({"buy": "-5 Lamp"}, "Reload the page"),
        ({"buy": "10 Lamp", "quantity": "0"}, "A quantity runs from 1"),
        ({"buy": "10 rules:nothing"}, "isn't on sale"),
        ({"sell": "5 nothing"}, "already been sold or moved"),
        ({"sell": "5 nothing", "agreed": ""}, "Type the price"),
        ({"undo": "nothing"}, "already been undone"),
    ],
)
def test_bad_input_is_named(rook, mara, sent, said):
    before = state(rook)
    assert said in text_of(trade(mara, rook, **sent))
    assert state(rook) == before


def test_a_sale_sent_again_counts_once_though_its_item_has_gone(rook, mara):
    sent = form_data(mara.get(reverse("item", args=[rifle_of(rook)])), "sell")
    trade(mara, rook, **sent)
    assert "already saved" in text_of(trade(mara, rook, **sent))
    assert fresh(rook).credits == 200
    assert not rook.items.filter(slug="laser-rifle").exists()


def test_only_what_the_seller_has_can_be_sold(table, rook, mara):
    other = table.add("Theo", "Quill")
    assert "already been sold" in text_of(trade(mara, rook, sell=f"100 {rifle_of(other)}"))
    page = trade(mara, rook, sell=f"100 {rifle_of(rook)}", quantity=2)
    assert "only Laser rifle × 1 to sell" in text_of(page)
    assert fresh(rook).credits == 100


@pytest.mark.parametrize("in_a_campaign", [True, False])
def test_trades_are_undone_latest_first(table, in_a_campaign):
    person = table.holder("Mara")
    seat = table.seat("Mara") if in_a_campaign else None
    rook, client = making.create_character(person, WARRIOR, player=seat), client_for(person)
    states = [state(rook)]
    for sent in ({"sell": f"100 {rifle_of(rook)}"}, {"buy": "10 Lamp"}, {"buy": "10 Lamp"}):
        trade(client, rook, **sent)
        states.append(state(rook))
    assert [credits for credits, _ in states] == [0, 100, 90, 80]
    prices.set_prices(table.referee, table.campaign, {"Lamp": 70})
    prices.set_closed(table.referee, table.campaign, closed=True)
    for earlier in reversed(states[:-1]):
        undo_last(client, rook)
        assert state(rook) == earlier
    assert client.get(shop(rook)).context["last_trade"] is None


def test_outside_a_campaign_an_undo_needs_the_goods_and_the_credits(db):
    person = PersonFactory()
    rook, client = making.create_character(person, WARRIOR), client_for(person)
    market.sell(person, rook, rifle_of(rook), 100)
    sale = Change.objects.latest("id")
    market.buy(person, rook, "Lamp", 10)
    inventory.remove_item(person, rook.items.get(name="Lamp"))
    before = state(rook)
    assert "no longer has what was bought" in text_of(undo_last(client, rook))
    assert "has only 90 credits" in text_of(trade(client, rook, undo=sale.uid))
    assert state(rook) == before


def test_a_closed_market_leaves_only_the_referees_gifts_and_deals(table, rook, mara):
    prices.set_closed(table.referee, table.campaign, closed=True)
    before, sale = state(rook), f"100 {rifle_of(rook)}"
    for sent in ({"buy": "10 Lamp"}, {"sell": sale}):
        assert "The referee can open it." in text_of(trade(mara, rook, **sent))
    assert trade(mara, rook, buy="10 Lamp", free="on").status_code == 404
    assert trade(mara, rook, sell=sale, agreed="999").status_code == 404
    assert state(rook) == before
    trade(table.client, rook, buy="10 Lamp", free="on")
    trade(table.client, rook, sell=sale, agreed="1,200")
    assert (fresh(rook).credits, plain(rook.items)) == (1300, [("Lamp", 1)])


def test_the_party_trades_with_its_purse_and_its_stash(table, mara):
    campaign = table.campaign
    purse.change_purse(table.referee, campaign, 60)
    trade_for_party(mara, campaign, buy="25 Holy water", quantity=2)
    assert "the purse has only 10" in text_of(trade_for_party(mara, campaign, buy="25 Holy water"))
    page = trade_for_party(mara, campaign, sell=f"12 {campaign.stash.get().uid}")
    assert (fresh(campaign).purse, plain(campaign.stash)) == (22, [("Holy water", 1)])
    sale, theo = page.context["last_trade"].uid, client_for(table.holder("Theo"))
    assert trade_for_party(theo, campaign, undo=sale).status_code == 404
    trade_for_party(mara, campaign, undo=sale)
    assert (fresh(campaign).purse, plain(campaign.stash)) == (10, [("Holy water", 2)])


def test_a_table_with_its_own_purse_pays_from_it(db):
    table = Table(kind="open")
    session = table.play(table.add("Mara", "Rook"), outcome="")
    Session.objects.update(purse=40)
    trade_for_party(table.client, table.campaign, buy="10 Lamp", session=session.uid)
    assert (fresh(session).purse, fresh(table.campaign).purse) == (30, 0)
    assert session.events.last().summary == "The party bought Lamp for 10 credits"


def test_spectators_and_archives_show_prices_and_no_buttons(table, rook, mara):
    url, gran = reverse("market", args=[table.campaign.uid]), table.holder("Gran", "spectator")
    pages = [client_for(gran).get(url)]
    campaigns.set_state(table.referee, table.campaign, "archived")
    pages.append(mara.get(url))
    assert all("Holy water" in page.text and 'name="buy"' not in page.text for page in pages)
    assert 'name="buy"' not in mara.get(shop(rook)).text
    with pytest.raises(Refusal, match="archived"):
        market.buy(table.referee, rook, "Lamp", 10)


class TestPrices:
    KNIFE, LAMP = price_field("rules:knife"), price_field("Lamp")

    @pytest.fixture(autouse=True)
    def open_form(self, table):
        self.client, self.url = table.client, reverse("market_prices", args=[table.campaign.uid])
        self.form = form_data(self.client.get(self.url), "seen")

    def save(self, typed):
        return self.client.post(self.url, self.form | typed, follow=True)

    def test_they_are_changed_undone_and_reset(self, table):
        self.client.post(self.url, {"name": AWKWARD_NAME, "price": "9"})
        self.save({self.KNIFE: "0", self.LAMP: ""})
        own = {AWKWARD_NAME: 9, "rules:knife": 0, "Lamp": None}
        assert fresh(table.campaign).prices == own
        assert "<b>" not in self.client.post(self.url, {"reset": ""}, follow=True).text
        assert fresh(table.campaign).prices == {AWKWARD_NAME: 9}
        undo.undo(table.referee, Change.objects.latest("id"))
        assert fresh(table.campaign).prices == own

    def test_two_referees_changes_both_count_unless_they_clash(self, table):
        prices.set_prices(table.referee, table.campaign, {"rules:knife": 15})
        self.save({self.LAMP: "12"})
        assert fresh(table.campaign).prices == {"rules:knife": 15, "Lamp": 12}
        assert "someone else made this “15”" in text_of(self.save({self.KNIFE: "20"}))
        assert fresh(table.campaign).prices["rules:knife"] == 15

    def test_a_bad_one_saves_nothing_and_loses_nothing(self, table):
        page = self.save({self.KNIFE: "-3", self.LAMP: "12"})
        assert list(page.context["form"].errors) == [self.KNIFE]
        assert form_data(page, "seen")[self.LAMP] == ["12"]
        assert fresh(table.campaign).prices == {}


def test_a_packs_gear_is_priced_by_name_and_bought_with_its_numbers(table, rook):
    bow = {"slug": "x.bow", "name": "Bow", "type": "conventional", "damage": "1d8"}
    install(table, pack(weapons=[bow]))
    prices.price_by_name(table.referee, table.campaign, "BOW", 45)
    market.buy(table.referee, rook, "rules:x.bow", 45)
    rook = fresh(rook)
    assert (rook.credits, rook.items.get(slug="x.bow").gear.damage) == (55, "1d8")


@pytest.mark.parametrize(("typed", "price"), [("45", 45), ("0", 0), ("", None), (None, 10)])
def test_the_rules_editor_sets_a_price(table, typed, price):
    url = reverse("own_rules_entry", args=[table.campaign.uid, "weapons", "knife"])
    form = form_data(table.client.get(url), "damage") | {"name": "Shiv", "save": ""}
    assert form.pop("price") == ["10"]
    table.client.post(url, form if typed is None else form | {"price": typed})
    ware = market_of(fresh(table.campaign)).ware("rules:knife")
    assert (ware.name, ware.price) == ("Shiv", price)


def test_one_stack_on_every_path(table, rook):
    referee, campaign = table.referee, table.campaign
    inventory.add_item(referee, rook, {"name": "Medkit"})
    inventory.add_item(referee, rook, {"name": "medkit", "note": "Smells of mint"})
    purse.give_item(referee, campaign, Stack("MED KIT"), rook)
    inventory.add_item(referee, campaign, {"name": "med kit"})
    inventory.give(referee, campaign.stash.get(), rook, 1)
    market.buy(referee, rook, "Medkit", 30)
    assert plain(rook.items) == [("Medkit", 5)]
    assert rook.items.get(slug="").note == "Smells of mint"


@pytest.mark.parametrize("difference", [{"note": "Opens the brig"}, {"bonus": 1}])
def test_things_of_one_name_stay_apart_if_they_differ(table, rook, difference):
    key = {"name": "Key", "note": "Opens the vault"}
    for design in (key, key | difference):
        inventory.add_item(table.referee, rook, design)
    assert plain(rook.items) == [("Key", 1), ("Key", 1)]


def test_what_is_sold_keeps_its_row_and_can_be_undone_there(table, rook, mara):
    def rows(client):
        return re.findall(
            r'(?s)<li id="sale-(\w+)">(.*?)</li>', client.get(shop(rook, "sell")).text
        )

    before, held = rows(mara), state(rook)
    assert len(before) > 2
    for _, row in (before[1], before[0], before[-1]):
        trade(mara, rook, sell=re.search(r'value="([^"]+)"', row)[1])
        assert [key for key, _ in rows(mara)] == [key for key, _ in before]
    sold = [row for _, row in rows(mara) if "Sold for" in row and 'name="sell"' not in row]
    assert len(sold) == 3
    assert not any("Undo" in row for _, row in rows(table.client))
    for row in sold:
        trade(mara, rook, undo=re.search(r'value="([^"]+)"', row)[1])
    assert (rows(mara), state(rook)) == (before, held)


def test_the_tables_rules_and_search_quote_its_own_prices(table, mara):
    prices.set_prices(table.referee, table.campaign, {"Lamp": 35})
    for route in ("rulebook", "campaign_search"):
        page = mara.get(reverse(route, args=[table.campaign.uid]), {"q": "lamp"})
        assert re.findall(r"Lamp\s+([0-9]+)", text_of(page)) == ["35"]
