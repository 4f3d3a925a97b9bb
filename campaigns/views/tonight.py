"""The screen to play from."""

from dataclasses import dataclass
from functools import partial

from django.http import HttpRequest, QueryDict

from .. import access
from ..models import Fight
from ..queries.evening import Evening, can_add_a_table, evening_of, tables_to_switch
from ..queries.prep import pinned_entries, prep_for
from ..queries.ships import live_combat
from ..queries.sites import expedition_at
from .evening import (
    clock,
    explore,
    feed,
    fight,
    party,
    prep,
    purse,
    sanity,
    scratchpad,
    session,
    ship,
    shown,
    tables,
)
from .evening.whereabouts import tonight_address
from .identity import person_of, rights_as_written
from .panels import Screen, lacks_only, screen_view
from .sheet import players_screen
from .sheet_screen import OWN_PANELS, UNDER_WAY

PANELS = (
    *session.PANELS,
    *clock.PANELS,
    *party.PANELS,
    *explore.PANELS,
    *fight.PANELS,
    *purse.PANELS,
    *ship.PANELS,
    *prep.PANELS,
    *tables.PANELS,
    *feed.PANELS,
    *scratchpad.PANELS,
    *sanity.PANELS,
    *shown.PANELS,
)


@dataclass(frozen=True)
class Stage:
    """A tab of the middle column, which shows the panel of the same name."""

    name: str
    label: str
    is_for_referees: bool = False


STAGES = (
    Stage("explore", "Explore"),
    Stage("fight", "Fight"),
    Stage("ship", "Ship"),
    Stage("prep", "Prep", is_for_referees=True),
    Stage("tables", "Tables"),
)
COLUMNS = ("party", "stage", "feed")  # which are tabs on a phone


@screen_view
def tonight(request: HttpRequest, query: QueryDict, uid: str) -> Screen:
    written = rights_as_written(request)
    viewer = written.viewer if written else None
    if viewer is None or viewer.campaign.uid != uid:
        viewer = access.campaign(person_of(request), uid)
    evening = evening_of(viewer, query.get("session", ""))
    path = tonight_address(viewer.campaign)
    # Every roll makes every page at the table ask for its line, whichever screen that page is.
    if lacks_only(request, viewer, feed.FEED, among=(*PANELS, *OWN_PANELS, UNDER_WAY)):
        return Screen(request, path, query, "tonight/tonight.html", [feed.FEED], evening)
    if "stage" not in query and (sheet := players_screen(request, query, evening)):
        return sheet
    stages = [stage for stage in STAGES if viewer.is_referee or not stage.is_for_referees]
    is_asked_for = any(stage.name == query.get("stage") for stage in stages)
    # What only the frame needs is passed uncalled, so an answer of a few panels doesn't pay for it.
    context = {
        "stages": stages,
        "open_stage": query["stage"] if is_asked_for else partial(_most_useful_stage, evening),
        "tables_to_switch": partial(tables_to_switch, evening),
        "can_add_a_table": viewer.can_run and can_add_a_table(viewer.campaign, evening.every_live),
        "columns": COLUMNS,
        "open_column": query["column"] if query.get("column") in COLUMNS else "stage",
    }
    return Screen(request, path, query, "tonight/tonight.html", PANELS, evening, context)


def _most_useful_stage(evening: Evening) -> str:
    campaign = evening.campaign
    if campaign.fights.filter(state=Fight.State.LIVE, table=evening.table).exists():
        return "fight"
    if live_combat(campaign):
        return "ship"
    if expedition_at(campaign, evening.table):
        return "explore"
    return "prep" if evening.viewer.is_referee and _has_prep(evening) else "tables"


def _has_prep(evening: Evening) -> bool:
    prep = prep_for(evening)
    return (
        bool(prep.notes or prep.scenes or prep.earlier) or pinned_entries(evening.viewer).exists()
    )
