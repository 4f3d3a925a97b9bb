"""Rolling one part of a site again. What the party has seen or beaten stays as it is."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..combat.state import Fighter
from ..dice import Dice, pick
from ..refusal import Refusal
from ..rulebook import Rulebook
from . import occupants
from .colossus import roll_fact
from .danger import Fitter, Gang, usual_party
from .drawing_lots import Lots
from .lore import Faction, lore_of
from .measures import EXPLORING
from .site import OPEN, Door, Room, Site
from .stocking import Stocker

FACTS = ("name", "guarded", "went_wrong", "reason", "occupants", "wanderers")
ROOM_PARTS = ("text", "monsters", "hazard", "wonder", "salvage")
_FACES = 6  # of the die that says what a room holds


def words_in(site: Site) -> str:
    """Return all that a site says, for `Lots` to avoid."""
    texts = [site.name, site.guarded, site.went_wrong, site.reason, site.occupants, *site.wanderers]
    for room in site.rooms:
        texts += [room.name, room.text, room.doing, room.hazard, room.wonder]
        texts += [thing.name for thing in room.salvage]
    return "\n".join([*texts, *(door.text for door in site.doors)])


class Reroller:
    def __init__(
        self, site: Site, dice: Dice, rulebook: Rulebook, party: Sequence[Fighter] = ()
    ) -> None:
        self.site, self.rulebook, self.lore = site, rulebook, lore_of(rulebook)
        self.lots = Lots(dice, used=words_in(site))
        self.fitter = Fitter(party or usual_party(), site.danger, dice, rulebook)

    def fact(self, fact: str, seen: Collection[int], cleared: Collection[int]) -> Site:
        """Return the site with a new fact, and with its unseen rooms brought into line with it."""
        if fact == "wanderers":
            factions = self._factions()
            hardest = self.fitter.hardest(factions[0])
            lines = occupants.wanderers(factions, hardest, self.fitter, self.lots)
            return replace(self.site, wanderers=lines)
        if fact == "occupants":
            return self._new_occupants(seen, cleared)
        site = replace(self.site, **{fact: roll_fact(fact, self.lots, self.lore)})  # type: ignore[arg-type]
        stocker = Stocker(site, self.lots, self.rulebook)
        rooms = [room for room in site.rooms if room.number not in seen]
        hearts = [room for room in rooms if room.number == site.heart]
        if fact == "went_wrong":
            old = [trace for calamity in self.lore.calamities for trace in calamity.traces]
            return _with_rooms(site, (self._reworded(room, old, stocker.traces) for room in rooms))
        if fact == "guarded":
            return _with_rooms(site, (stocker.described(room, ()) for room in hearts))
        if fact == "reason":
            return _with_rooms(site, map(stocker.with_salvage, hearts))
        return site

    def refitted(self, cleared: Collection[int]) -> Site:
        """Return the site with the same occupants, in numbers that suit party and danger."""
        factions = self._factions()
        return self._garrisoned(self.site, factions, self.fitter.hardest(factions[0]), cleared)

    def room(self, number: int, part: str = "") -> Site:
        """Return the site with one part of a room rolled again, or with no part, all of it."""
        room = self.site.by_number[number]
        parts = [part] if part else self._parts_by_chance(room)
        if not part and number != self.site.heart:
            shell = ("number", "x", "y", "width", "height", "zone")
            room = Room(**{name: getattr(room, name) for name in shell})
        stocker = Stocker(self.site, self.lots, self.rulebook)
        rolls = {
            "text": lambda room: stocker.described(room, self._extras(room, stocker)),
            "monsters": self._with_monsters,
            "hazard": stocker.with_hazard,
            "wonder": stocker.with_wonder,
            "salvage": stocker.with_salvage,
        }
        for each in parts:
            room = rolls[each](room)
        return _with_rooms(self.site, [room])

    def door(self, door: Door) -> Door:
        if door.kind == OPEN:
            raise Refusal("An open door has nothing to roll. Make it locked or hidden first.")
        return Stocker(self.site, self.lots, self.rulebook).dressed(door)

    def _parts_by_chance(self, room: Room) -> list[str]:
        if room.number == self.site.heart:
            return ["text", "monsters", "salvage"]
        if room.number == self.site.entrance:
            return ["text"]
        one_in = EXPLORING.one_in
        faces = [
            part
            for part, what in (("monsters", "creatures"), ("hazard",) * 2, ("wonder",) * 2)
            for _ in range(_FACES // one_in[what])
        ]
        face, has_salvage = self.lots.dice(_FACES), self.lots.dice(one_in["salvage"]) == 1
        return ["text", *faces[face - 1 : face], *(["salvage"] if has_salvage else [])]

    def _extras(self, room: Room, stocker: Stocker) -> tuple[str, ...]:
        if room.number == self.site.heart:
            return ()
        return pick([stocker.traces or self.lore.details, self.lore.details], self.lots.dice)

    def _with_monsters(self, room: Room) -> Room:
        factions = self._factions()
        gang = self.fitter.hardest(factions[0])
        if room.number != self.site.heart:
            faction = occupants.territories(self.site, factions)[room.number]
            gang = self.fitter.lesser(faction, gang)
        return occupants.occupied(room, gang, self.fitter, self.lots)

    def _factions(self) -> list[Faction]:
        """Return the site's factions. One that was made by hand has none, and borrows one."""
        own = Stocker(self.site, self.lots, self.rulebook).factions
        return own or [pick(occupants.available_factions(self.rulebook), self.lots.dice)]

    def _new_occupants(self, seen: Collection[int], cleared: Collection[int]) -> Site:
        count = max(len(self.site.factions), 1)
        factions, hardest = occupants.choose_factions(self.fitter, self.lots, count)
        site = replace(
            self.site,
            factions=tuple(faction.name for faction in factions),
            occupants=occupants.tell_occupants(factions, self.lots, self.rulebook),
        )
        old = [sign for faction in self.lore.factions for sign in faction.signs]
        whose = occupants.territories(site, factions)
        unseen = (room for room in site.rooms if room.number not in seen)
        site = _with_rooms(site, (self._reworded(r, old, whose[r.number].signs) for r in unseen))
        return self._garrisoned(site, factions, hardest, cleared)

    def _garrisoned(
        self, site: Site, factions: list[Faction], hardest: Gang, cleared: Collection[int]
    ) -> Site:
        lairs = {room.number for room in site.rooms if room.monsters}.difference(cleared)
        site = occupants.garrisoned(site, lairs, factions, hardest, self.fitter, self.lots)
        return replace(
            site, wanderers=occupants.wanderers(factions, hardest, self.fitter, self.lots)
        )

    def _reworded(self, room: Room, old: Sequence[str], new: Sequence[str]) -> Room:
        """Return the room with one of the new sentences in place of any of the old."""
        for sentence in old:
            if sentence in room.text:
                options = new if self.lots.has_unused(new) else self.lore.details
                return replace(room, text=room.text.replace(sentence, self.lots.draw(options)))
        return room


def _with_rooms(site: Site, changed: Iterable[Room]) -> Site:
    by_number = site.by_number | {room.number: room for room in changed}
    return replace(site, rooms=tuple(by_number.values()))
