"""The market inside a sheet's Gear tab. It is drawn only while the address names a shelf."""

from django import template

from rules.engine.market import KIT

from ..presenters.market import SHELF_TITLES, present_shelf, with_sold_rows
from ..queries.market import last_trade, market_of
from .identity import known_person
from .panels import Context
from .sheet_screen import SheetScreen
from .sheet_tabs import GEAR

SHELF = "market"  # in an address's query

register = template.Library()


def chosen_shelf(asked: str) -> str:
    return asked if asked in SHELF_TITLES else KIT


@register.inclusion_tag("market/on_sheet.html", takes_context=True)
def market_on_sheet(context: template.Context) -> Context:
    screen: SheetScreen = context["screen"]
    character, chosen = screen.character, chosen_shelf(screen.query.get(SHELF, ""))
    market, carried = market_of(character), screen.sheet.kit.gear
    shelf = present_shelf(chosen, market, carried, character.credits, character.rules)
    person = known_person(screen.request)
    return {
        "uid": character.uid,
        "campaign": character.campaign,
        "funds": character.credits,
        "shelf": with_sold_rows(shelf, character, person),
        "links": [
            (name, title, screen.link(tab=GEAR, market=name))
            for name, title in SHELF_TITLES.items()
        ],
        "gear_url": screen.link(tab=GEAR, market=""),
        "is_closed": market.is_closed,
        "can_trade": True,
        "can_run": screen.rights.is_referee,
        "last_trade": last_trade(person, character),
    }
