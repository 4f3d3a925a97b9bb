"""Where the quick rolls' buttons are sent. The result on show is named in the page's address."""

import secrets

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from rules.engine.refusal import Refusal

from .. import access
from ..actions import quick_rolls
from ..models import Campaign
from ..presenters.quick_rolls import as_markdown
from ..queries.quick_rolls import (
    KINDS,
    Place,
    QuickRoll,
    Ticket,
    quick_roll,
    read_ticket,
    read_tickets,
)
from .evening.ship import senders_session, ship_tab
from .evening.whereabouts import tonight_address
from .identity import known_person, person_of
from .panels import come_back

PICK = "quick"
EARLIER = "earlier_rolls"  # the tickets of the results before it, the latest last
MOST_EARLIER = 10
SEEDS = 10**9


def next_ticket(request: HttpRequest) -> Ticket:
    """Return the ticket for the kind that was asked for, from the same decks as the last result."""
    kind, last = request.POST.get("kind", ""), read_ticket(request.POST.get("ticket", ""))
    if kind not in KINDS:
        raise Refusal("Choose what to roll, such as a person or a rumour.")
    if last is None:
        return Ticket(kind, secrets.randbelow(SEEDS), 0)
    return Ticket(kind, last.seed, last.deal + 1)


def picks_after(request: HttpRequest) -> dict[str, str]:
    """Return what the address should name once a kind's button, or the way back, is pressed."""
    earlier = read_tickets(request.POST.get(EARLIER, ""))
    if request.POST.get("kind") == "back" and earlier:
        ticket = earlier.pop()
    else:
        ticket = next_ticket(request)
        earlier += read_tickets(request.POST.get("ticket", ""))
    return {PICK: str(ticket), EARLIER: " ".join(map(str, earlier[-MOST_EARLIER:]))}


@require_POST
def roll(request: HttpRequest, uid: str) -> HttpResponse:
    viewer = access.campaign(person_of(request), uid, referee=True)
    return _show(request, viewer.campaign, picks_after(request))


@require_POST
def keep(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    campaign = access.campaign(person, uid, referee=True).campaign
    shown = _roll_shown(request, campaign)
    place = request.POST.get("place", "")
    if place not in shown.kind.places:
        raise Refusal(f"{shown.result.name} can't be kept there.")
    quick_rolls.keep(person, campaign, shown, Place(place), as_markdown(shown.result))
    return _show(request, campaign, {PICK: str(shown.ticket)})


@require_POST
def ship_combat(request: HttpRequest, uid: str) -> HttpResponse:
    person = known_person(request)
    viewer = access.campaign(person, uid, referee=True)
    campaign, session = viewer.campaign, senders_session(request, viewer)
    quick_rolls.start_ship_combat(person, campaign, _roll_shown(request, campaign), session)
    return come_back(request, ship_tab(campaign), stage="ship", combat="", log_page="")


def _roll_shown(request: HttpRequest, campaign: Campaign) -> QuickRoll:
    """Return the result that the sender's card showed, and refuse to stand another in for it."""
    ticket = read_ticket(request.POST.get("ticket", ""))
    if ticket is None:
        raise Refusal("Roll something first.")
    shown = quick_roll(ticket, campaign.rulebook)
    if shown.mark != request.POST.get("mark"):
        raise Refusal(
            "The rules have changed since that was rolled, and so has the result. "
            "Nothing was done. Read it again first."
        )
    return shown


def _show(request: HttpRequest, campaign: Campaign, rolls: dict[str, str]) -> HttpResponse:
    picks = {"stage": "tables", **rolls}
    return come_back(request, tonight_address(campaign, **picks), **picks)
