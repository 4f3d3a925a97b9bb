"""Who is in a fight, and how they stand."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from .. import book
from ..action import Term
from ..dice import Dice, parse
from ..kit import Effect, Kit, switched_on
from ..resolve import Line
from ..rulebook import BOOK, Rulebook
from ..sheet import numbers
from ..words import counted

PARTY, FOES = "party", "foes"
OTHER_SIDE = {PARTY: FOES, FOES: PARTY}
SIDE_NAMES = {PARTY: "the party", FOES: "the monsters"}
MAX_FIGHTERS = 200
MAX_AMOUNT = 9_999  # of hit points, damage or rounds
OWN_WORDS = "own:"  # begins the slug of a condition that isn't the book's


class Condition(NamedTuple):
    """One of the book's conditions, the time left on one of its effects, or a referee's words."""

    slug: str
    rounds: int = 0  # 0 lasts until it is lifted

    @classmethod
    def called(cls, words: str, rounds: int = 0, rulebook: Rulebook = BOOK) -> "Condition":
        """Return the rules' condition of this name or slug, or else one that is only words."""
        for entry in inflictable(rulebook):
            if words.casefold() in (entry.slug, entry.name.casefold()):
                usual = entry.rounds if isinstance(entry, book.Condition) else 0
                return cls(entry.slug, rounds or usual)
        return cls(OWN_WORDS + words, rounds)

    @property
    def entry(self) -> book.Condition | book.Effect:
        """Return its entry by the book. `Fighter.entry_of` knows a pack's effects too."""
        return self.entry_in(BOOK)

    def entry_in(self, rulebook: Rulebook) -> book.Condition | book.Effect:
        """Return the rules' entry. A referee's own words get one that has no effect."""
        known = book.CONDITIONS.get(self.slug) or rulebook.effects.get(self.slug)
        return known or book.Condition(slug=self.slug, name=self.slug.removeprefix(OWN_WORDS))

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def is_timer(self) -> bool:
        """Return whether it only counts down an effect, which a character's sheet holds."""
        return self.slug not in book.CONDITIONS and not self.slug.startswith(OWN_WORDS)


def inflictable(rulebook: Rulebook = BOOK) -> list[book.Condition | book.Effect]:
    """Return what the rules have that a referee can put on anyone."""
    effects = rulebook.offered(rulebook.effects.values())
    return [*book.CONDITIONS.values(), *(effect for effect in effects if not effect.talent)]


@dataclass(frozen=True)
class Fighter:
    """A character with its kit, a monster, or with neither, a character who is only a name."""

    key: str
    name: str
    hp: int
    max_hp: int
    kit: Kit | None = None
    monster: book.Monster | None = None
    weapon_type: str = book.COMBAT.weapon_type
    conditions: tuple[Condition, ...] = ()
    spent: int = 0  # of this round's attacks
    extra_spent: bool = False
    hindrances: tuple[Term, ...] = ()  # on its every action roll, such as its own ship's leak
    defense: int = 0  # These two are typed for one who is only a name.
    bab: int = book.NAME_ONLY.bab
    target: str = ""  # the key of whomever a monster is after
    tables_rules: Rulebook = BOOK  # for one that has no kit to bring its own

    @property
    def rulebook(self) -> Rulebook:
        return self.kit.rulebook if self.kit else self.tables_rules

    def entry_of(self, condition: Condition) -> book.Condition | book.Effect:
        return condition.entry_in(self.rulebook)

    def terms(self, *targets: str) -> list[Term]:
        """Return what its effects add to any of these, if it has no kit to hold them."""
        effects = (e for e in map(self.entry_of, self.conditions) if isinstance(e, book.Effect))
        return [
            Term(e.name, sum(e.modifiers.get(target, 0) for target in targets), own=bool(e.source))
            for e in effects
        ]

    @property
    def side(self) -> str:
        return FOES if self.monster else PARTY

    @property
    def attacks(self) -> int:
        if self.kit:
            return numbers(self.kit).attacks
        return self.monster.attacks if self.monster else 1

    @property
    def is_name_only(self) -> bool:
        return not self.kit and not self.monster

    @property
    def specials(self) -> list[book.Special]:
        return [book.SPECIALS[slug] for slug in self.monster.specials] if self.monster else []

    @property
    def _afflictions(self) -> list[book.Condition]:
        return [c.entry for c in self.conditions if isinstance(c.entry, book.Condition)]

    @property
    def stopped_by(self) -> str:
        """Return why it can't act, or "" if it can."""
        stopping = [entry.name for entry in self._afflictions if entry.stops]
        return next(iter(stopping), "") if self.hp or self.is_gone else "Down"

    @property
    def is_out(self) -> bool:
        return not self.hp or self.has_left

    @property
    def has_fallen(self) -> bool:
        """Return whether it is down or destroyed, as opposed to having fled or made friends."""
        return not self.hp or self.is_gone

    @property
    def has_left(self) -> bool:
        return any(entry.out for entry in self._afflictions)

    @property
    def is_gone(self) -> bool:
        return any(entry.final for entry in self._afflictions)

    @property
    def regenerates(self) -> int:
        return 0 if self.is_gone else sum(special.regenerates for special in self.specials)

    @property
    def will_rise(self) -> bool:
        return not self.hp and bool(self.regenerates)

    @property
    def has_host(self) -> bool:
        return any(special.host for special in self.specials)

    @property
    def is_worth_hitting(self) -> bool:
        return bool(self.hp or self.regenerates) and not self.is_gone

    @property
    def is_evil(self) -> bool:
        return bool(self.monster and self.monster.outer_darkness) or self.has("evil")

    @property
    def is_turned(self) -> bool:
        """Return whether it may attack its own side."""
        return self.has("charmed") or self.has("compelled")

    def has(self, slug: str) -> bool:
        return any(condition.slug == slug for condition in self.conditions)

    def healed(self, amount: int) -> "Fighter":
        return replace(self, hp=min(max(self.hp + amount, 0), self.max_hp))

    def under(self, new: Condition) -> "Fighter":
        """Return the fighter under a condition.

        If it has that already, the longer of the two stays.
        """
        for old in self.conditions:
            if old.slug == new.slug and new.rounds and not 0 < old.rounds < new.rounds:
                new = old
        kit = self.kit
        if kit and new.slug in kit.rulebook.effects and Effect(new.slug) not in kit.effects:
            kit = replace(kit, effects=switched_on(kit.effects, Effect.of(new.slug, kit.rulebook)))
        others = (old for old in self.conditions if old.slug != new.slug)
        return replace(self, kit=kit, conditions=(*others, new))

    def rid_of(self, slug: str) -> "Fighter":
        kit = self.kit and replace(
            self.kit, effects=tuple(effect for effect in self.kit.effects if effect.key != slug)
        )
        left = tuple(condition for condition in self.conditions if condition.slug != slug)
        return replace(self, kit=kit, conditions=left)


@dataclass(frozen=True)
class Fight:
    fighters: tuple[Fighter, ...]
    round: int = 0  # 0 is the free round that surprise gives
    first: str = ""  # the side that goes first in this round
    turn: str = ""
    morale_checks: int = 0  # how many of the occasions for one have passed

    def side(self, side: str) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.side == side]

    def find(self, key: str) -> Fighter | None:
        return next((fighter for fighter in self.fighters if fighter.key == key), None)

    def with_fighter(self, new: Fighter) -> "Fight":
        return replace(self, fighters=tuple(new if f.key == new.key else f for f in self.fighters))

    @property
    def beaten(self) -> str:
        """Return the side that has nobody on its feet and fighting just now, if there is one."""
        return next((s for s in OTHER_SIDE if all(f.is_out for f in self.side(s))), "")

    @property
    def loser(self) -> str:
        """Return the side that is beaten, unless one of its fighters will get up again."""
        return "" if any(fighter.will_rise for fighter in self.side(self.beaten)) else self.beaten

    @property
    def is_last_turn_of_round(self) -> bool:
        return not self.round or self.turn != self.first

    @property
    def has_controller(self) -> bool:
        able = (foe for foe in self.side(FOES) if not foe.is_out)
        return any(special.controls for foe in able for special in foe.specials)


class Told(NamedTuple):
    """A line of the log: as the referee reads it, and as players do, if they do."""

    line: Line
    public: Line | None = None


Progress = tuple[Fight, list[Told]]


def news(text: str, public: str | None = None) -> Told:
    """Return a line for the fight's log. With an empty `public`, only the referee is told."""
    return Told(Line(text), None if public == "" else Line(public or text))


def prompts(fighter: Fighter, when: str, dice: Dice) -> list[Told]:
    """Return the referee's reminders of a monster's narrative specials that apply at `when`."""
    told = []
    for special in fighter.specials:
        if special.when == when:
            days = parse(special.dice).roll(dice).total if special.dice else 0
            text = special.prompt.format(days=counted(days, "day"))
            told.append(news(f"{fighter.name}: {text}", ""))
    return told


def in_rounds(minutes: int) -> int:
    return math.ceil(minutes / book.COMBAT.minutes_per_round)


def roll_hit_points(monster: book.Monster, dice: Dice) -> int:
    return as_hit_points(parse(monster.hit_points).total(dice))


def as_hit_points(rolled: int) -> int:
    return min(max(rolled, book.ENCOUNTER["minimum_hit_points"]), MAX_AMOUNT)
