"""Sites as values, and as much of one as a viewer may know."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from rules.engine.combat.duel import fighter_with
from rules.engine.combat.state import Fighter
from rules.engine.sites import site as engine
from rules.engine.sites.danger import usual_party

from ..access import Viewer
from ..models import Campaign, Change, Door, Expedition, Room, Site, SitePicture
from ..models.compiled import compiled
from ..models.kinds import Kind
from .fights import can_fight, party_at
from .versions import Facts

SITE_FIELDS = tuple(f.name for f in fields(engine.Site) if f.name not in ("rooms", "doors"))
ROOM_FIELDS = tuple(f.name for f in fields(engine.Room))
DOOR_FIELDS = tuple(f.name for f in fields(engine.Door))
DOORS_ROOMS = ("start", "end", "key_room")  # links in a row, and numbers in a value
# All that players may know of a site that they have been in, and of a room that they have seen.
KNOWN_OF_A_SITE = ("name", "kind", "hull", "markings")
KNOWN_OF_A_ROOM = ("number", "name", "x", "y", "width", "height", "text")


@dataclass(frozen=True)
class Exit:
    """A door to a room that players haven't seen. They know only which way it leads."""

    room: int
    bearing: int  # in degrees, clockwise from the right
    is_locked: bool


@dataclass(frozen=True)
class Chart:
    """A site, and how far it has been explored. The sets hold the numbers of rooms and doors."""

    plan: engine.Site
    seen: frozenset[int] = frozenset()
    cleared: frozenset[int] = frozenset()
    taken: frozenset[int] = frozenset()
    opened: frozenset[int] = frozenset()
    keys_taken: frozenset[int] = frozenset()
    exits: tuple[Exit, ...] = ()

    def is_passable(self, door: engine.Door) -> bool:
        return door.kind == engine.OPEN or door.number in self.opened

    def for_players(self) -> "Chart":
        """Return a new chart built only from what has been seen, so that no secret is in it."""
        plan = self.plan
        rooms = [
            engine.Room(**{name: getattr(room, name) for name in KNOWN_OF_A_ROOM})
            for room in plan.rooms
            if room.number in self.seen
        ]
        found = [d for d in plan.doors if d.kind != engine.HIDDEN or d.number in self.opened]
        doors = [
            engine.Door(number=number, start=door.start, end=door.end, kind=self._looks(door))
            for number, door in enumerate((d for d in found if {d.start, d.end} <= self.seen), 1)
        ]
        exits = [
            Exit(near, self._bearing(near, door), self._looks(door) == engine.LOCKED)
            for door in found
            for near in (door.start, door.end)
            if near in self.seen and door.beyond(near) not in self.seen
        ]
        known = engine.Site(**{name: getattr(plan, name) for name in KNOWN_OF_A_SITE})
        known = replace(known, rooms=tuple(rooms), doors=tuple(doors))
        return Chart(known, self.seen, exits=tuple(exits))

    def _looks(self, door: engine.Door) -> str:
        return engine.OPEN if self.is_passable(door) else engine.LOCKED

    def _bearing(self, near: int, door: engine.Door) -> int:
        rooms = self.plan.by_number
        (x, y), (to_x, to_y) = rooms[near].centre, rooms[door.beyond(near)].centre
        return round(math.degrees(math.atan2(to_y - y, to_x - x))) % 360


@dataclass(frozen=True)
class Loaded:
    """A site's rows, by their numbers."""

    site: Site
    rooms: dict[int, Room] = field(default_factory=dict)
    doors: dict[int, Door] = field(default_factory=dict)

    @cached_property
    def chart(self) -> Chart:
        """Return the site as it was when this was first asked for."""
        numbers = {room.pk: number for number, room in self.rooms.items()}
        plan = engine.Site(
            **{name: _frozen(getattr(self.site, name)) for name in SITE_FIELDS},
            rooms=tuple(map(_room_value, self.rooms.values())),
            doors=tuple(_door_value(door, numbers) for door in self.doors.values()),
        )
        seen, cleared, taken = (
            frozenset(number for number, room in self.rooms.items() if getattr(room, state))
            for state in ("seen", "cleared", "taken")
        )
        opened, keys_taken = (
            frozenset(number for number, door in self.doors.items() if getattr(door, state))
            for state in ("opened", "key_taken")
        )
        return Chart(plan, seen, cleared, taken, opened, keys_taken)

    def chart_for(self, viewer: Viewer) -> Chart:
        return self.chart if viewer.is_referee else self.chart.for_players()


def load(site: Site) -> Loaded:
    rooms = {room.number: room for room in site.rooms.all()}
    return Loaded(site, rooms, {door.number: door for door in site.doors.all()})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _room_value(room: Room) -> engine.Room:
    values: Facts = {name: getattr(room, name) for name in ROOM_FIELDS}
    values["monsters"] = tuple(engine.Group(**group) for group in room.monsters)
    values["salvage"] = tuple(engine.Thing(**thing) for thing in room.salvage)
    return engine.Room(**values)


def _door_value(door: Door, numbers: dict[int, int]) -> engine.Door:
    own: Facts = {name: getattr(door, name) for name in DOOR_FIELDS if name not in DOORS_ROOMS}
    rooms: Facts = {name: numbers.get(getattr(door, f"{name}_id")) for name in DOORS_ROOMS}
    return engine.Door(**own, **rooms)


def sites(viewer: Viewer) -> QuerySet[Site]:
    """Return the newest first. Players know of those in which they have seen a room."""
    found = viewer.campaign.sites.filter(deleted=None).order_by("-id")
    has_been_seen = Exists(Room.objects.filter(site=OuterRef("pk"), seen=True))
    return found if viewer.is_referee else found.filter(has_been_seen)


def with_progress(found: QuerySet[Site]) -> QuerySet[Site]:
    seen = Count("rooms", filter=Q(rooms__seen=True))
    return found.only("uid", "name", "kind").annotate(room_count=Count("rooms"), seen_count=seen)


def last_edit_of(site: Site) -> Change | None:
    """Return the site's latest edit that still stands, so that each undo goes further back."""
    edits = site.campaign.changes.filter(kind=Kind.SITE_EDIT, after__site=site.uid, part_of=None)
    return edits.filter(undone=False, undoable=True).last()


def picture_of(site: Site) -> SitePicture | None:
    """Return the row of a site's own map, without the picture itself."""
    return SitePicture.objects.filter(site=site).defer("jpeg").first()


def expedition_at(campaign: Campaign, table: int) -> Expedition | None:
    """Return this table's expedition, if its party is inside a site."""
    return _expeditions.first(campaign, table)


@compiled
def _expeditions(campaign: Campaign, table: int) -> QuerySet[Expedition]:
    inside = Expedition.objects.filter(room__seen=True, room__site__deleted=None)
    return inside.filter(campaign=campaign, table=table).select_related("room__site")


def party_to_fit(campaign: Campaign, table: int) -> list[Fighter]:
    """Return who will go, unhurt, or the usual party if none of them has been built."""
    built = filter(can_fight, party_at(campaign, table))
    party = [fighter_with(replace(character.kit, effects=())) for character in built]
    return party or usual_party(campaign.rules)
