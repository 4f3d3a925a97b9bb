"""Opening a site for a change, and writing the engine's values to its rows."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from rules.engine.refusal import Refusal
from rules.engine.sites import site as engine

from ..models import Door, Person, Room, Session, Site
from ..models.counters import Counter
from ..models.kinds import Kind
from ..queries.sites import DOOR_FIELDS, DOORS_ROOMS, ROOM_FIELDS, SITE_FIELDS, Loaded, load
from ..queries.versions import Facts
from .edits import insert, update
from .purse import at_table
from .writing import Writer


@contextmanager
def on_site(
    person: Person, site: Site, session: Session | None = None
) -> Iterator[tuple[Writer, Loaded]]:
    """Lock the campaign, and yield the writer and the site as it now stands.

    Most changes to a site are secrets, so players' maps are told only if they now look different.
    """
    with at_table(person, site.campaign, session) as writer:
        assert writer.campaign
        current = writer.campaign.sites.filter(pk=site.pk, deleted=None).first()
        if current is None:
            raise Refusal(f"{site.name} has been deleted.")
        loaded = load(current)
        before = loaded.chart.for_players()
        yield writer, loaded
        after = load(current).chart.for_players()
        if before != after and (before.seen or after.seen):
            writer.announce([Counter.PAGE, Counter.EXPLORE])


def record_edit(writer: Writer, loaded: Loaded, verb: str) -> None:
    site = loaded.site
    writer.record(Kind.SITE_EDIT, f"{verb} “{site.name}”", after={"site": site.uid})


def room_in(loaded: Loaded, room: Room) -> Room:
    """Return the room as it stands under the lock."""
    found = next((each for each in loaded.rooms.values() if each.pk == room.pk), None)
    if found is None:
        raise Refusal("That room has been removed.")
    return found


def door_in(loaded: Loaded, door: Door) -> Door:
    found = next((each for each in loaded.doors.values() if each.pk == door.pk), None)
    if found is None:
        raise Refusal("That door has been removed.")
    return found


def store(loaded: Loaded, plan: engine.Site) -> None:
    """Write what differs, and insert the rooms and doors that are new."""
    values: Facts = json.loads(json.dumps(asdict(plan)))
    _write(loaded.site, {name: values[name] for name in SITE_FIELDS})
    for room in values["rooms"]:
        row = loaded.rooms.setdefault(room["number"], Room(site=loaded.site))
        _write(row, _only(room, ROOM_FIELDS))
    for door in values["doors"]:
        facts = _only(door, (name for name in DOOR_FIELDS if name not in DOORS_ROOMS))
        facts |= {f"{name}_id": door[name] and loaded.rooms[door[name]].pk for name in DOORS_ROOMS}
        _write(loaded.doors.setdefault(door["number"], Door(site=loaded.site)), facts)


def _only(values: Facts, names: Iterable[str]) -> Facts:
    return {name: values[name] for name in names}


def _write(row: Site | Room | Door, values: Facts) -> None:
    if row.pk is None:
        for name, value in values.items():
            setattr(row, name, value)
        insert(row)
    elif changed := {name: value for name, value in values.items() if value != getattr(row, name)}:
        update(row, changed | _progress_lost(changed))


def _progress_lost(changed: Facts) -> Facts:
    """Return the progress that an edit takes back.

    New monsters haven't been beaten, and new salvage or a new key hasn't been taken.
    """
    lost: Facts = {}
    if "monsters" in changed:
        lost |= {"cleared": False, "fight_id": None}
    if "salvage" in changed:
        lost["taken"] = False
    if "key" in changed:
        lost["key_taken"] = False
    return lost
