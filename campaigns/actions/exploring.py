"""A party's way through a site: moving, searching, opening doors and taking what is there.

Players can read these changes, so a summary never says which room it was. If a move is
undone, its room is a secret again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from rules.engine.dice import Dice
from rules.engine.loot import Stack
from rules.engine.refusal import Refusal
from rules.engine.sites.deck_plan import distances
from rules.engine.sites.site import HIDDEN, OPEN, Thing
from rules.engine.sites.wandering import TURN
from rules.engine.words import listed, several, tell_credits

from ..models import Campaign, Door, Person, Room, Session
from ..models.base import FIRST_TABLE
from ..models.kinds import Kind
from ..queries.sites import Loaded, expedition_at
from ..queries.versions import Facts
from .clock import take_turn
from .dice import fair_dice
from .edits import update
from .inventory import put_by_name
from .one_use import repeat_gives_nothing
from .purse import add_to_purse, at_table
from .site_storage import door_in, on_site, room_in
from .wanderers import check_for_wanderers, start_watch
from .writing import Writer


def _table_at(writer: Writer) -> int:
    return writer.session.table if writer.session else FIRST_TABLE


@repeat_gives_nothing
def enter(
    person: Person, room: Room, session: Session | None = None, *, dice: Dice = fair_dice
) -> None:
    """Move the session's party into a room. One that nobody has seen takes a turn."""
    with on_site(person, room.site, session) as (writer, loaded):
        room, campaign = room_in(loaded, room), loaded.site.campaign
        expedition, _ = campaign.expeditions.get_or_create(table=_table_at(writer))
        seen = (each for each in loaded.rooms.values() if each.seen)
        origin = next((each for each in seen if each.pk == expedition.room_id), None)
        if origin == room:
            return
        if origin:
            _open_the_way(loaded, origin, room)
        else:  # Time spent outside brings no wanderers, and players' screens gain a map.
            start_watch(expedition, writer.session)
            writer.announce()
        is_new = not room.seen
        update(expedition, {"room_id": room.pk, "wanderers": ""})
        update(room, {"seen": True})
        event = "boarded" if origin is None else "entered" if is_new else "returned"
        summary = "The party went aboard" if origin is None else "The party moved to another room"
        _record(writer, room, event, summary, takes_a_turn=is_new)
        check_for_wanderers(writer, dice)


def _open_the_way(loaded: Loaded, origin: Room, room: Room) -> None:
    """Open the door between two rooms, if the party can't have come by any other way."""
    chart = loaded.chart
    known = chart.seen | {room.number}
    usable = (d for d in chart.plan.doors if chart.is_passable(d) and {d.start, d.end} <= known)
    if room.number not in distances(origin.number, usable):
        for door in chart.plan.doors_of(origin.number):
            if door.beyond(origin.number) == room.number:
                update(loaded.doors[door.number], {"opened": True})


@repeat_gives_nothing
def search(
    person: Person, room: Room, session: Session | None = None, *, dice: Dice = fair_dice
) -> None:
    with _in_a_seen_room(person, room, session) as (writer, room):
        if not (writer.session and writer.session.is_live):
            raise Refusal("Searching takes a turn, and the clock runs only during a session.")
        _record(writer, room, "searched", "The party searched a room", takes_a_turn=True)
        check_for_wanderers(writer, dice)


@repeat_gives_nothing
def leave(person: Person, campaign: Campaign, session: Session | None = None) -> None:
    with at_table(person, campaign, session) as writer:
        expedition = expedition_at(campaign, _table_at(writer))
        if expedition and (room := expedition.room):
            update(expedition, {"room_id": None, "wanderers": ""})
            _record(writer, room, "left", "The party left a site")
            writer.announce()


@repeat_gives_nothing
def open_door(person: Person, door: Door, session: Session | None = None) -> None:
    """Unlock a locked door, or have a hidden one found."""
    with on_site(person, door.site, session) as (writer, loaded):
        door = door_in(loaded, door)
        if door.opened or door.kind == OPEN:
            return
        if not (door.start.seen or door.end.seen):
            raise Refusal("The party hasn't been on either side of that door yet.")
        update(door, {"opened": True})
        event = "found" if door.kind == HIDDEN else "unlocked"
        near = door.start if door.start.seen else door.end
        _record(writer, near, event, f"The party {event} a door")


@repeat_gives_nothing
def take_salvage(person: Person, room: Room, session: Session | None = None) -> None:
    """Put a room's things in the stash, and its credits in the purse."""
    with _in_a_seen_room(person, room, session) as (writer, room):
        if room.taken or not (room.salvage or room.credits):
            raise Refusal("That salvage has been given already.")
        update(room, {"taken": True})
        _give(writer, [Thing(**thing) for thing in room.salvage], room.credits)


@repeat_gives_nothing
def take_key(person: Person, door: Door, session: Session | None = None) -> None:
    with on_site(person, door.site, session) as (writer, loaded):
        door = door_in(loaded, door)
        if door.key_taken or not door.key:
            raise Refusal("That key has been given already.")
        if door.key_room and not door.key_room.seen:
            raise Refusal(f"The party hasn't been in room {door.key_room.number} yet.")
        update(door, {"key_taken": True})
        _give(writer, [Thing(door.key)], 0)


@contextmanager
def _in_a_seen_room(
    person: Person, room: Room, session: Session | None
) -> Iterator[tuple[Writer, Room]]:
    with on_site(person, room.site, session) as (writer, loaded):
        room = room_in(loaded, room)
        if not room.seen:
            raise Refusal(f"The party hasn't been in room {room.number} yet.")
        yield writer, room


def _give(writer: Writer, things: list[Thing], credits: int) -> None:
    assert writer.campaign
    stacks = [Stack(thing.name, thing.quantity) for thing in things]
    for thing, stack in zip(things, stacks, strict=True):
        put_by_name(writer.campaign, stack, note=thing.note)
    given = [several(thing.name, thing.quantity) for thing in things]
    if credits:
        add_to_purse(writer, credits)
        given.append(tell_credits(credits))
    after = {"items": list(map(asdict, stacks)), "credits": credits, "to": ""}
    writer.record(Kind.SITE_SALVAGE, f"The party salvaged {listed(given)}", after=after)


def _record(
    writer: Writer, room: Room, event: str, summary: str, *, takes_a_turn: bool = False
) -> None:
    after: Facts = {"event": event}
    if takes_a_turn and writer.session and writer.session.is_live:
        after["ended"] = take_turn(writer.session, TURN)
        after["minutes"] = writer.session.minutes
    writer.record(Kind.SITE_EXPLORE, summary, after=after, room=room)
