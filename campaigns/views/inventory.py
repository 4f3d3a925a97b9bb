from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from rules.engine.house_rules import DEFAULT_RULES
from rules.engine.refusal import Refusal

from .. import access
from ..access import Viewer
from ..actions import inventory
from ..actions.inventory import Holder
from ..forms.inventory import CreditsForm, GiveForm, ItemForm, QuantityForm, QuickItemForm
from ..models import Character, Item, Person
from ..presenters.inventory import present_item
from ..presenters.market import present_sale
from ..queries.evening import evening_of
from ..queries.inventory import name_of, receivers
from ..queries.market import market_of
from ..queries.purse import with_own_purse
from .http import form_page, posted, previous_page
from .identity import known_person
from .panels import Context, come_back, show_here
from .sheet_tabs import GEAR, PLAY, tab_url


def _list_of(holder: Holder) -> str:
    if isinstance(holder, Character):
        return tab_url(holder, GEAR)
    return reverse("stash", args=[holder.uid])


def _add_by_name(request: HttpRequest, person: Person, holder: Holder, form: QuickItemForm) -> bool:
    if form.is_valid():
        with form.showing_refusals():
            quantity = form.cleaned_data["quantity"]
            inventory.add_item(person, holder, form.design(), quantity)
            messages.success(request, f"Added {form.cleaned_data['name']}.")
            return True
    return False


@require_POST
def credits(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    form = CreditsForm(request.POST)
    if form.is_valid():
        with form.showing_refusals():
            change = form.cleaned_data["amount"] * form.cleaned_data["direction"]
            inventory.change_credits(person, rights.character, change)
            return come_back(request, _list_of(rights.character))
    return show_here(request, _list_of(rights.character), credits_form=form)


@require_POST
def add(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    form = QuickItemForm(request.POST, rights.character.rulebook)
    if _add_by_name(request, person, rights.character, form):
        return come_back(request, _list_of(rights.character))
    return show_here(request, _list_of(rights.character), item_form=form)


@form_page
def stash(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid)
    campaign, form = viewer.campaign, QuickItemForm(posted(request), viewer.campaign.rulebook)
    if _add_by_name(request, person, campaign, form):
        return redirect(_list_of(campaign))
    items = [present_item(item.gear, campaign.rules) for item in campaign.stash.all()]
    context = {
        "viewer": viewer,
        "items": items,
        "item_form": form,
        "own_purses": with_own_purse(campaign),
    }
    return render(request, "inventory/stash.html", context)


@form_page
def design_for_character(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    rights = access.character(person, uid, edit=True)
    return _design(request, person, rights.character, rights.viewer)


@form_page
def design_for_stash(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, writing=True)
    return _design(request, person, viewer.campaign, viewer)


def _design(
    request: HttpRequest, person: Person, holder: Holder, viewer: Viewer | None
) -> HttpResponse:
    form = ItemForm(posted(request))
    if form.is_valid():
        with form.showing_refusals():
            clean = form.cleaned_data
            inventory.add_item(person, holder, form.design(), clean["quantity"])
            return redirect(_list_of(holder))
    context = {"viewer": viewer, "form": form, "back": _list_of(holder)}
    return render(request, "inventory/design.html", context)


@form_page
def item(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found = access.item(person, uid)
    giving = "receiver" in request.POST
    give = GiveForm(request.POST if giving else None, receivers(person, found))
    form = ItemForm(None if giving else posted(request), found)
    if give.is_valid():
        with give.showing_refusals():
            receiver, quantity = (
                give.receivers[give.cleaned_data["receiver"]],
                give.cleaned_data["quantity"],
            )
            inventory.give(person, found, receiver, quantity)
            messages.success(
                request, f"{found.gear.name} × {quantity} went to {name_of(receiver)}."
            )
            return redirect(_list_of(found.holder))
    if form.is_valid():
        with form.showing_refusals():
            inventory.edit_item(person, found, form.design(), form.cleaned_data["seen"])
            return redirect(_list_of(found.holder))
    shown = present_item(found.gear, found.campaign.rules if found.campaign else DEFAULT_RULES)
    viewer = access.member(person, found.campaign) if found.campaign else None
    context = {
        **_selling(found, viewer),
        "viewer": viewer,
        "item": found,
        "shown": shown,
        "form": form,
        "give": give,
        "back": _list_of(found.holder),
    }
    return render(request, "inventory/item.html", context)


def _selling(item: Item, viewer: Viewer | None) -> Context:
    market, holder = market_of(item.holder), item.holder
    session = evening_of(viewer).session if viewer and item.stash else None
    route = "market_trade" if item.stash else "character_trade"
    return {
        "sale": present_sale(market, item.gear),
        "is_market_closed": market.is_closed,
        "trade_url": reverse(route, args=[holder.uid]),
        "session_uid": session.uid if session else "",
    }


@require_POST
def quantity(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found, form = access.item(person, uid), QuantityForm(request.POST)
    if not form.is_valid():
        raise Refusal("Say how many to add or take away.")
    inventory.change_quantity(person, found, form.cleaned_data["change"])
    is_on_its_page = previous_page(request) == found.get_absolute_url()
    return come_back(request, found if is_on_its_page else _list_of(found.holder))


@require_POST
def equip(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found = access.item(person, uid)
    inventory.equip(person, found, on="off" not in request.POST)
    is_from_play = request.POST.get("tab") == PLAY
    return come_back(request, found.holder if is_from_play else _list_of(found.holder))


@require_POST
def mend(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found = access.item(person, uid)
    inventory.mend(person, found)
    return come_back(request, found.holder)


@require_POST
def remove(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    found = access.item(person, uid)
    inventory.remove_item(person, found)
    messages.success(request, f"Removed {found.gear.name}.")
    return come_back(request, _list_of(found.holder))
