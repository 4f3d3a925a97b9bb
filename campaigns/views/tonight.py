"""The screen to play from."""

from dataclasses import dataclass

from django.http import HttpRequest, QueryDict
from django.urls import reverse

from .. import access
from ..queries.evening import evening_of
from .evening import (
    clock,
    feed,
    fight,
    party,
    prep,
    purse,
    sanity,
    scratchpad,
    session,
    ship,
    tables,
)
from .identity import person_of
from .panels import Screen, screen_view
from .sheet import players_screen

PANELS = (
    *session.PANELS,
    *clock.PANELS,
    *party.PANELS,
    *fight.PANELS,
    *purse.PANELS,
    *ship.PANELS,
    *prep.PANELS,
    *tables.PANELS,
    *feed.PANELS,
    *scratchpad.PANELS,
    *sanity.PANELS,
)


@dataclass(frozen=True)
class Stage:
    """A tab of the middle column, which shows the panel of the same name."""

    name: str
    label: str
    is_for_referees: bool = False


STAGES = (
    Stage("fight", "Fight"),
    Stage("ship", "Ship"),
    Stage("prep", "Prep", is_for_referees=True),
    Stage("tables", "Tables"),
)
COLUMNS = ("party", "stage", "feed")  # which are tabs on a phone


@screen_view
def tonight(request: HttpRequest, query: QueryDict, uid: str) -> Screen:
    viewer = access.campaign(person_of(request), uid)
    evening = evening_of(viewer, query.get("session", ""))
    if "stage" not in query and (sheet := players_screen(request, query, evening)):
        return sheet
    stages = [stage for stage in STAGES if viewer.is_referee or not stage.is_for_referees]
    context = {
        "stages": stages,
        "open_stage": next((s for s in stages if s.name == query.get("stage")), stages[0]).name,
        "columns": COLUMNS,
        "open_column": query["column"] if query.get("column") in COLUMNS else "stage",
    }
    path = reverse("tonight", args=[uid])
    return Screen(request, path, query, "tonight/tonight.html", PANELS, evening, context)
