"""An outline, with the places in it that rooms will fill."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .site import Outline, Point


class Berth(NamedTuple):
    """The centre of a room, and the part of the hull that it is in."""

    x: int
    y: int
    zone: str


@dataclass(frozen=True)
class Hull:
    berths: list[Berth]
    neighbours: list[tuple[Berth, Berth]]  # between which a passage may run
    ways_in: list[Berth]
    vitals: list[Berth]  # where the Heart may be
    outlines: list[Outline]  # Later ones are drawn over earlier ones.
    markings: list[Outline]


def moved(points: Iterable[Point], x: int, y: int, side: int = 1) -> Outline:
    """Return points that were drawn about the origin, put at x and y. A side of -1 mirrors them."""
    return tuple((x + side * across, y + down) for across, down in points)
