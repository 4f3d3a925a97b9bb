"""A site as a value: what is rolled, printed and stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

SHIP, ROBOT = "ship", "robot"
OPEN, LOCKED, HIDDEN = "open", "locked", "hidden"
MAX_ROOMS, MAX_DOORS = 200, 600
MAX_NUMBER = 9_999  # of a room or a door
MAX_MONSTERS = 100  # in a room
MAX_COORDINATE = 20_000  # either side of 0
SMALLEST_ROOM, LARGEST_ROOM = 30, 2_000

Point = tuple[int, int]
Outline = tuple[Point, ...]


@dataclass(frozen=True)
class Group:
    """Monsters of one kind. A campaign's own have no slug, and are known by their name."""

    slug: str
    name: str
    count: int


@dataclass(frozen=True)
class Thing:
    name: str
    quantity: int = 1
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Room:
    number: int
    name: str = ""
    # These two are its top left corner.
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0
    zone: str = ""
    text: str = ""  # what anyone who comes in can see
    monsters: tuple[Group, ...] = ()
    doing: str = ""
    odds: int | None = None  # that a fresh party beats its monsters, in percent
    hazard: str = ""
    wonder: str = ""
    hiding_place: str = ""
    salvage: tuple[Thing, ...] = ()
    credits: int = 0

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def has_salvage(self) -> bool:
        return bool(self.salvage or self.credits)


@dataclass(frozen=True, kw_only=True)
class Door:
    """A passage between two rooms, which it names by their numbers."""

    number: int
    start: int
    end: int
    kind: str = OPEN
    text: str = ""
    key: str = ""
    key_room: int | None = None
    key_place: str = ""

    def beyond(self, room: int) -> int:
        return self.end if room == self.start else self.start


@dataclass(frozen=True, kw_only=True)
class Site:
    name: str = ""
    kind: str
    danger: str = "fair"
    guarded: str = ""
    went_wrong: str = ""
    reason: str = ""
    occupants: str = ""
    factions: tuple[str, ...] = ()
    wanderers: tuple[str, ...] = ()
    hull: tuple[Outline, ...] = ()
    markings: tuple[Outline, ...] = ()
    entrance: int = 0
    heart: int = 0
    rooms: tuple[Room, ...] = ()
    doors: tuple[Door, ...] = ()

    @cached_property
    def by_number(self) -> dict[int, Room]:
        return {room.number: room for room in self.rooms}

    def doors_of(self, room: int) -> list[Door]:
        return [door for door in self.doors if room in (door.start, door.end)]

    def keys_in(self, room: int) -> Iterator[Door]:
        """Yield the locked doors whose keys lie in this room."""
        return (door for door in self.doors if door.kind == LOCKED and door.key_room == room)
