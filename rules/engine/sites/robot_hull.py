"""A robot from the front, standing."""

from itertools import combinations, pairwise

from ..dice import Dice, pick
from .geometry import ACROSS, DOWN
from .hull import Berth, Hull, moved
from .measures import Size
from .site import Outline

_SHOULDERS = 128  # how far below the centre of the head
_LIMB_STEP = DOWN + 2
# Each part is drawn about the centre of its room. Limbs are the ones on the right of the picture.
_THIGH = ((-63, -30), (-50, -50), (50, -50), (63, -30))
_PAULDRON = ((-66, 30), (-66, -58), (30, -62), (76, -34), (76, 34), (64, 44))
_CUFF = ((63, 30), (48, 46), (-48, 46), (-63, 30))
_TALON = ((12, 58), (28, 72), (34, 104), (58, 74), (46, 40))
_CLAW = (*moved(reversed(_TALON), 0, 0, -1), (0, 92), *_TALON)
_STUMP = ((-40, 20), (-44, 70), (-24, 56), (-10, 82), (6, 58), (24, 76), (40, 52), (42, 20))
_FOOT = ((-48, 40), (-62, 86), (92, 86), (86, 66), (48, 40))
_HEAD = ((-46, -84), (46, -84), (66, -62), (66, 34), (40, 56), (-40, 56), (-66, 34), (-66, -62))
_NECK = ((-30, 40), (30, 40), (30, 90), (-30, 90))
_CRESTS = (
    ((60, -58), (104, -78), (96, -20), (78, 12), (60, 18)),
    ((60, -40), (82, -46), (82, -116), (88, -116), (88, 4), (60, 10)),
    ((0, -80), (0, -120), (14, -98), (34, -112), (44, -80)),
)
_EYES = (
    ((10, -56), (44, -66), (42, -48), (12, -46)),
    ((0, -64), (48, -64), (42, -48), (0, -48)),
    ((14, -66), (36, -66), (36, -46), (14, -46)),
)
_SIDES = (-1, 1)


def robot_hull(size: Size, dice: Dice) -> Hull:
    build = pick(size.robots, dice)
    head = Berth(0, 0, "head")
    rows = [_row(rooms, place) for place, rooms in enumerate(build.trunk)]
    trunk = [berth for row in rows for berth in row]
    whole = 1 + len(trunk) + 2 * (build.arm + build.leg)
    may_be_torn = build.arm > 1 and whole > size.rooms[0]
    torn_side = pick((0, 0, *_SIDES), dice) if may_be_torn else 0

    neighbours = [(head, berth) for berth in rows[0] if abs(berth.x) < ACROSS]
    neighbours += [
        (one, other)
        for one, other in combinations(trunk, 2)
        if abs(one.x - other.x) <= ACROSS and abs(one.y - other.y) <= DOWN
    ]
    berths, ways_in, outlines = [head, *trunk], [], []
    for side in _SIDES:
        socket, hip = (max(row, key=lambda berth: side * berth.x) for row in (rows[0], rows[-1]))
        arm_length = build.arm - 1 if side == torn_side else build.arm
        arm_zones = _zones(build.arm, "shoulder", "arm", "hand")[:arm_length]
        leg_zones = _zones(build.leg, "thigh", "leg", "foot")
        arm = _limb(socket.x + side * (ACROSS + 10), socket.y, side * 12, arm_zones)
        leg = _limb(side * max(abs(hip.x) - 30, 72), hip.y + DOWN + 12, side * 6, leg_zones)
        neighbours += [*pairwise([socket, *arm]), *pairwise([hip, *leg])]
        berths += [*arm, *leg]
        ways_in += [arm[-1], leg[-1]]
        hand = _STUMP if side == torn_side else _CLAW
        outlines += _plated(leg, _THIGH, _FOOT, side) + _plated(arm, _PAULDRON, hand, side)
    crest, eye = pick(_CRESTS, dice), pick(_EYES, dice)
    outlines += [_NECK, _trunk_outline(rows), *(moved(crest, 0, 0, side) for side in _SIDES), _HEAD]
    markings = [moved(eye, 0, 0, side) for side in _SIDES]
    return Hull(berths, neighbours, ways_in, [head, *trunk], outlines, markings)


def _row(rooms: int, row: int) -> list[Berth]:
    y, zone = _SHOULDERS + row * DOWN, "belly" if row else "chest"
    return [Berth(round((place - (rooms - 1) / 2) * ACROSS), y, zone) for place in range(rooms)]


def _limb(x: int, y: int, splay: int, zones: list[str]) -> list[Berth]:
    return [Berth(x + n * splay, y + n * _LIMB_STEP, zone) for n, zone in enumerate(zones)]


def _zones(rooms: int, top: str, middle: str, end: str) -> list[str]:
    return [top, *[middle] * (rooms - 2), end][-rooms:]


def _plated(limb: list[Berth], top: Outline, end: Outline, side: int) -> list[Outline]:
    """Return a hand or a foot, and its limb in one piece, since players see the hull."""
    first, last = limb[0], limb[-1]
    cuff = moved(_CUFF, last.x, last.y, side)
    upper = top if limb[1:] else tuple(point for point in top if point[1] < 0)
    return [moved(end, last.x, last.y, side), (*moved(upper, first.x, first.y, side), *cuff)]


def _trunk_outline(rows: list[list[Berth]]) -> Outline:
    top, bottom = rows[0][-1], rows[-1][-1]
    right = [(top.x + 44, top.y - 56), (top.x + 76, top.y - 34)]
    right += [(row[-1].x + 70, row[-1].y + 38) for row in rows]
    right += [(max(bottom.x + 70, 110), bottom.y + 62), (14, bottom.y + 70)]
    return (*right, *((-x, y) for x, y in reversed(right)))
