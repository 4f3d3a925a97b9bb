"""A site's map, as the shapes of an SVG. It draws all that it is given, secrets included."""

import math
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from rules.engine.sites.geometry import PIN
from rules.engine.sites.site import HIDDEN, LOCKED, Door, Outline, Room, Site

from ..queries.sites import Chart, Exit

MARGIN, CORNER, STUB = 22, 11, 24
LINE_HEIGHT, LETTER_WIDTH = 16, 8.6
SMALLEST_MAP = 420, 200
# Below the first of these, names can't be read. A map that would need it scrolls.
LEAST_SCALE, GREATEST_SCALE = 0.55, 1.1
ON_THE_STAGE, ON_A_PAGE = (590, 320), (900, 620)  # the space that a map has, in pixels


class Sign(NamedTuple):
    icon: str
    label: str


SIGNS = {
    "entrance": Sign("log-in", "Way in"),
    "monsters": Sign("skull", "Monsters"),
    "hazard": Sign("triangle-alert", "Hazard"),
    "salvage": Sign("gem", "Salvage"),
    "key": Sign("key-round", "Key"),
    "lock": Sign("lock", "Locked"),
}


@dataclass(frozen=True)
class Mark:
    """A small round sign on a room's edge or a passage."""

    kind: str
    x: int
    y: int


@dataclass(frozen=True)
class DrawnRoom:
    number: int
    name: str
    state: str  # here, seen or unseen
    outline: str
    x: int  # of its centre
    number_y: int
    lines: list[tuple[int, str]]  # its name, with the height of each line
    marks: list[Mark]
    is_pin: bool


@dataclass(frozen=True)
class DrawnPassage:
    path: str
    kind: str  # open, or hidden
    is_seen: bool
    lock: Mark | None


@dataclass(frozen=True)
class Drawing:
    name: str
    left: int
    top: int
    width: int
    height: int
    scale: float
    hull: list[str]
    markings: list[str]
    passages: list[DrawnPassage]
    rooms: list[DrawnRoom]
    picture: tuple[int, int] | None  # the width and height of a map that lies beneath

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width * self.scale), round(self.height * self.scale)

    @property
    def breadth(self) -> str:
        """Return the class that tells a phone how far it may shrink the map."""
        return (
            "narrow-map" if self.width < 680 else "wide-map" if self.width < 1_000 else "vast-map"
        )

    @property
    def legend(self) -> list[Sign]:
        return [SIGNS[kind] for kind, _ in self.signs]

    @property
    def signs(self) -> list[tuple[str, SafeString]]:
        """Return each kind of mark that is on this map, with its icon."""
        marks = [mark for room in self.rooms for mark in room.marks]
        marks += [passage.lock for passage in self.passages if passage.lock]
        kinds = {mark.kind for mark in marks}
        return [(kind, _icon(sign.icon)) for kind, sign in SIGNS.items() if kind in kinds]


def draw(
    chart: Chart,
    *,
    here: int = 0,
    picture: tuple[int, int] | None = None,
    space: tuple[int, int] = ON_A_PAGE,
) -> Drawing:
    plan = chart.plan
    rooms = [_room(room, chart, here) for room in plan.rooms]
    left, top, width, height = _frame(plan, picture)
    scale = min(space[0] / width, space[1] / height, GREATEST_SCALE)
    passages = [_passage(door, chart) for door in plan.doors]
    passages += [_stub(exit, plan.by_number[exit.room]) for exit in chart.exits]
    hull, markings = ([_points(shape) for shape in part] for part in (plan.hull, plan.markings))
    frame = left, top, width, height, max(scale, LEAST_SCALE)
    return Drawing(plan.name, *frame, hull, markings, passages, rooms, picture)


@cache
def _icon(name: str) -> SafeString:
    return mark_safe(" ".join(lucide(name, size=20, x=-10, y=-10).split()))


def sign_file(kind: str) -> bytes:
    """Return a sign's icon as an SVG of its own, for a legend on paper."""
    drawing: str = lucide(SIGNS[kind].icon, xmlns="http://www.w3.org/2000/svg")
    return drawing.encode()


def handout(plan: Site) -> Chart:
    """Return a deck plan to give to players: bare rooms, and no hidden doors."""
    rooms = (
        Room(number=room.number, x=room.x, y=room.y, width=room.width, height=room.height)
        for room in plan.rooms
    )
    doors = (
        Door(number=door.number, start=door.start, end=door.end)
        for door in plan.doors
        if door.kind != HIDDEN
    )
    bare = Site(name=plan.name, kind=plan.kind, hull=plan.hull, markings=plan.markings)
    return Chart(replace(bare, rooms=tuple(rooms), doors=tuple(doors), entrance=plan.entrance))


def _frame(plan: Site, picture: tuple[int, int] | None) -> tuple[int, int, int, int]:
    points = [point for shape in (*plan.hull, *plan.markings) for point in shape]
    for room in plan.rooms:  # Each needs space for a pin's name, or for a passage that leads off.
        reach = STUB if plan.hull else 2 * STUB
        points += [(room.x - reach, room.y - STUB)]
        points += [(room.x + room.width + reach, room.y + room.height + reach)]
    points += [(0, 0), picture] if picture else []
    xs, ys = ([point[axis] for point in points] or [0] for axis in (0, 1))
    width = max(max(xs) - min(xs) + 2 * MARGIN, SMALLEST_MAP[0])
    height = max(max(ys) - min(ys) + 2 * MARGIN, SMALLEST_MAP[1])
    return (min(xs) + max(xs) - width) // 2, (min(ys) + max(ys) - height) // 2, width, height


def _points(outline: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{round(x)},{round(y)}" for x, y in outline)


def _room(room: Room, chart: Chart, here: int) -> DrawnRoom:
    x, y = (round(value) for value in room.centre)
    is_pin = max(room.width, room.height) <= PIN
    letters = 16 if is_pin else max(int(room.width / LETTER_WIDTH), 4)
    words = textwrap.wrap(room.name, letters, max_lines=2, placeholder="…")
    number_y = y + 6 if is_pin else y + 5 - len(words) * LINE_HEIGHT // 2
    first_line = room.y + room.height + LINE_HEIGHT if is_pin else number_y + LINE_HEIGHT
    state = "here" if room.number == here else "seen" if room.number in chart.seen else "unseen"
    return DrawnRoom(
        room.number,
        room.name,
        state,
        _points(_chamfered(room)),
        x,
        number_y,
        [(first_line + place * LINE_HEIGHT, line) for place, line in enumerate(words)],
        list(_marks(room, chart)),
        is_pin,
    )


def _chamfered(room: Room) -> Outline:
    left, top, right, bottom = room.x, room.y, room.x + room.width, room.y + room.height
    upper = (
        (left, top + CORNER),
        (left + CORNER, top),
        (right - CORNER, top),
        (right, top + CORNER),
    )
    return (*upper, *((x, top + bottom - y) for x, y in reversed(upper)))


def _marks(room: Room, chart: Chart) -> Iterator[Mark]:
    """Yield a sign in a corner for each thing that the room still holds."""
    left, top, right, bottom = room.x + 4, room.y + 2, room.x + room.width - 4, room.y + room.height
    if room.number == chart.plan.entrance:
        yield Mark("entrance", left, top)
    elif room.hazard:
        yield Mark("hazard", left, top)
    if room.monsters and room.number not in chart.cleared:
        yield Mark("monsters", right, top)
    if any(door.number not in chart.keys_taken for door in chart.plan.keys_in(room.number)):
        yield Mark("key", left, bottom)
    if room.has_salvage and room.number not in chart.taken:
        yield Mark("salvage", right, bottom)


def _passage(door: Door, chart: Chart) -> DrawnPassage:
    start, end = (chart.plan.by_number[number] for number in (door.start, door.end))
    angle = math.atan2(end.centre[1] - start.centre[1], end.centre[0] - start.centre[0])
    leaves, arrives = _on_edge(start, angle), _on_edge(end, angle + math.pi)
    lock = None
    if door.kind == LOCKED and not chart.is_passable(door):
        lock = Mark("lock", *(round((a + b) / 2) for a, b in zip(leaves, arrives, strict=True)))
    is_hidden = door.kind == HIDDEN and not chart.is_passable(door)
    is_seen = {door.start, door.end} <= chart.seen and not is_hidden
    path = f"M{_points([start.centre, end.centre])}"
    return DrawnPassage(path, "hidden" if is_hidden else "open", is_seen, lock)


def _stub(exit: Exit, room: Room) -> DrawnPassage:
    x, y = _on_edge(room, math.radians(exit.bearing), beyond=STUB)
    lock = Mark("lock", round(x), round(y)) if exit.is_locked else None
    return DrawnPassage(f"M{_points([room.centre, (x, y)])}", "open", False, lock)


def _on_edge(room: Room, angle: float, beyond: int = 0) -> tuple[float, float]:
    """Return where a line from the room's centre leaves it, or a point further along that line."""
    across, down = math.cos(angle), math.sin(angle)
    reach = 1 / max(abs(across) / room.width * 2, abs(down) / room.height * 2) + beyond
    return room.centre[0] + across * reach, room.centre[1] + down * reach
