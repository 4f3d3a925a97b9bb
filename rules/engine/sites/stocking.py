"""What goes into a room or on a door, drawn from the tables."""

from dataclasses import replace

from .. import book
from ..dice import parse
from ..rulebook import Rulebook
from .drawing_lots import Lots
from .lore import Errand, Faction, Lore, RoomKind, lore_of
from .measures import EXPLORING
from .site import HIDDEN, LOCKED, Door, Room, Site, Thing

HEART = "The Heart"


class Stocker:
    """The writer of what is in a site's rooms.

    It finds a site's calamity, charge and errand in the tables by their words.
    """

    def __init__(self, site: Site, lots: Lots, rulebook: Rulebook) -> None:
        self.site, self.lots, self.rulebook = site, lots, rulebook
        self.lore: Lore = lore_of(rulebook)
        self.names = {room.name for room in site.rooms}

    @property
    def traces(self) -> tuple[str, ...]:
        known = (each for each in self.lore.calamities if each.text in self.site.went_wrong)
        return next((calamity.traces for calamity in known), ())

    @property
    def factions(self) -> list[Faction]:
        by_name = {faction.name: faction for faction in self.lore.factions}
        return [by_name[name] for name in self.site.factions if name in by_name]

    @property
    def errand(self) -> Errand | None:
        return next((each for each in self.lore.errands if each.text in self.site.reason), None)

    def described(self, room: Room, extras: tuple[str, ...]) -> Room:
        """Return the room with a name and a text, which ends with one of any `extras`."""
        charges = [each for each in self.lore.charges if each.text in self.site.guarded]
        if room.number == self.site.heart and charges:
            name, texts = HEART, charges[0].hearts
        elif room.number == self.site.heart and room.name:
            return room  # The tables have no Heart for a charge in the referee's own words.
        else:
            kind = self._kind_for(room)
            name, texts = kind.name, kind.texts
        self.names.add(name)
        sentences = [self.lots.draw(texts)]
        if extras:
            has_fresh = self.lots.has_unused(extras)
            sentences.append(self.lots.draw(extras if has_fresh else self.lore.details))
        return replace(room, name=name, text=" ".join(sentences))

    def _kind_for(self, room: Room) -> RoomKind:
        is_entrance = room.number == self.site.entrance
        kinds = [kind for kind in self.lore.rooms if kind.is_entrance == is_entrance]
        kinds = [kind for kind in kinds if not kind.zones or room.zone in kind.zones]
        kinds = [kind for kind in kinds if kind.name not in self.names] or kinds
        # Half of the rooms tell where in the hull they are, and a head always does.
        local = [kind for kind in kinds if kind.zones]
        is_local = local and (room.zone == "head" or self.lots.dice(2) == 1)
        return self.lots.draw(local if is_local else kinds, lambda kind: kind.name)

    def with_hazard(self, room: Room) -> Room:
        hazard = self.lots.draw(self.lore.hazards, lambda each: each.sign)
        skill = self.rulebook.name_of(hazard.expertise)
        text = f"{hazard.name}. {hazard.sign} {hazard.effect} Expertise in {skill} helps."
        return replace(room, hazard=text)

    def with_wonder(self, room: Room) -> Room:
        return replace(room, wonder=self.lots.draw(self.lore.wonders))

    def with_salvage(self, room: Room) -> Room:
        dice = self.lots.dice
        if room.number == self.site.heart and (errand := self.errand):
            prize = (Thing(errand.prize, note=errand.note), self._find())
            credits = parse(EXPLORING.hearts_credits).total(dice)
            return replace(room, hiding_place=errand.found, salvage=prize, credits=credits)
        if room.number == self.site.heart and room.salvage:  # The referee's own prize stays.
            return replace(room, salvage=(room.salvage[0], self._find()))
        kinds = [kind for kind in self.lore.rooms if kind.name == room.name]
        place = self.lots.draw(kinds[0].hiding_places) if kinds else ""
        extra = dice(6)
        things = (self._find(), *([self._supplies()] if extra <= 2 else []))
        credits = parse(EXPLORING.credits).total(dice) if extra >= 4 else 0
        return replace(room, hiding_place=place, salvage=things, credits=credits)

    def _find(self) -> Thing:
        find = self.lots.draw(self.lore.salvage, lambda each: each.name)
        return Thing(find.name, note=find.note)

    def _supplies(self) -> Thing:
        """Return something of use in a fight."""
        rules = self.rulebook
        gear: list[book.Entry] = [*rules.weapons.values(), *rules.shields.values()]
        names = [entry.name for entry in rules.offered(gear)]
        if not names or self.lots.dice(3) == 1:
            return Thing("Holy water", self.lots.dice(2))
        return Thing(self.lots.draw(names))

    def dressed(self, door: Door) -> Door:
        """Return the door with the words for its kind."""
        if door.kind == LOCKED:
            lock = self.lots.draw(self.lore.locks, lambda each: each.text)
            return replace(door, text=lock.text, key=lock.key, key_place=lock.found)
        text = self.lots.draw(self.lore.hidden_doors) if door.kind == HIDDEN else ""
        return replace(door, text=text, key="", key_room=None, key_place="")
