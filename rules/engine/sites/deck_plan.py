"""Rooms and doors in a hull, with nothing in them yet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from ..dice import Dice, pick
from .drawing_lots import between, shuffled
from .geometry import centred, is_clear
from .hull import Berth, Hull
from .measures import EXPLORING, Size
from .robot_hull import robot_hull
from .ship_hull import ship_hull
from .site import HIDDEN, LOCKED, OPEN, ROBOT, Door, Room, Site


def lay_out(kind: str, size: Size, dice: Dice) -> Site:
    """Return a site's rooms and doors, trying again until they keep the promises of its size."""
    while True:
        hull = robot_hull(size, dice) if kind == ROBOT else ship_hull(size, dice)
        if site := _try_to_fill(hull, kind, size, dice):
            return _numbered_from_entrance(site)


def distances(start: int, doors: Iterable[Door]) -> dict[int, int]:
    """Return how many of these doors lie between the start and each room that they lead to."""
    doors, found, reached = list(doors), {start: 0}, [start]
    for room in reached:
        for door in doors:
            if room in (door.start, door.end) and door.beyond(room) not in found:
                found[door.beyond(room)] = found[room] + 1
                reached.append(door.beyond(room))
    return found


def _try_to_fill(hull: Hull, kind: str, size: Size, dice: Dice) -> Site | None:
    rooms = {berth: _room(number, berth, dice) for number, berth in enumerate(hull.berths, 1)}
    doors = _doors(hull, rooms, size, dice)
    entrance = rooms[pick(hull.ways_in, dice)].number
    depth = distances(entrance, doors)
    if len(depth) < len(rooms) or len(doors) < len(rooms) - 1 + size.loops + size.hidden:
        return None
    heart = max((rooms[berth].number for berth in hull.vitals), key=depth.__getitem__)
    if depth[heart] < EXPLORING.doors_to_heart:
        return None
    site = Site(
        kind=kind,
        hull=tuple(hull.outlines),
        markings=tuple(hull.markings),
        entrance=entrance,
        heart=heart,
        rooms=tuple(rooms.values()),
        doors=tuple(doors),
    )
    for _ in range(size.locked):
        if (locked := _with_a_lock(site, dice)) is None:
            return None
        site = locked
    return site


def _room(number: int, berth: Berth, dice: Dice) -> Room:
    width, height = 2 * between(49, 55, dice), 2 * between(28, 34, dice)
    room = Room(number=number, width=width, height=height, zone=berth.zone)
    return centred(room, (berth.x, berth.y))


def _doors(hull: Hull, rooms: dict[Berth, Room], size: Size, dice: Dice) -> list[Door]:
    """Return the doors that join every room, then those that make loops, then the hidden ones."""
    by_number = {room.number: room for room in rooms.values()}
    pairs = [(rooms[one], rooms[other]) for one, other in shuffled(hull.neighbours, dice)]
    doors: list[Door] = []

    def add(start: Room, end: Room, kind: str) -> bool:
        passages = ((by_number[d.start].centre, by_number[d.end].centre) for d in doors)
        if fits := is_clear(start, end, rooms.values(), passages):
            doors.append(Door(number=len(doors) + 1, start=start.number, end=end.number, kind=kind))
        return fits

    def apart(pair: tuple[Room, Room]) -> int:
        return distances(pair[0].number, doors).get(pair[1].number, 0)

    spare = [pair for pair in pairs if apart(pair) or not add(*pair, OPEN)]
    for kind in [OPEN] * size.loops + [HIDDEN] * size.hidden:
        # A door is worth more between rooms that are otherwise far apart.
        spare.sort(key=apart)
        while spare and not add(*spare.pop(), kind):
            pass
    return doors


def _with_a_lock(site: Site, dice: Dice) -> Site | None:
    """Lock a door that can't be gone round, on the way to the Heart if there is such a one."""
    unlocked = [door for door in site.doors if door.kind == OPEN]
    reachable = len(distances(site.entrance, unlocked))
    near_sides = {
        door: distances(site.entrance, (other for other in unlocked if other != door))
        for door in unlocked
    }
    # At least half the site lies before the lock, so that there is somewhere to look for the key.
    worthwhile = [door for door in unlocked if reachable / 2 <= len(near_sides[door]) < reachable]
    before_heart = [door for door in worthwhile if site.heart not in near_sides[door]]
    if not worthwhile:
        return None
    door = pick(before_heart or worthwhile, dice)
    hiding_places = near_sides[door].keys() - {site.entrance, site.heart, door.start, door.end}
    from_lock = distances(door.start, unlocked)
    furthest = sorted(hiding_places, key=lambda room: (-from_lock[room], room))
    locked = replace(door, kind=LOCKED, key_room=pick(list(islice(furthest, 3)), dice))
    return replace(site, doors=tuple(locked if other == door else other for other in site.doors))


def _numbered_from_entrance(site: Site) -> Site:
    """Return the site with its rooms numbered as a party would come to them, and the Heart last."""
    walked = distances(site.entrance, (door for door in site.doors if door.kind != HIDDEN))
    order: Sequence[int] = sorted(walked, key=lambda room: room == site.heart)
    new = {room: number for number, room in enumerate(order, 1)}
    ends = sorted((sorted((new[d.start], new[d.end])), d.number) for d in site.doors)
    doors = []
    for number, ((start, end), old_number) in enumerate(ends, 1):
        door = site.doors[old_number - 1]
        key_room = door.key_room and new[door.key_room]
        doors.append(replace(door, number=number, start=start, end=end, key_room=key_room))
    return replace(
        site,
        entrance=new[site.entrance],
        heart=new[site.heart],
        rooms=tuple(replace(site.by_number[room], number=new[room]) for room in order),
        doors=tuple(doors),
    )
