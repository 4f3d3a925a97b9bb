"""Buying and selling. A character pays from its own credits, and the party from its purse.

A trade names the price that its page showed, and is refused if that is no longer the price.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.engine.market import Market, Ware
from rules.engine.refusal import Refusal
from rules.engine.words import several, tell_credits

from ..models import Campaign, Change, Character, Item, Person, Session
from ..models.kinds import Kind
from ..queries.headlines import undo_headline
from ..queries.inventory import design_of, items_of, stack_for
from ..queries.market import campaign_of, funds_of, market_of
from ..queries.versions import Facts
from .edits import update
from .inventory import Holder, add_credits, check_quantity, put_item, set_worn, take_items
from .purse import add_to_purse
from .undo import undo
from .writing import Writer, in_campaign, on_character

CLOSED = "The market is closed. The referee can open it."


def buy(
    person: Person,
    holder: Holder,
    ware_key: str,
    price: int,
    quantity: int = 1,
    *,
    session: Session | None = None,
) -> str:
    """Buy at `price` each, and return what happened in words."""
    with _trading(person, holder, session) as (writer, holder):
        check_quantity(quantity)
        ware = _open_market(holder).ware(ware_key)
        if ware.price is None:
            raise Refusal(f"{ware.name} isn't on sale any more, so nothing was bought.")
        if ware.price != price:
            raise Refusal(
                f"{ware.name} now costs {tell_credits(ware.price)}, not {price:,}, "
                "so nothing was bought. Buy it again if you still want it."
            )
        things, cost = several(ware.name, quantity), price * quantity
        if cost > (funds := funds_of(holder, writer.session)):
            payer = holder.name if isinstance(holder, Character) else "the purse"
            raise Refusal(f"{things} costs {tell_credits(cost)}, and {payer} has only {funds:,}.")
        item = _deliver(holder, ware, quantity)
        paid = tell_credits(cost) if cost else "nothing"
        summary = f"{_trader(holder)} bought {things} for {paid}"
        return _settle(writer, holder, summary, item, quantity, -cost)


def give_free(
    person: Person,
    holder: Holder,
    ware_key: str,
    quantity: int = 1,
    *,
    session: Session | None = None,
) -> str:
    """Hand over a ware as the referee's gift, even while the market is closed."""
    with _trading(person, holder, session, referee=True) as (writer, holder):
        check_quantity(quantity)
        market = market_of(holder)
        if (ware := market.ware(ware_key)) not in market.wares:
            raise Refusal("That is no longer in the market, so nothing was given.")
        item = _deliver(holder, ware, quantity)
        summary = f"{_trader(holder)} got {several(ware.name, quantity)} for free"
        return _settle(writer, holder, summary, item, quantity, 0)


def sell(
    person: Person,
    holder: Holder,
    item_uid: str,
    price: int,
    quantity: int = 1,
    *,
    is_agreed: bool = False,
    session: Session | None = None,
) -> str:
    """Sell at `price` each. A referee may agree to any price, even while the market is closed."""
    with _trading(person, holder, session, referee=is_agreed) as (writer, holder):
        check_quantity(quantity)
        item = items_of(holder).filter(uid=item_uid).first()
        if item is None or not item.quantity:
            raise Refusal("That has already been sold or moved, so nothing was sold.")
        name = item.gear.name
        if quantity > item.quantity:
            raise Refusal(f"There is only {name} × {item.quantity:,} to sell.", "quantity")
        if not is_agreed:
            _check_offer(name, _open_market(holder).sells_for(item.gear), price)
        earned = price * quantity
        summary = f"{_trader(holder)} sold {several(name, quantity)} for {tell_credits(earned)}"
        gap = _gap_left_by(holder, item) if quantity == item.quantity else None
        _settle(writer, holder, summary, item, -quantity, earned, gap)
        take_items(item, quantity)
        return summary


def _gap_left_by(holder: Holder, item: Item) -> Facts:
    """Return where a stack stands in its list, so that the Sell shelf can keep its row there."""
    following = items_of(holder).filter(pk__gt=item.pk, quantity__gt=0).order_by("id").first()
    return {"key": item.uid, "above": following.uid if following else ""}


def undo_trade(person: Person, holder: Holder, change_uid: str) -> str:
    """Take back one of this holder's trades, at the price that it was made for."""
    with _trading(person, holder, None) as (writer, holder):
        character = holder if isinstance(holder, Character) else None
        trades = Change.objects.filter(kind=Kind.MARKET_TRADE, campaign=campaign_of(holder))
        trade = trades.filter(uid=change_uid, character=character, undone=False).first()
        if trade is None:
            raise Refusal("That has already been undone.")
        headline = undo_headline(trade.summary, is_redo=False)
        if character and not character.campaign:
            _reverse(character, trade)
            writer.record(Kind.UNDO, headline, character=character)
        else:
            undo(person, trade)
        return headline


def _reverse(character: Character, trade: Change) -> None:
    """Undo a trade from its own record. Outside a campaign, no notes are kept for `undo`."""
    facts = trade.after
    item = Item(**facts["item"])
    if facts["quantity"] < 0:
        stack = put_item(character, item, -facts["quantity"])
        if item.equipped:
            set_worn(stack, True)
    else:
        bought = stack_for(character, item)
        if bought is None or bought.quantity < facts["quantity"]:
            raise Refusal(f"That can't be undone: {character.name} no longer has what was bought.")
        take_items(bought, facts["quantity"])
    add_credits(character, -facts["credits"])
    Change.objects.filter(pk=trade.pk).update(undone=True)


@contextmanager
def _trading(
    person: Person, holder: Holder, session: Session | None, *, referee: bool = False
) -> Iterator[tuple[Writer, Holder]]:
    """Lock for a trade, and yield the writer and the holder, with current credits and prices."""
    if isinstance(holder, Character):
        with on_character(person, holder, referee=referee) as (writer, rights):
            yield writer, rights.character
    else:
        with in_campaign(person, holder, referee=referee) as (writer, viewer):
            campaign: Campaign = viewer.campaign
            yield writer.at(session and campaign.sessions.filter(pk=session.pk).first()), campaign


def _open_market(holder: Holder) -> Market:
    market = market_of(holder)
    if market.is_closed:
        raise Refusal(CLOSED)
    return market


def _check_offer(name: str, offer: int, expected: int) -> None:
    if not offer:
        raise Refusal(f"The market pays nothing for {name}, so it wasn't sold.")
    if offer != expected:
        raise Refusal(
            f"{name} now sells for {tell_credits(offer)}, not {expected:,}, so nothing was sold. "
            "Sell it again if that will do."
        )


def _deliver(holder: Holder, ware: Ware, quantity: int) -> Item:
    item = Item(slug=ware.slug) if ware.slug else Item(name=ware.name, note=ware.note)
    stack = put_item(holder, item, quantity)
    if not ware.slug and stack.name != ware.name:  # They differ only in capitals or spaces.
        update(stack, {"name": ware.name})
    return stack


def _trader(holder: Holder) -> str:
    return holder.name if isinstance(holder, Character) else "The party"


def _settle(
    writer: Writer,
    holder: Holder,
    summary: str,
    item: Item,
    quantity: int,
    credits: int,
    gap: Facts | None = None,
) -> str:
    """Move the credits and record the trade. `quantity` and `credits` are what the holder gains."""
    character = holder if isinstance(holder, Character) else None
    if character:
        add_credits(character, credits)
    else:
        add_to_purse(writer, credits)
    traded = design_of(item) | {"state": item.state, "equipped": item.equipped}
    after = {"name": item.gear.name, "item": traded, "quantity": quantity, "credits": credits}
    if gap:
        after["gap"] = gap
    writer.record(Kind.MARKET_TRADE, summary, character=character, after=after)
    return summary
