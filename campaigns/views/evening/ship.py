"""The stage's Ship tab. Its forms are sent to `views.ships` and `views.ship_combats`."""

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse

from rules.engine import book

from ...access import Viewer
from ...forms.base import Form
from ...forms.ships import CombatForm, ExchangeForm, RepairForm, ShipForm
from ...models import Campaign, Fight, Session, Ship, ShipCombat
from ...models.counters import Counter
from ...presenters.ships import present_combat, present_repairers, tell_ending
from ...queries import ships as queries
from ...queries.characters import party
from ...queries.evening import Evening
from ...queries.fights import steps
from ..panels import Context, Panel, Screen, show_here
from .steps import log_page
from .whereabouts import senders_evening, tonight_address

RECENT_COMBATS = 10


def ship_tab(campaign: Campaign, combat: ShipCombat | None = None) -> str:
    """Return the address of Tonight, open at the ship or at one of its combats."""
    return tonight_address(campaign, stage="ship", combat=combat.uid if combat else "")


def senders_session(request: HttpRequest, viewer: Viewer) -> Session | None:
    """Return the live session from whose screen a form came. All tables share the one ship."""
    return senders_evening(request, viewer).live


def show_refused(request: HttpRequest, campaign: Campaign, name: str, form: Form) -> HttpResponse:
    """Answer with a refused form in its place, under the name that the templates know it by.

    A refusal of the whole form is a message, since play may have moved on and taken the form away.
    """
    for refusal in form.errors.pop(NON_FIELD_ERRORS, ()):
        messages.error(request, str(refusal))
    return show_here(request, ship_tab(campaign), (), **{name: form})


def _present(screen: Screen) -> Context:
    assert screen.evening
    viewer, campaign = screen.evening.viewer, screen.evening.campaign
    ship, asked = queries.ship_of(campaign), screen.query.get("combat", "")
    context: Context = {"ship": ship}
    live = queries.live_combat(campaign) if ship else None
    if viewer.can_run or (viewer.can_write and campaign.is_active and not live):
        context["ship_form"] = ShipForm(None, viewer, ship)
    if ship is None:
        return context
    recent = list(campaign.ship_combats.exclude(ending="").order_by("-id")[:RECENT_COMBATS])
    picked = queries.combat_with(campaign, asked)
    context |= {
        "live_combat": live,
        "past_combats": [(combat, tell_ending(combat)) for combat in recent],
        "combat_is_gone": bool(asked and not picked),
        "ship_repair_form": RepairForm(),
    }
    if picked:
        return context | _combat(viewer, ship, picked) | {"log": log_page(screen, picked)}
    if live:
        return context | _combat(viewer, ship, live)
    if recent and queries.is_tonights(recent[0]):
        context |= _outcome(viewer, recent[0]) | {"just_ended": recent[0]}
    return context | _in_port(screen.evening, ship)


def _in_port(evening: Evening, ship: Ship) -> Context:
    viewer, campaign = evening.viewer, evening.campaign
    vessel, pilot = queries.own_vessel(ship), queries.pilot_of(ship)
    needs_repair = ship.damage and campaign.is_active
    able = party(campaign).filter(rest=0).prefetch_related("items") if needs_repair else []
    can_start = viewer.can_run and pilot and not vessel.grounded_by
    return {
        "vessel": vessel,
        "pilot": pilot,
        "why_no_pilot": queries.why_no_pilot(ship),
        "damage": [book.SHIP_DAMAGE[slug] for slug in ship.damage],
        "repairers": present_repairers(able, ship, viewer),
        "ship_combat_form": CombatForm(None, campaign, evening.live) if can_start else None,
    }


def _combat(viewer: Viewer, ship: Ship, combat: ShipCombat) -> Context:
    return _outcome(viewer, combat) | {
        "combat": combat,
        "shown": present_combat(combat, ship, viewer),
        "ship_exchange_form": ExchangeForm(),
        "damage_table": book.SHIP_DAMAGE.values(),
    }


def _outcome(viewer: Viewer, combat: ShipCombat) -> Context:
    """Return what last happened in a combat, and its boarding fight if the viewer may see that."""
    fight = combat.fight
    may_see_fight = fight and (
        fight.state in Fight.SHOWN_TO_PLAYERS or (fight.is_prepared and viewer.is_referee)
    )
    return {
        "ending": tell_ending(combat),
        "boarding_fight": fight if may_see_fight else None,
        "last_step": steps(combat, viewer).filter(undone=False).first() if viewer.can_run else None,
        "latest_steps": queries.latest_exchange(combat, viewer),
    }


SHIP = Panel("ship", "ships/stage.html", _present, Counter.SHIP, reads=("combat", "log_page"))
PANELS = (SHIP,)
