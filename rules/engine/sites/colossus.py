"""Rolling a whole Colossus."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

from ..combat.state import Fighter
from ..dice import Dice, pick
from ..refusal import Refusal
from ..rulebook import BOOK, Rulebook
from ..words import listed
from . import occupants
from .danger import Fitter, usual_party
from .deck_plan import distances, lay_out
from .drawing_lots import Lots, shuffled
from .lore import Calamity, Charge, Errand, Faction, Lore, lore_of
from .measures import DANGERS, EXPLORING, SIZES, USUAL_DANGER, USUAL_SIZE
from .site import OPEN, ROBOT, SHIP, Site
from .stocking import Stocker

_NUMBERS = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Forty Ninety"


def roll_colossus(
    dice: Dice,
    size: str = USUAL_SIZE,
    danger: str = USUAL_DANGER,
    *,
    kind: str = "",
    party: Sequence[Fighter] = (),
    rulebook: Rulebook = BOOK,
    earlier: str = "",
) -> Site:
    """Return a Colossus that avoids, as far as the tables allow, the words in `earlier`."""
    for value, options, name in ((size, SIZES, "size"), (danger, DANGERS, "danger")):
        if value not in options:
            raise Refusal(f"The {name} must be {listed(options, 'or')}.", name)
    lots, lore = Lots(dice, earlier=earlier), lore_of(rulebook)
    site = replace(
        lay_out(kind or pick((SHIP, ROBOT), dice), SIZES[size], dice),
        danger=danger,
        name=roll_fact("name", lots, lore),
        guarded=roll_fact("guarded", lots, lore),
        went_wrong=roll_fact("went_wrong", lots, lore),
        reason=roll_fact("reason", lots, lore),
    )
    fitter = Fitter(party or usual_party(), danger, dice, rulebook)
    factions, hardest = occupants.choose_factions(fitter, lots, SIZES[size].factions)
    site = replace(
        site,
        factions=tuple(faction.name for faction in factions),
        occupants=occupants.tell_occupants(factions, lots, rulebook),
    )
    contents = _contents(site, factions, dice)
    site = occupants.garrisoned(site, contents["creatures"], factions, hardest, fitter, lots)
    site = _stocked(site, contents, Stocker(site, lots, rulebook))
    return replace(site, wanderers=occupants.wanderers(factions, hardest, fitter, lots))


def roll_fact(fact: str, lots: Lots, lore: Lore) -> str:
    if fact == "name":
        if lots.dice(3) > 1:
            return lots.draw(lore.names)
        return f"{lots.draw(lore.titles)} {pick(_NUMBERS.split(), lots.dice)}"
    tables: dict[str, Sequence[Charge | Calamity | Errand]] = {
        "guarded": lore.charges,
        "went_wrong": lore.calamities,
        "reason": lore.errands,
    }
    return lots.draw([row.text for row in tables[fact]])


def _contents(site: Site, factions: Sequence[Faction], dice: Dice) -> dict[str, set[int]]:
    """Return which rooms hold each kind of thing. The entrance is quiet, and the Heart is not."""
    shares = {what: round(len(site.rooms) / n) for what, n in EXPLORING.one_in.items()}
    inner = [room for room in site.by_number if room not in (site.entrance, site.heart)]
    order = list(shuffled(inner, dice))
    # The factions take lairs in turn, each in its own territory. The first has the Heart.
    whose = occupants.territories(site, factions)
    territories = [iter([room for room in order if whose[room] == each]) for each in factions]
    lairs = [next(turn) for turn in islice(cycle(territories), 1, shares["creatures"])]
    rest = (room for room in order if room not in lairs)
    # Some salvage is always behind the lock.
    before_locks = distances(site.entrance, (door for door in site.doors if door.kind == OPEN))
    locked_away = [room for room in order if room not in before_locks][:1]
    troves = dict.fromkeys([site.heart, *locked_away, *shuffled(inner, dice)])
    return {
        "creatures": {site.heart, *lairs},
        "hazard": set(islice(rest, shares["hazard"])),
        "wonder": set(islice(rest, shares["wonder"])),
        "salvage": set(islice(troves, shares["salvage"])),
    }


def _stocked(site: Site, contents: dict[str, set[int]], stocker: Stocker) -> Site:
    whose = occupants.territories(site, stocker.factions)
    busy = contents["hazard"] | contents["wonder"] | {site.heart}
    # What went wrong shows from the first room on, and then in every other one with space for it.
    plain = [room for room in site.by_number if room not in busy]
    rooms = []
    for room in site.rooms:
        extras: tuple[str, ...] = ()
        if room.number in plain[::2]:
            extras = stocker.traces
        elif room.number in plain:
            extras = stocker.lore.details if room.monsters else whose[room.number].signs
        room = stocker.described(room, extras)
        for what, add in (
            ("hazard", stocker.with_hazard),
            ("wonder", stocker.with_wonder),
            ("salvage", stocker.with_salvage),
        ):
            if room.number in contents[what]:
                room = add(room)
        rooms.append(room)
    return replace(site, rooms=tuple(rooms), doors=tuple(map(stocker.dressed, site.doors)))
