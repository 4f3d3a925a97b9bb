"""The stage's Explore tab: the map, and the key to one room. Its forms go to `exploring`."""

from rules.engine.sites.deck_plan import distances
from rules.engine.sites.rerolls import ROOM_PARTS

from ...forms.site_rooms import RoomNoteForm
from ...forms.sites import ColossusForm
from ...models import Expedition, Room
from ...models.counters import Counter
from ...presenters import site_key
from ...presenters.emblem import monster_emblem
from ...presenters.site_map import ON_THE_STAGE
from ...queries.evening import Evening
from ...queries.site_fights import monsters_named_in, monsters_of, odds_against
from ...queries.sites import Chart, Loaded, expedition_at, load, party_to_fit, sites, with_progress
from ..panels import Context, Panel, Screen
from ..sites.pages import map_context, ways_with_rows

ALL = "all"  # in place of a site, this picks the list of them
MOST_LISTED = 8


def _present(screen: Screen) -> Context:
    # On a sheet the map is a tab of its own, and a link that named a stage would leave the sheet.
    return _site_or_list(screen) | {"stage_pick": "explore" if "stages" in screen.context else ""}


def _site_or_list(screen: Screen) -> Context:
    evening = screen.evening
    assert evening
    viewer, picked = evening.viewer, screen.query.get("site", "")
    expedition = expedition_at(evening.campaign, evening.table)
    here = expedition.room if expedition else None
    site = sites(viewer).filter(uid=picked).first() if picked.isalnum() else None
    site = site or (here.site if here and picked != ALL else None)
    if site is None:
        listed = list(with_progress(sites(viewer))[: MOST_LISTED + 1])
        return {
            "listed": listed[:MOST_LISTED],
            "has_more": len(listed) > MOST_LISTED,
            "aboard": here.site if here else None,
            "colossus_form": ColossusForm(auto_id="colossus-%s"),
        }
    site.campaign = evening.campaign
    loaded, number = load(site), here.number if here and here.site_id == site.pk else 0
    chart = loaded.chart_for(viewer)
    asked = {str(room): room for room in chart.plan.by_number}.get(screen.query.get("room", ""))
    room = chart.plan.by_number.get(asked or number or chart.plan.entrance)
    room = room or next(iter(chart.plan.rooms), None)
    keyed = room and site_key.keyed_room(chart, room)
    context = map_context(viewer, loaded, here=number, space=ON_THE_STAGE) | {
        "site": site,
        "here": number,
        "every_room": chart.plan.rooms,
        "seen": chart.seen,
        "keyed": keyed,
    }
    if viewer.is_referee:
        context |= {
            "facts": site_key.facts_of(chart.plan),
            "within_reach": _within_reach(chart, number),
        }
        if keyed:
            context |= _for_the_referee(evening, loaded, keyed, expedition if number else None)
    return context


def _within_reach(chart: Chart, here: int) -> set[int]:
    """Return the rooms that a tap moves to: those that lie just beyond, or among, the seen ones.

    A tap on any other only opens its key, so that reading ahead shows players nothing.
    """
    if not here:
        return set()
    usable = [door for door in chart.plan.doors if chart.is_passable(door)]
    explored = distances(here, (door for door in usable if {door.start, door.end} <= chart.seen))
    beyond = {
        door.beyond(room) for room in explored for door in usable if room in (door.start, door.end)
    }
    return beyond - {here}


def _for_the_referee(
    evening: Evening, loaded: Loaded, keyed: site_key.KeyedRoom, expedition: Expedition | None
) -> Context:
    row: Room = loaded.rooms[keyed.room.number]
    wanderers = expedition.wanderers if expedition else ""
    context: Context = {
        "row": row,
        "ways": ways_with_rows(keyed, loaded),
        "keys": [loaded.doors[door.number] for door in keyed.keys],
        "note_form": RoomNoteForm(None, row),
        "room_parts": ROOM_PARTS,
        "wanderers": wanderers,
        "wandering_monsters": monsters_named_in(evening.campaign, wanderers) if wanderers else [],
    }
    monsters = [] if row.cleared else monsters_of(evening.campaign, keyed.room.monsters)
    if monsters:
        party = party_to_fit(evening.campaign, evening.table)
        context["odds_now"] = site_key.tell_odds(odds_against(party, monsters))
        context["monsters_emblem"] = monster_emblem(monsters[0][0])
    return context


EXPLORE = Panel(
    "explore", "explore/explore.html", _present, follows=Counter.EXPLORE, reads=("site", "room")
)
PANELS = (EXPLORE,)
