"""The party's market, a character's trades from its sheet, and the referee's prices."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from rules.engine.market import SHELVES
from rules.engine.refusal import Refusal
from rules.engine.words import tell_credits

from .. import access
from ..actions import market as trading
from ..actions import prices as pricing
from ..actions.inventory import Holder
from ..forms.market import NewWareForm, PricesForm, TradeForm
from ..models import Character, Person, Session
from ..presenters.market import SELL, SHELF_TITLES, present_shelf, with_sold_rows
from ..queries.evening import evening_of
from ..queries.market import funds_of, last_trade, market_of
from ..queries.purse import purse_holder
from .evening.whereabouts import senders_evening
from .http import form_page, is_refresh, posted, previous_page
from .identity import known_person
from .market_tags import SHELF, chosen_shelf
from .panels import come_back, with_picks
from .sheet_tabs import GEAR, tab_url


@require_safe
def party_market(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid)
    campaign, session = viewer.campaign, evening_of(viewer, request.GET.get("session", "")).session
    market, funds = market_of(campaign), funds_of(campaign, session)
    stash = [item.gear_under(market.rulebook) for item in campaign.stash.all()]
    chosen = chosen_shelf(request.GET.get(SHELF, ""))
    shelf = present_shelf(chosen, market, stash, funds, campaign.rules)
    here = request.get_full_path()
    context = {
        "viewer": viewer,
        "session": session,
        "has_own_purse": purse_holder(campaign, session) != campaign,
        "funds": funds,
        "shelf": with_sold_rows(shelf, campaign, person),
        "links": [
            (name, title, with_picks(here, {SHELF: name})) for name, title in SHELF_TITLES.items()
        ],
        "is_closed": market.is_closed,
        "can_trade": viewer.can_write and campaign.is_active,
        "can_run": viewer.can_run,
        "last_trade": last_trade(person, campaign),
    }
    response = render(request, "market/party.html", context)
    if not is_refresh(request):
        response["X-Address"] = here  # A shelf is swapped in, so that "Give for free" stays ticked.
    return response


@require_POST
def trade_for_party(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, writing=True)
    session = senders_evening(request, viewer).session
    _trade(request, person, viewer.campaign, session)
    here, market = previous_page(request), reverse("market", args=[uid])
    return redirect(here if here.startswith(market) else with_picks(market, _picks_after(request)))


@require_POST
def trade_for_character(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    character = access.character(person, uid, edit=True).character
    _trade(request, person, character, None)
    return come_back(request, with_picks(tab_url(character, GEAR), _picks_after(request)))


def _picks_after(request: HttpRequest) -> dict[str, str]:
    """Return the shelf to show after a sale from an item's own page, which may have gone."""
    return {SHELF: SELL if "sell" in request.POST else ""}


def _trade(request: HttpRequest, person: Person, holder: Holder, session: Session | None) -> None:
    form = TradeForm(request.POST)
    if not form.is_valid():
        raise Refusal(form.every_error())
    clean = form.cleaned_data
    quantity = clean["quantity"] or 1
    if clean["undo"]:
        told = trading.undo_trade(person, holder, clean["undo"])
    elif clean["sell"]:
        item, price = clean["sell"]
        agreed = clean["agreed"]
        price = int(agreed) if agreed else price
        told = trading.sell(
            person, holder, item, price, quantity, is_agreed=bool(agreed), session=session
        )
    elif clean["free"]:
        told = trading.give_free(person, holder, clean["buy"][0], quantity, session=session)
    else:
        ware, price = clean["buy"]
        told = trading.buy(person, holder, ware, price, quantity, session=session)
    holder.refresh_from_db()
    session = session and Session.objects.get(pk=session.pk)
    payer = holder.name if isinstance(holder, Character) else "The purse"
    messages.success(request, f"{told}. {payer} now has {funds_of(holder, session):,}.")


@require_POST
def open_or_close(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer, closed = access.campaign(person, uid, referee=True), "close" in request.POST
    pricing.set_closed(person, viewer.campaign, closed=closed)
    messages.success(request, f"The market is {'closed' if closed else 'open'}.")
    return redirect(previous_page(request))


@form_page
def prices(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign, is_adding = viewer.campaign, "name" in request.POST
    market = market_of(campaign)
    if "reset" in request.POST:
        pricing.reset_prices(person, campaign)
        messages.success(
            request, "The list prices are back. “Activity and undo” can restore yours."
        )
        return redirect("market_prices", uid)
    new_ware = NewWareForm(request.POST if is_adding else None)
    form = PricesForm(None if is_adding else posted(request), market)
    if new_ware.is_valid():
        with new_ware.showing_refusals():
            name, price = new_ware.cleaned_data["name"], int(new_ware.cleaned_data["price"])
            pricing.price_by_name(person, campaign, name, price)
            name = market.ware(name).name
            messages.success(request, f"{name} is on sale at {tell_credits(price)}.")
            return redirect("market_prices", uid)
    if form.is_valid():
        with form.showing_refusals():
            pricing.set_prices(person, campaign, form.prices(), form.cleaned_data["seen"])
            messages.success(request, "The prices are saved.")
            return redirect("market_prices", uid)
    context = {
        "viewer": viewer,
        "form": form,
        "new_ware": new_ware,
        "shelves": {title: form.rows_on(shelf) for shelf, title in SHELVES.items()},
        "is_closed": market.is_closed,
        "can_reset": any(ware.usual_price not in (None, ware.price) for ware in market.wares),
    }
    return render(request, "market/prices.html", context)
