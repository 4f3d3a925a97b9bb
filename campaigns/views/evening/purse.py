"""The party's credits, and what it is given."""

import hashlib

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from rules.engine.kit import names_of_gear
from rules.engine.loot import Stack
from rules.engine.refusal import Refusal
from rules.engine.words import tell_credits

from ... import access
from ...access import Viewer
from ...actions import inventory, loot, purse
from ...forms.purse import SPEND, GiftForm, LootForm, PayForm, SplitForm
from ...models import Character
from ...models.counters import Counter
from ...queries.characters import characters_in
from ...queries.evening import Evening
from ...queries.party import Member, members
from ...queries.purse import credits_of, fight_with_loot, has_loot
from ..identity import known_person
from ..panels import Context, Panel, Screen, come_back, show_here
from .whereabouts import senders_evening, tonight_address


def _living(evening: Evening) -> list[Member]:
    return [member for member in members(evening) if not member.fate]


def present_purse(screen: Screen) -> Context:
    evening = screen.evening
    assert evening
    context: Context = {
        "purse_total": f"{credits_of(evening):,}",
        "stash_count": evening.campaign.stash.filter(quantity__gt=0).count(),
    }
    if evening.viewer.can_run:
        context |= {
            "receivers": _living(evening),
            "gear_names": names_of_gear(evening.campaign.rulebook),
        }
    return context


def present_loot(screen: Screen) -> Context:
    evening = screen.evening
    fight = fight_with_loot(evening) if evening and evening.viewer.can_run else None
    if evening is None or fight is None:
        return {"looted": None}
    return {
        "looted": fight,
        "has_loot": has_loot(fight),
        "loot_stacks": {_row_id(stack): stack for stack in fight.loot_stacks},
        "loot_credits": tell_credits(fight.loot_credits) if fight.loot_credits else "",
        "receivers": _living(evening),
    }


def _row_id(stack: Stack) -> str:
    """Return an id that stays with a stack, so that its open row can't become another's."""
    return hashlib.sha256(stack.name.encode()).hexdigest()[:8]


PURSE = Panel("purse", "party/purse.html", present_purse, follows=Counter.PURSE)
LOOT = Panel("loot", "party/loot.html", present_loot, follows=Counter.FIGHT)
PANELS = (PURSE, LOOT)


def _chosen(request: HttpRequest, viewer: Viewer) -> Character | None:
    """Return the character whose button was pressed, or None if it is for the whole party."""
    uid = request.POST.get("to", "")
    if uid in ("", SPEND):
        return None
    character = characters_in(viewer.campaign).filter(uid=uid, deleted=None).first()
    if character is None:
        raise Refusal("That character is no longer in the campaign.")
    return character


@require_POST
def pay(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign, form = viewer.campaign, PayForm(request.POST)
    if form.is_valid():
        with form.showing_refusals():
            payment, session = form.cleaned_data["amount"], senders_evening(request, viewer).session
            if character := _chosen(request, viewer):
                inventory.change_credits(person, character, payment.amount, reason=payment.reason)
                character.refresh_from_db(fields=["credits"])
                now = tell_credits(character.credits)
                messages.success(request, f"{character.name} now has {now}.")
            else:
                purse.change_purse(
                    person, campaign, payment.amount, reason=payment.reason, session=session
                )
            return come_back(request, tonight_address(campaign))
    return show_here(request, tonight_address(campaign), pay_form=form)


@require_POST
def give(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign, form = viewer.campaign, GiftForm(request.POST, viewer.campaign.rulebook)
    if form.is_valid():
        with form.showing_refusals():
            stack, to = form.cleaned_data["name"], _chosen(request, viewer)
            purse.give_item(
                person, campaign, stack, to, session=senders_evening(request, viewer).session
            )
            messages.success(request, f"{stack} went to {to.name if to else 'the stash'}.")
            return come_back(request, tonight_address(campaign))
    return show_here(request, tonight_address(campaign), gift_form=form)


@require_POST
def split(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign, evening = viewer.campaign, senders_evening(request, viewer)
    form = SplitForm(request.POST, [member.character for member in _living(evening)])
    if form.is_valid():
        with form.showing_refusals():
            purse.split_purse(person, campaign, **form.cleaned_data, session=evening.session)
            return come_back(request, tonight_address(campaign))
    return show_here(request, tonight_address(campaign), split_form=form)


@require_POST
def settle_loot(request: HttpRequest, uid: str) -> HttpResponse:
    """Hand out or dismiss a fight's loot.

    The form sends one of `thing`, `credits`, `dismiss` and `all`. With none of them, the loot in
    `more` is added.
    """
    person, sent = known_person(request), request.POST
    viewer, fight = access.fight(person, uid, referee=True)
    evening = senders_evening(request, viewer)
    session = evening.session
    if "thing" in sent:
        to, only_one = _chosen(request, viewer), "only_one" in sent
        loot.give_thing(
            person, fight, sent.get("thing", ""), to, only_one=only_one, session=session
        )
    elif "credits" in sent:
        loot.give_credits(person, fight, _chosen(request, viewer), session=session)
    elif "dismiss" in sent:
        loot.dismiss(person, fight)
    else:
        form = LootForm(sent, viewer.campaign.rulebook)
        if form.is_valid():
            with form.showing_refusals():
                things, credits = form.cleaned_data["more"]
                if "all" in sent:
                    loot.give_all(person, fight, things, credits, session=session)
                elif things or credits:
                    loot.add_loot(person, fight, things, credits)
                else:
                    raise Refusal("Type an item, or a number of credits.", "more")
        if form.errors:
            return _refuse_loot(request, evening, form)
    return come_back(request, tonight_address(viewer.campaign))


def _refuse_loot(request: HttpRequest, evening: Evening, form: LootForm) -> HttpResponse:
    if fight_with_loot(evening) is None:  # The form has gone, as another phone has settled it.
        messages.error(request, form.every_error())
    return show_here(request, tonight_address(evening.campaign), loot_form=form)
