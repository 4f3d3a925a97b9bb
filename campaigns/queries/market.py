"""The market that a character or a party trades in."""

import hashlib

from django.db.models import QuerySet
from django.utils import timezone

from rules.engine.market import Market

from ..models import Campaign, Change, Character, Person, Session
from ..models.kinds import Kind
from .evening import AN_EVENING
from .purse import purse_holder
from .versions import Facts

MOST_SOLD_OUT = 100


def campaign_of(holder: Character | Campaign) -> Campaign | None:
    return holder.campaign if isinstance(holder, Character) else holder


def market_of(holder: Character | Campaign) -> Market:
    """Return its campaign's market. Outside any campaign, the prices are those of the list."""
    if campaign := campaign_of(holder):
        return Market(campaign.rulebook, campaign.prices, campaign.market_closed)
    return Market(holder.rulebook)


def funds_of(holder: Character | Campaign, session: Session | None = None) -> int:
    if isinstance(holder, Character):
        return holder.credits
    return purse_holder(holder, session).purse or 0


def last_trade(person: Person, holder: Character | Campaign) -> Change | None:
    """Return the latest trade of the evening that this person made for it, and that stands."""
    return _standing_trades(holder).filter(person=person).last()


def sold_out(holder: Character | Campaign) -> list[Change]:
    """Return the evening's sales that took the last of something, the newest first."""
    return list(_standing_trades(holder).filter(after__has_key="gap").reverse()[:MOST_SOLD_OUT])


def _standing_trades(holder: Character | Campaign) -> QuerySet[Change]:
    trades = Change.objects.filter(
        kind=Kind.MARKET_TRADE,
        campaign=campaign_of(holder),
        character=holder if isinstance(holder, Character) else None,
        undone=False,
        created__gt=timezone.now() - AN_EVENING,
    )
    return trades.order_by("id")


def price_facts(market: Market) -> Facts:
    """Return what the price form edits."""
    return {price_field(ware.key): price_text(ware.price) for ware in market.wares}


def price_field(ware_key: str) -> str:
    """Return the name of a ware's field. Its key won't do, since that may be any text."""
    return f"price_{hashlib.sha256(ware_key.encode()).hexdigest()[:12]}"


def price_text(price: int | None) -> str:
    """Return a price as text, because a version can't tell the number 0 from no price at all."""
    return "" if price is None else str(price)
