"""A ship from above, with its bow to the right."""

from itertools import combinations, pairwise

from ..dice import Dice, pick
from .drawing_lots import between
from .geometry import ACROSS, DOWN
from .hull import Berth, Hull, moved
from .measures import Size
from .site import Outline, Point

_HALF = ACROSS // 2
_ENGINE = ((0, -16), (-34, -27), (-34, 27), (0, 16))
_EXHAUST = ((-40, -13), (-72, 0), (-40, 13))


def ship_hull(size: Size, dice: Dice) -> Hull:
    frames = pick(size.ships, dice)
    by_frame = [_berths(frames, place) for place in range(len(frames))]
    berths = [berth for frame in by_frame for berth in frame]
    neighbours = [
        (one, other)
        for one, other in combinations(berths, 2)
        if abs(one.x - other.x) <= ACROSS and abs(one.y - other.y) <= DOWN
    ]
    bow = (len(frames) - 1) * ACROSS + _HALF
    upper = _upper_edge(frames, dice)
    outline = (*upper, *_prow(bow, dice), *((x, -y) for x, y in reversed(upper)))
    stern = by_frame[0]
    return Hull(
        berths,
        neighbours,
        ways_in=[*stern, *by_frame[-1], *(frame[end] for frame in by_frame for end in (0, -1))],
        vitals=berths,
        outlines=[*(moved(_ENGINE, -_HALF, berth.y) for berth in stern), outline],
        markings=[
            *(moved(_EXHAUST, -_HALF, berth.y) for berth in stern),
            moved(((4, -20), (34, -9), (34, 9), (4, 20)), bow, 0),
        ],
    )


def _berths(frames: tuple[int, ...], place: int) -> list[Berth]:
    heights = [round((row - (frames[place] - 1) / 2) * DOWN) for row in range(frames[place])]
    return [Berth(place * ACROSS, y, _zone(place, len(frames), y)) for y in heights]


def _zone(place: int, length: int, y: int) -> str:
    if place == 0:
        return "stern"
    if place == length - 1:
        return "bow"
    return "wing" if abs(y) >= DOWN else "midships"


def _upper_edge(frames: tuple[int, ...], dice: Dice) -> list[Point]:
    """Return the points along the hull's upper edge.

    It steps out where a frame is wider than the one behind it, and tapers where it is not.
    """
    beams = [rooms * DOWN // 2 + 12 for rooms in frames]
    widest, sweep = beams.index(max(beams)), between(30, 60, dice)
    points: list[Point] = []
    for place, (behind, beam) in enumerate(pairwise([0, *beams])):
        back, front = place * ACROSS - _HALF, place * ACROSS + _HALF
        if place == widest:  # The widest frame has a fin, swept back.
            points += [(back, -beam + 14), (back - sweep, -beam - 44), (back + 20, -beam - 38)]
        elif beam > behind:
            points += [(back, -beam + 14), (back - 14, -beam - 8)]
        points.append((front - 8, -beam))
    return points


def _prow(bow: int, dice: Dice) -> Outline:
    point = ((between(84, 116, dice), 0),)
    ram = ((46, -26), (104, -12), (104, 12), (46, 26))
    fork = ((112, -34), (52, -14), (52, 14), (112, 34))
    return moved(pick((point, ram, fork), dice), bow, 0)
