"""Whether rooms and passages get in each other's way. A passage runs from centre to centre."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

from .site import Room

Spot = tuple[float, float]
Passage = tuple[Spot, Spot]
ACROSS, DOWN = 132, 94  # from the centre of one room to the centre of the next
USUAL_SIZE = 104, 62
PIN = 44  # the width and height of a room that only marks a place on a picture
CLEARANCE = 6


def overlap(one: Room, other: Room) -> bool:
    return (
        one.x < other.x + other.width
        and other.x < one.x + one.width
        and one.y < other.y + other.height
        and other.y < one.y + one.height
    )


def cross(one: Passage, other: Passage) -> bool:
    """Return whether each has an end on either side of the other. Sharing an end isn't crossing."""
    return _straddles(one, other) and _straddles(other, one)


def _straddles(passage: Passage, line: Passage) -> bool:
    (x, y), (to_x, to_y) = line
    first, second = ((to_x - x) * (end[1] - y) - (to_y - y) * (end[0] - x) for end in passage)
    return first * second < 0


def runs_through(passage: Passage, room: Room) -> bool:
    left, top = room.x - CLEARANCE, room.y - CLEARANCE
    right, bottom = room.x + room.width + CLEARANCE, room.y + room.height + CLEARANCE
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    return any(cross(passage, wall) for wall in pairwise(corners))


def is_clear(start: Room, end: Room, rooms: Iterable[Room], passages: Iterable[Passage]) -> bool:
    """Return whether a passage between two rooms would miss all the other rooms and passages."""
    passage = start.centre, end.centre
    others = (room for room in rooms if room.number not in (start.number, end.number))
    return not any(runs_through(passage, room) for room in others) and not any(
        cross(passage, other) for other in passages
    )


def centred(room: Room, centre: Spot) -> Room:
    return replace(room, x=round(centre[0] - room.width / 2), y=round(centre[1] - room.height / 2))


def placed_near(new: Room, neighbour: Room, rooms: Sequence[Room], passages: list[Passage]) -> Room:
    """Return the new room in the nearest free place, with a clear way to it if there can be one."""
    free = (
        room
        for room in (centred(new, spot) for spot in _spots_round(neighbour.centre))
        if not any(overlap(room, other) for other in rooms)
        if not any(runs_through(passage, room) for passage in passages)
    )
    nearest = [next(free) for _ in range(16)]
    return next((r for r in nearest if is_clear(neighbour, r, rooms, passages)), nearest[0])


def as_pins(rooms: Sequence[Room], width: int, height: int) -> tuple[Room, ...]:
    """Return the rooms as pins, spread over a picture of this size as they lay before."""
    xs, ys = ([room.centre[axis] for room in rooms] for axis in (0, 1))
    pins = (replace(room, width=PIN, height=PIN) for room in rooms)
    spots = zip(_spread(xs, width), _spread(ys, height), strict=True)
    return tuple(map(centred, pins, spots))


def _spread(values: Sequence[float], side: int) -> list[float]:
    low, high = min(values, default=0) - PIN, max(values, default=0) + PIN
    return [(value - low) / (high - low) * side for value in values]


def _spots_round(centre: Spot) -> Iterator[Spot]:
    for ring in count(1):
        steps = range(-ring, ring + 1)
        edge = [(i, j) for i in steps for j in steps if ring in (abs(i), abs(j))]
        for i, j in sorted(
            edge, key=lambda step: (abs(step[0]) + abs(step[1]), -step[0], -step[1])
        ):
            yield centre[0] + i * ACROSS, centre[1] + j * DOWN
