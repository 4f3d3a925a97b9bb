"""The referee's say over the market: whether it is open, and what things cost."""

from rules.engine.market import BY_SLUG, Prices
from rules.engine.refusal import Refusal
from rules.engine.words import a_few, tell_credits

from ..models import Campaign, Person
from ..models.campaigns import MAX_PRICES
from ..models.characters import MAX_CREDITS
from ..models.kinds import Kind
from ..queries.market import market_of, price_facts, price_field, price_text
from ..queries.versions import Version, merge
from .edits import update
from .writing import Writer, in_campaign, tidy_name

MOST_NAMED = 3  # of the prices that one line of the activity tells


def set_closed(person: Person, campaign: Campaign, *, closed: bool) -> None:
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        if viewer.campaign.market_closed != closed:
            update(viewer.campaign, {"market_closed": closed})
            writer.record(Kind.MARKET_EDIT, f"{'Closed' if closed else 'Opened'} the market")


def set_prices(
    person: Person, campaign: Campaign, typed: Prices, seen: Version | None = None
) -> None:
    """Set the prices of these wares, by key. With `seen`, only those that the user has changed."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        stored = price_facts(market_of(viewer.campaign))
        facts = {price_field(key): price_text(price) for key, price in typed.items()}
        merged = merge(seen, facts, stored)
        standing = {
            key: price
            for key, price in typed.items()
            if merged.get(price_field(key)) == price_text(price)
        }
        _store(writer, viewer.campaign, standing)


def price_by_name(person: Person, campaign: Campaign, name: str, price: int) -> None:
    """Put anything on sale, whether or not the rules know it."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        if (name := tidy_name(name)).startswith(BY_SLUG):
            raise Refusal(f"A name in the market can't begin with “{BY_SLUG}”.", "name")
        _store(writer, viewer.campaign, {name: price})


def reset_prices(person: Person, campaign: Campaign) -> None:
    """Go back to the list prices. What the referee has added to the list stays."""
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        wares = market_of(viewer.campaign).wares
        usual = {ware.key: ware.usual_price for ware in wares if ware.usual_price is not None}
        _store(writer, viewer.campaign, usual)


def _store(writer: Writer, campaign: Campaign, prices: Prices) -> None:
    market = market_of(campaign)
    changes = {key: price for key, price in prices.items() if market.ware(key).price != price}
    if not changes:
        return
    if any(price and not 0 <= price <= MAX_CREDITS for price in changes.values()):
        raise Refusal(f"A price runs from 0 to {MAX_CREDITS:,} credits.", "price")
    stored = market.with_prices(changes)
    if len(stored) > max(MAX_PRICES, len(campaign.prices)):
        raise Refusal(f"A campaign can have at most {MAX_PRICES} prices of its own.")
    update(campaign, {"prices": stored})
    told = [f"{market.ware(key).name} {_tell(price)}" for key, price in changes.items()]
    writer.record(Kind.MARKET_EDIT, f"Put {a_few(told, MOST_NAMED)}")


def _tell(price: int | None) -> str:
    return "off sale" if price is None else f"on sale at {tell_credits(price)}"
