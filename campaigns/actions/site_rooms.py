"""Adding, changing and removing a site's rooms and doors."""

from collections.abc import Container
from dataclasses import replace
from itertools import count

from rules.engine.dice import Dice
from rules.engine.refusal import Refusal
from rules.engine.sites import geometry
from rules.engine.sites import site as engine

from ..models import Door, Person, Room, Site
from ..models.base import FIRST_TABLE
from ..queries.site_fights import monsters_of, odds_against
from ..queries.sites import DOORS_ROOMS, Loaded, load, party_to_fit, picture_of
from ..queries.versions import Facts, Version, merge
from .dice import fair_dice
from .edits import insert, remove, update
from .one_use import repeat_gives_first_result, repeat_gives_nothing
from .site_storage import door_in, on_site, record_edit, room_in, store
from .sites import reroller

ROOM_FACTS = (
    *("name", "text", "monsters", "doing", "hazard", "wonder", "hiding_place", "salvage"),
    *("credits", "note", "seen", "cleared", "taken", "x", "y", "width", "height"),
)
DOOR_FACTS = ("kind", "text", "key", "key_place", "key_taken", "opened")


def room_facts(room: Room) -> Facts:
    return {name: getattr(room, name) for name in ROOM_FACTS}


def door_facts(door: Door) -> Facts:
    names = (*DOOR_FACTS, *(f"{name}_id" for name in DOORS_ROOMS))
    return {name: getattr(door, name) for name in names}


@repeat_gives_first_result
def add_room(
    person: Person,
    site: Site,
    name: str = "",
    *,
    joined_to: int | None = None,
    centre: tuple[int, int] | None = None,
    table: int = FIRST_TABLE,
    dice: Dice = fair_dice,
) -> Room:
    """Add a room to a site, and return it.

    With no name, the room is rolled. With no centre, it goes beside the room that it joins.
    """
    with on_site(person, site) as (writer, loaded):
        plan = loaded.chart.plan
        if len(plan.rooms) >= engine.MAX_ROOMS:
            raise Refusal(f"A site can have at most {engine.MAX_ROOMS} rooms.")
        if joined_to is not None and joined_to not in plan.by_number:
            raise Refusal(f"Room {joined_to} has been removed.", "joined_to")
        room = _placed(loaded, name, joined_to, centre)
        doors = plan.doors
        if joined_to is not None:
            doors += (engine.Door(number=_free_door(loaded), start=joined_to, end=room.number),)
        entrance = plan.entrance if plan.rooms else room.number
        store(loaded, replace(plan, rooms=(*plan.rooms, room), doors=doors, entrance=entrance))
        if not name:
            loaded = load(loaded.site)
            store(loaded, reroller(loaded, table, dice).room(room.number))
        record_edit(writer, loaded, f"Added room {room.number} to")
        return loaded.rooms[room.number]


def _placed(
    loaded: Loaded, name: str, joined_to: int | None, centre: tuple[int, int] | None
) -> engine.Room:
    plan, picture = loaded.chart.plan, picture_of(loaded.site)
    width, height = (geometry.PIN,) * 2 if picture and not plan.hull else geometry.USUAL_SIZE
    # A number isn't used again while a later one stands, since notes and logs may refer to it.
    number = max(plan.by_number, default=0) + 1
    if number > engine.MAX_NUMBER:
        number = _least_free(plan.by_number)
    room = engine.Room(number=number, name=name, width=width, height=height)
    if centre or not plan.rooms:
        middle = (picture.width / 2, picture.height / 2) if picture else (0, 0)
        return geometry.centred(room, centre or middle)
    neighbour = plan.by_number[joined_to] if joined_to else plan.rooms[-1]
    passages = [(plan.by_number[d.start].centre, plan.by_number[d.end].centre) for d in plan.doors]
    return geometry.placed_near(replace(room, zone=neighbour.zone), neighbour, plan.rooms, passages)


def edit_room(
    person: Person,
    room: Room,
    typed: Facts,
    seen: Version | None = None,
    *,
    table: int = FIRST_TABLE,
) -> None:
    with on_site(person, room.site) as (writer, loaded):
        room, campaign = room_in(loaded, room), loaded.site.campaign
        facts = merge(seen, typed, room_facts(room))
        if room.seen and not facts["seen"] and room.expeditions.exists():
            raise Refusal("The party is in this room. Move it out first.", "seen")
        if facts["monsters"] != room.monsters:
            monsters = monsters_of(campaign, (engine.Group(**each) for each in facts["monsters"]))
            odds = odds_against(party_to_fit(campaign, table), monsters) if monsters else None
            facts |= {"odds": odds, "fight_id": None}
        update(room, facts)
        record_edit(writer, loaded, f"Edited room {room.number} of")


@repeat_gives_nothing
def reroll_room(
    person: Person, room: Room, part: str = "", *, table: int = FIRST_TABLE, dice: Dice = fair_dice
) -> None:
    """Roll one of `rerolls.ROOM_PARTS` again or, with no part, everything in the room."""
    with on_site(person, room.site) as (writer, loaded):
        number = room_in(loaded, room).number
        store(loaded, reroller(loaded, table, dice).room(number, part))
        record_edit(writer, loaded, f"Rolled again for room {number} of")


@repeat_gives_nothing
def remove_room(person: Person, room: Room) -> None:
    """Remove a room and its doors. A key that lay in it now lies nowhere."""
    with on_site(person, room.site) as (writer, loaded):
        room = room_in(loaded, room)
        if room.expeditions.exists():
            raise Refusal(f"The party is in room {room.number}. Move it out first.")
        for door in loaded.doors.values():
            if room.pk in (door.start_id, door.end_id):
                remove(door)
            elif door.key_room_id == room.pk:
                update(door, {"key_room_id": None})
        for role in ("entrance", "heart"):
            if getattr(loaded.site, role) == room.number:
                update(loaded.site, {role: 0})
        record_edit(writer, loaded, f"Removed room {room.number} from")
        remove(room)


@repeat_gives_nothing
def save_door(
    person: Person, site: Site, typed: Facts, door: Door | None = None, seen: Version | None = None
) -> None:
    with on_site(person, site) as (writer, loaded):
        door = door_in(loaded, door) if door else Door(site=site, number=_free_door(loaded))
        facts = merge(seen, typed, door_facts(door))
        numbers = {room.pk: number for number, room in loaded.rooms.items()}
        for name in DOORS_ROOMS:
            if facts[f"{name}_id"] and facts[f"{name}_id"] not in numbers:
                raise Refusal("That room has been removed.", name)
        ends = {facts["start_id"], facts["end_id"]}
        if len(ends) < 2:
            raise Refusal("A door joins two different rooms.", "end")
        if any({d.start_id, d.end_id} == ends for d in loaded.doors.values() if d != door):
            raise Refusal("Those rooms have a door between them already.", "end")
        if door.pk:
            update(door, facts)
        else:
            insert(Door(site=site, number=door.number, **facts))
        label = f"{numbers[facts['start_id']]}–{numbers[facts['end_id']]}"
        record_edit(writer, loaded, f"{'Edited' if door.pk else 'Added'} door {label} of")


@repeat_gives_nothing
def reroll_door(person: Person, door: Door, *, dice: Dice = fair_dice) -> None:
    with on_site(person, door.site) as (writer, loaded):
        number, plan = door_in(loaded, door).number, loaded.chart.plan
        old = next(each for each in plan.doors if each.number == number)
        store(loaded, replace(plan, doors=(reroller(loaded, FIRST_TABLE, dice).door(old),)))
        record_edit(writer, loaded, f"Rolled again for door {old.start}–{old.end} of")


@repeat_gives_nothing
def remove_door(person: Person, door: Door) -> None:
    with on_site(person, door.site) as (writer, loaded):
        door = door_in(loaded, door)
        record_edit(writer, loaded, f"Removed door {door.start.number}–{door.end.number} from")
        remove(door)


def _free_door(loaded: Loaded) -> int:
    if len(loaded.doors) >= engine.MAX_DOORS:
        raise Refusal(f"A site can have at most {engine.MAX_DOORS} doors.")
    return _least_free(loaded.doors)


def _least_free(numbers: Container[int]) -> int:
    return next(number for number in count(1) if number not in numbers)
