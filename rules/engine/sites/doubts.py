"""What may be wrong with a site that a referee has changed. None of it is forbidden."""

from collections.abc import Iterator
from itertools import combinations

from ..words import a_few
from .deck_plan import distances
from .geometry import overlap
from .site import LOCKED, Site

MOST_NAMED = 8


def doubts(site: Site) -> Iterator[str]:
    if not site.rooms:
        return
    if site.entrance not in site.by_number:
        yield "No room is the entrance."
    elif site.doors:
        reached = distances(site.entrance, site.doors)
        if cut_off := [str(room) for room in site.by_number if room not in reached]:
            rooms = "rooms" if cut_off[1:] else "room"
            yield f"No doors lead from the entrance to {rooms} {a_few(cut_off, MOST_NAMED)}."
        for door in (door for door in site.doors if door.kind == LOCKED and door.key_room):
            near_side = distances(site.entrance, (other for other in site.doors if other != door))
            if door.key_room in reached and door.key_room not in near_side:
                yield f"The key to door {door.start}–{door.end} lies behind that door."
    for door in site.doors:
        if door.kind == LOCKED and door.key and not door.key_room:
            yield f"The key to door {door.start}–{door.end} lies in no room."
    pairs = combinations(site.rooms, 2)
    if clashes := [
        f"{one.number} with {other.number}" for one, other in pairs if overlap(one, other)
    ]:
        yield f"Rooms overlap: {a_few(clashes, MOST_NAMED)}."
