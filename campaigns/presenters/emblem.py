"""A character's emblem: a star for its class, turned and mooned by its name."""

import math
import zlib
from dataclasses import dataclass
from functools import lru_cache

# The numbers of points that a class's star can have, and how deep it is cut.
STARS = {"warrior": ((4, 8), 0.38), "crusader": ((3, 6), 0.45), "mind-mage": ((5, 7), 0.45)}
UNBUILT = ((3, 4), 0.7)
STAR_RADIUS, ORBIT_RADIUS = 15, 20


@dataclass(frozen=True)
class Emblem:
    points: str
    moon_x: str
    moon_y: str


@lru_cache(maxsize=4096)
def emblem(name: str, character_class: str) -> Emblem:
    seed = zlib.crc32(name.encode())
    counts, depth = STARS.get(character_class, UNBUILT)
    corners = 2 * counts[seed % len(counts)]
    outline = (
        _at(corner / corners, STAR_RADIUS * (depth if corner % 2 else 1))
        for corner in range(corners)
    )
    return Emblem(" ".join(map(",".join, outline)), *_at(seed // 2 % 360 / 360, ORBIT_RADIUS))


def _at(turn: float, radius: float) -> tuple[str, str]:
    angle = turn * math.tau
    return f"{radius * math.sin(angle):.1f}", f"{-radius * math.cos(angle):.1f}"
