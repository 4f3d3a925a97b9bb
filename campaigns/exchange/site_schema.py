"""What the values of a site in a campaign file may be."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from rules.engine.sites import site
from rules.engine.sites.measures import DANGERS
from rules.engine.tools import read_rows

from ..models.characters import MAX_CREDITS
from ..models.items import MAX_ITEM_NOTE, MAX_QUANTITY
from ..models.sites import MAX_SITES
from ..queries.records import Records
from .values import LargePicture, Phrases, Prose, Strict, Text, between, one_of, passes

Coordinate = between(-site.MAX_COORDINATE, site.MAX_COORDINATE)
Side = between(site.SMALLEST_ROOM, site.LARGEST_ROOM)
Count = between(1, site.MAX_MONSTERS)
Quantity = between(1, MAX_QUANTITY)


class _Group(Strict):
    slug: Text = ""
    name: Text
    count: Count  # type: ignore[valid-type]


class _Thing(Strict):
    name: Annotated[Text, Field(min_length=1)]
    quantity: Quantity = 1  # type: ignore[valid-type]
    note: Annotated[Prose, Field(max_length=MAX_ITEM_NOTE)] = ""


def _some(kind: Any, least: int = 0, most: int = 200) -> Any:
    return Annotated[list[kind], Field(min_length=least, max_length=most)]


def _rows_of(shape: type[Strict]) -> Any:
    return _some(Annotated[shape, passes(lambda row: row.model_dump())])


def _readable_table(lines: list[str]) -> list[str]:
    if lines:
        read_rows(lines)
    return lines


_OUTLINES = _some(_some(_some(Coordinate, 2, 2), least=2), most=50)
TYPES: dict[str, Any] = {
    "sites.danger": Annotated[str, one_of(DANGERS)],
    "sites.factions": Phrases,
    "sites.wanderers": Annotated[_some(Prose), passes(_readable_table)],
    "sites.hull": _OUTLINES,
    "sites.markings": _OUTLINES,
    "site_pictures.jpeg": LargePicture,
    "site_pictures.width": between(1, site.MAX_COORDINATE),
    "site_pictures.height": between(1, site.MAX_COORDINATE),
    "rooms.number": between(1, site.MAX_NUMBER),
    "doors.number": between(1, site.MAX_NUMBER),
    "rooms.x": Coordinate,
    "rooms.y": Coordinate,
    "rooms.width": Side,
    "rooms.height": Side,
    "rooms.monsters": _rows_of(_Group),
    "rooms.odds": between(0, 100),
    "rooms.salvage": _rows_of(_Thing),
    "rooms.credits": between(0, MAX_CREDITS),
}


def contradictions(records: Records) -> Iterator[str]:
    if sum(not row["deleted"] for row in records["sites"]) > MAX_SITES:
        yield f"sites: that is over a campaign's limit of {MAX_SITES}"
    for section, most in (("rooms", site.MAX_ROOMS), ("doors", site.MAX_DOORS)):
        if max(Counter(row["site"] for row in records[section]).values(), default=0) > most:
            yield f"{section}: that is over a site's limit of {most}"
    for room in records["rooms"]:
        if sum(group["count"] for group in room["monsters"]) > site.MAX_MONSTERS:
            yield f"rooms, id {room['id']}: it can hold at most {site.MAX_MONSTERS} monsters"
    site_of = {row["id"]: row["site"] for row in records["rooms"]}
    for door in records["doors"]:
        rooms = filter(None, (door["start"], door["end"], door["key_room"]))
        if door["start"] == door["end"] or any(site_of[room] != door["site"] for room in rooms):
            yield f"doors, id {door['id']}: its rooms must be two of its own site's"
    for picture in records["site_pictures"]:
        if not picture["jpeg"]:
            yield f"site_pictures, id {picture['id']}: it holds no picture"
