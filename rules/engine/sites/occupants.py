"""Who is aboard, where, and in what numbers."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import cycle, islice

from ..dice import pick
from ..rulebook import Rulebook
from ..table_results import monsters_in, plural_of
from ..words import with_article
from .danger import STATED_RUNS, Fitter, Gang
from .deck_plan import distances
from .drawing_lots import Lots, shuffled
from .lore import Faction, lore_of
from .site import Room, Site

WANDERING_BANDS, OMENS = 4, 2
MOST_FACTIONS_TRIED = 2
_DICE = (2, 3, 4, 6, 8, 10, 12, 20)


def available_factions(rulebook: Rulebook) -> list[Faction]:
    """Return the factions with no monster that the rules hide, unless that would leave none."""
    every = list(lore_of(rulebook).factions)
    return [
        faction
        for faction in every
        if all(rulebook.hidden.isdisjoint(band.monsters) for band in faction.bands)
    ] or every


def choose_factions(fitter: Fitter, lots: Lots, count: int) -> tuple[list[Faction], Gang]:
    """Return the factions, and the first one's hardest gang.

    Not every faction can be fitted to every party: a leader may be too much by itself.
    """
    left = available_factions(fitter.rulebook)
    tried: list[tuple[Faction, Gang]] = []
    while left and len(tried) < MOST_FACTIONS_TRIED:
        faction = lots.draw(left, lambda each: each.name)
        left.remove(faction)
        tried.append((faction, fitter.hardest(faction)))
        if fitter.fits(tried[-1][1]):
            break
    main, hardest = min(tried, key=lambda pair: fitter.miss(pair[1]))
    others = shuffled((f for f in available_factions(fitter.rulebook) if f != main), lots.dice)
    ranked = sorted(islice(others, 3 * (count - 1)), key=lambda f: not fitter.can_field(f, hardest))
    return [main, *ranked[: count - 1]], hardest


def tell_occupants(factions: Sequence[Faction], lots: Lots, rulebook: Rulebook) -> str:
    sentences = [f"{faction.name}. {lots.draw(faction.aims)}" for faction in factions]
    return "\n".join([*sentences, *([lots.draw(lore_of(rulebook).feuds)] if factions[1:] else [])])


def territories(site: Site, factions: Sequence[Faction]) -> dict[int, Faction]:
    """Return whose each room is. The first faction holds the rooms nearest the Heart."""
    from_heart = distances(site.heart, site.doors)
    rooms = sorted(site.by_number, key=lambda room: from_heart.get(room, len(site.rooms)))
    return {room: factions[place * len(factions) // len(rooms)] for place, room in enumerate(rooms)}


def occupied(room: Room, gang: Gang, fitter: Fitter, lots: Lots) -> Room:
    odds = round(100 * fitter.odds(gang, STATED_RUNS))
    return replace(room, monsters=gang.groups, doing=lots.draw(gang.band.doings), odds=odds)


def garrisoned(
    site: Site,
    lairs: Collection[int],
    factions: Sequence[Faction],
    hardest: Gang,
    fitter: Fitter,
    lots: Lots,
) -> Site:
    """Return the site with new monsters in these rooms. The hardest fight is in the Heart."""
    whose = territories(site, factions)
    seat = site.heart if site.heart in lairs else max(lairs, default=0)
    rooms, placed = dict(site.by_number), {hardest.band}
    # Lairs are filled from the Heart outwards, so that a leader who isn't in it is as far in as can
    # be.
    for number in (number for number in whose if number in lairs):
        gang, faction = hardest, whose[number]
        if number != seat:
            is_unled = not any(band.leads and band in placed for band in faction.bands)
            gang = fitter.lesser(faction, hardest, may_be_led=is_unled)
            placed.add(gang.band)
        rooms[number] = occupied(rooms[number], gang, fitter, lots)
    return replace(site, rooms=tuple(rooms.values()))


def wanderers(
    factions: Sequence[Faction], hardest: Gang, fitter: Fitter, lots: Lots
) -> tuple[str, ...]:
    """Return the lines of a table. At their most, wanderers are one of the lesser fights."""
    lines = []
    for faction in islice(cycle(factions), WANDERING_BANDS):
        gang = next(fitter.modest(faction, hardest))
        fitter.times_met[gang.band] += 1
        monster, most = gang.monsters[0]
        sides = [sides for sides in _DICE if sides <= most]
        who = f"1d{sides[-1]} {plural_of(monster.name)}" if sides else with_article(monster.name)
        # A line that named other monsters would bring them into the fight too.
        doings = [doing for doing in gang.band.doings if not monsters_in(doing)]
        doing = lots.draw(doings) if doings else pick(gang.band.doings, lots.dice)
        lines.append(f"{who[0].upper()}{who[1:]}, {doing[0].lower()}{doing[1:]}")
    omens = lore_of(fitter.rulebook).omens
    return (*lines, *(lots.draw(omens) for _ in range(OMENS)))
