"""Fitting a site's fights to a party, with the simulator.

Simulating every possible group would take too long. A rough sum, `Gang.threat`, puts them in order,
and each simulation says how far along that order to look next.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from .. import book, generator
from ..combat.duel import fighter_with
from ..combat.simulate import simulate
from ..combat.state import Fight, Fighter
from ..dice import Dice, parse, pick
from ..house_rules import DEFAULT_RULES, HouseRules
from ..kit import Kit
from ..rulebook import BOOK, Rulebook
from .drawing_lots import shuffled
from .lore import Band, Faction
from .measures import DANGERS, EXPLORING
from .site import Group

Monsters = tuple[tuple[book.Monster, int], ...]

# These are the runs for a first look at a fight, for the odds that it will state, and for the
# hardest fight.
QUICK_RUNS, STATED_RUNS, CAREFUL_RUNS = 100, 250, 650
MOST_TRIES = 4  # for the hardest fight, with each choice of bands
WELL_INSIDE = 0.66  # of the way from the middle of a band of danger to its edge
MOST_OF_ONE_KIND, MOST_FOLLOWERS = 40, 8
# The log-odds of winning fall by about this much when the threat grows e-fold.
STEEPNESS = 2.6
# The other fights have between these shares of the hardest one's threat.
LESSER = (0.33, 0.9)


@dataclass(frozen=True)
class Gang:
    """A band, in certain numbers."""

    band: Band
    monsters: Monsters
    threat: float  # the logarithm of their hit points times their damage in a round

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(Group(monster.slug, monster.name, count) for monster, count in self.monsters)


def usual_party(rules: HouseRules = DEFAULT_RULES) -> list[Fighter]:
    builds = (generator.ready_made(slug) for slug in EXPLORING.usual_party)
    return [fighter_with(Kit.starting(build, rules)) for build in builds]


def wins(party: Sequence[Fighter], monsters: Monsters, dice: Dice, runs: int) -> float:
    """Return the share of fights that the party wins, with the monsters' hit points rolled anew."""
    rulebook = party[0].rulebook
    foes = (
        Fighter(f"{monster.slug} {n}", monster.name, 1, 1, monster=monster, tables_rules=rulebook)
        for monster, count in monsters
        for n in range(count)
    )
    heroes = (replace(hero, key=f"hero {n}") for n, hero in enumerate(party))
    return simulate(Fight((*heroes, *foes)), dice, runs, rolls_hit_points=True).win.chance


class Fitter:
    """The chooser of one site's fights, which fits them to the party and the danger."""

    def __init__(
        self, party: Sequence[Fighter], danger: str, dice: Dice, rulebook: Rulebook = BOOK
    ) -> None:
        self.party, self.dice, self.rulebook = party, dice, rulebook
        self.low, self.high = (percent / 100 for percent in DANGERS[danger])
        self.aim = (self.low + self.high) / 2
        self.results: dict[Monsters, tuple[float, int]] = {}  # wins, and runs
        self.times_met = Counter[Band]()
        # An even fight is one in which the monsters' threat is about the party's own.
        blows = sum(hero.attacks for hero in party) * _damage_a_round("1d6", 7)
        self.threat = math.log(sum(hero.hp for hero in party) * blows)
        self.threat -= _log_odds(self.aim) / STEEPNESS

    def odds(self, gang: Gang, runs: int = QUICK_RUNS) -> float:
        won, done = self.results.get(gang.monsters, (0, 0))
        if done < runs:
            won += wins(self.party, gang.monsters, self.dice, runs - done) * (runs - done)
            self.results[gang.monsters] = won, runs
        return won / max(done, runs)

    def hardest(self, faction: Faction) -> Gang:
        """Return the gang nearest to the danger asked for, with its leader if that can be."""
        gangs = list(shuffled(self.gangs(faction), self.dice))
        found = []
        for is_led in (True, False):
            if some := [gang for gang in gangs if gang.band.leads == is_led]:
                found.append(self._search(some))
                if self.fits(found[-1]):
                    break
        return min(found, key=self.miss)

    def _search(self, left: list[Gang]) -> Gang:
        tried: list[Gang] = []
        while left and len(tried) < MOST_TRIES:
            gang = min(left, key=lambda each: round(abs(each.threat - self.threat), 1))
            tried.append(gang)
            for runs in (STATED_RUNS, CAREFUL_RUNS):
                if self._may_fit(gang):
                    self.odds(gang, runs)
            if self.fits(gang):
                self.threat = gang.threat
                return gang
            odds = self.odds(gang)
            self.threat = gang.threat + (_log_odds(odds) - _log_odds(self.aim)) / STEEPNESS
            is_too_easy = odds > self.aim
            left = [each for each in left if _is_worth_trying(each, gang, is_too_easy)]
        return min(tried, key=self.miss)

    def miss(self, gang: Gang) -> float:
        """Return how far its odds are from the middle of the band, where 1 is the band's edge."""
        return abs(self.odds(gang) - self.aim) / (self.high - self.aim)

    def _may_fit(self, gang: Gang) -> bool:
        """Return whether a gang is near enough to fitting to be worth more runs.

        That means within a standard error or so.
        """
        miss = self.miss(gang)  # This simulates the gang, if it is new.
        _, runs = self.results[gang.monsters]
        error = math.sqrt(self.aim * (1 - self.aim) / runs)
        return miss <= WELL_INSIDE + error / (self.high - self.aim)

    def fits(self, gang: Gang) -> bool:
        """Return whether a gang is well inside the band, as it must be when odds are estimates."""
        return self.miss(gang) <= WELL_INSIDE

    def lesser(self, faction: Faction, hardest: Gang, *, may_be_led: bool = False) -> Gang:
        """Return a gang that is easier than the hardest, or else the faction's least."""
        for gang in self.modest(faction, hardest, may_be_led=may_be_led):
            if self.odds(gang, STATED_RUNS) >= self.odds(hardest):
                break
        self.times_met[gang.band] += 1
        return gang

    def modest(
        self, faction: Faction, hardest: Gang, *, may_be_led: bool = False
    ) -> Iterator[Gang]:
        """Yield gangs that look easier than the hardest, one of each band, and then the least.

        A leader comes first if one is wanted, and then the bands that have been met least.
        """
        gangs = self.gangs(faction)
        unled = [gang for gang in gangs if not gang.band.leads] or gangs
        least, most = (hardest.threat + math.log(share) for share in LESSER)
        options = gangs if may_be_led else unled
        options = [g for g in options if g.threat <= most and (g.threat >= least or g.band.leads)]
        bands = shuffled(dict.fromkeys(gang.band for gang in options), self.dice)
        for band in sorted(bands, key=lambda band: (not band.leads, self.times_met[band])):
            yield pick([gang for gang in options if gang.band == band], self.dice)
        yield min(unled, key=lambda gang: gang.threat)

    def can_field(self, faction: Faction, hardest: Gang) -> bool:
        return any(gang.threat < hardest.threat for gang in self.gangs(faction))

    def gangs(self, faction: Faction) -> list[Gang]:
        return [gang for band in faction.bands for gang in _gangs_of(band, self.rulebook)]


def _is_worth_trying(gang: Gang, tried: Gang, was_too_easy: bool) -> bool:
    if gang.band != tried.band:
        return True
    return gang.threat > tried.threat if was_too_easy else gang.threat < tried.threat


def _gangs_of(band: Band, rulebook: Rulebook) -> Iterator[Gang]:
    first, *others = (rulebook.monsters[slug] for slug in band.monsters)
    most_of_first = 1 if band.leads else MOST_FOLLOWERS if others else MOST_OF_ONE_KIND
    most_of_others = MOST_OF_ONE_KIND if band.leads and len(others) == 1 else MOST_FOLLOWERS
    followers = [range(most_of_others + 1)] * len(others)
    for counts in product(range(1, most_of_first + 1), *followers):
        monsters = tuple((m, n) for m, n in zip((first, *others), counts, strict=True) if n)
        yield Gang(band, monsters, threat_of(monsters))


def threat_of(monsters: Monsters) -> float:
    hit_points = sum(count * _average(monster.hit_points) for monster, count in monsters)
    damage = sum(n * m.attacks * _damage_a_round(m.damage, m.bab) for m, n in monsters)
    return math.log(hit_points * damage)


@cache
def _average(dice: str) -> float:
    return max(parse(dice).midpoint, 1)


def _damage_a_round(damage: str, bab: int) -> float:
    """Return an attack's average damage against a Defense of about +1."""
    faces_that_hit = book.ACTION.die + 2 + bab - book.ACTION.success
    return _average(damage) * min(max(faces_that_hit, 1), book.ACTION.die) / book.ACTION.die


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.995)
    return math.log(chance / (1 - chance))
