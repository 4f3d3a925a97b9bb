"""How deadly a fight is, by playing it many times with the tactics below.

Every bonus and every die comes from `moves`, worked out once for each pairing. Only the
bookkeeping of a round is done here, on plain lists, since that has to be quick.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from .. import book
from ..dice import Dice, parse
from ..kit import after_attacking
from .blows import Blow, blows_at
from .rounds import NEITHER, roll_initiative, roll_surprise, surprise_faces
from .state import FOES, OTHER_SIDE, PARTY, Fight, Fighter, as_hit_points

TACTICS = (
    "Everyone starts a new round with the hit points, gear, effects and paralysis that they have "
    "now. Whoever has fled or turned friendly stays out of it.",
    "Everyone uses the attack that does the most damage on average, at no range penalty.",
    "The party gangs up on the standing monster that has the fewest hit points left. Among equals "
    "it picks the highest BAB, and then goes by the alphabet. The order in which anyone was added "
    "makes no difference.",
    "Monsters pick targets at random. A blast catches the whole of the other side.",
    "Surprise, paralysis, regeneration, control of Mechans and a ship's leak count. Nobody flees, "
    "heals, banishes, runs out of ammunition, or uses any other power or special.",
    "The party wins when every monster is down at once, and is then taken to have holy water for "
    "any that would rise.",
)
RUNS = 2_500
MAX_ROUNDS = 100
# The most work done for one answer, in dice. A larger fight is run fewer times.
BUDGET = 750_000
PAIRING_COST = 400
CONFIDENCE_Z = 1.96  # 95%


class Estimate(NamedTuple):
    chance: float
    low: float
    high: float

    @classmethod
    def of(cls, hits: int, runs: int) -> "Estimate":
        """Return the share of hits with Wilson's interval, which stays honest near 0 and 1."""
        chance, weight = hits / runs, CONFIDENCE_Z**2 / runs
        middle = (chance + weight / 2) / (1 + weight)
        reach = math.sqrt(weight * chance * (1 - chance) + weight**2 / 4) / (1 + weight)
        return cls(chance, max(middle - reach, 0), min(middle + reach, 1))

    @property
    def margin(self) -> float:
        return max(self.high - self.chance, self.chance - self.low)


@dataclass(frozen=True)
class Deadliness:
    runs: int
    win: Estimate
    anyone_down: Estimate
    wipe: Estimate
    undecided: int  # runs that were still going at the limit


def simulate(
    fight: Fight, dice: Dice, runs: int = RUNS, *, rolls_hit_points: bool = False
) -> Deadliness:
    """Play a fight many times, and return how deadly it is.

    `rolls_hit_points` is for monsters who haven't been met yet: each run rolls them afresh.
    """
    arena, done = _Arena(fight, dice, rolls_hit_points), 0
    tally = Counter[str]()
    while done < runs and arena.work < BUDGET:
        beaten, anyone_down = arena.run()
        if done and not beaten and arena.work >= BUDGET:
            break  # This run was cut short, so it says nothing.
        tally.update({beaten: 1, "down": anyone_down})
        done += 1
    win, down, wipe = (Estimate.of(tally[what], done) for what in (FOES, "down", PARTY))
    return Deadliness(done, win, down, wipe, tally[""])


def _place_in_line(fighter: Fighter) -> tuple[int, str, int, str]:
    """Return a key for sorting that owes nothing to the order in which fighters were added.

    A monster's own name is left out, since its number comes from that order. The last part only
    settles ties, so that fighters with equal keys are interchangeable.
    """
    if monster := fighter.monster:
        kind = replace(monster, slug="")
        details = repr(replace(fighter, key="", name="", monster=kind, target=""))
        return -monster.bab, monster.name.casefold(), fighter.hp, details
    return 0, fighter.name.casefold(), fighter.hp, repr(replace(fighter, key=""))


def _rounds_held(fighter: Fighter) -> int:
    stopping = (c for c in fighter.conditions if getattr(c.entry, "stops", False))
    return max((c.rounds or MAX_ROUNDS + 1 for c in stopping), default=0)


class _Arena:
    def __init__(self, fight: Fight, dice: Dice, rolls_hit_points: bool) -> None:
        self.fighters = sorted(fight.fighters, key=_place_in_line)
        self.max_hp = [fighter.max_hp for fighter in self.fighters]
        self.hit_dice = {
            i: parse(fighter.monster.hit_points)
            for i, fighter in enumerate(self.fighters)
            if fighter.monster and rolls_hit_points
        }
        self.dice, self.work = dice, 0
        self.surprise = None if fight.turn else surprise_faces(fight)
        self.held = [_rounds_held(fighter) for fighter in self.fighters]
        self.sides = {
            side: [i for i, f in enumerate(self.fighters) if f.side == side and not f.has_left]
            for side in OTHER_SIDE
        }
        self.attacks = [fighter.attacks for fighter in self.fighters]
        self.controllers = self._having("controls")
        self.regenerators = self._having("regenerates")
        # Monsters that are alike share their pairings.
        kinds = [
            (f.monster, f.weapon_type, f.conditions, f.hindrances) if f.monster else f.key
            for f in self.fighters
        ]
        self.kind = [kinds.index(kind) for kind in kinds]
        self.pairings: dict[tuple[int, int, bool, bool], dict[str, Blow]] = {}
        self.plans: dict[tuple[int, int, bool, bool], list[Blow]] = {}

    def _having(self, trait: str) -> list[int]:
        foes = self.sides[FOES]
        return [i for i in foes if any(getattr(s, trait) for s in self.fighters[i].specials)]

    def run(self) -> tuple[str, bool]:
        """Play one fight.

        Return the side that was beaten, if any, and whether a character went down.
        """
        self.hp = [fighter.hp for fighter in self.fighters]
        for i, hit_dice in self.hit_dice.items():
            self.hp[i] = self.max_hp[i] = as_hit_points(hit_dice.total(self.dice))
            self.work += hit_dice.dice_count
        self.paralyzed = list(self.held)
        standing = [i for i in self.sides[PARTY] if self.hp[i]]
        beaten = self._play()
        return beaten, not all(self.hp[i] for i in standing)

    def _play(self) -> str:
        ahead = roll_surprise(self.surprise, self.dice)[0] if self.surprise else NEITHER
        for number in range(ahead == NEITHER, MAX_ROUNDS + 1):
            first = roll_initiative(self.dice)[0] if number else ahead
            for side in (first, OTHER_SIDE[first]) if number else (first,):
                if not self._turn(side, surprise=not number):
                    return OTHER_SIDE[side]
            for i in self.regenerators:
                foe = self.fighters[i]
                if self.hp[i] or not foe.has_host:  # A knockout frees a host for good.
                    self.hp[i] = min(self.hp[i] + foe.regenerates, self.max_hp[i])
            if self.work >= BUDGET:
                break
        return ""

    def _turn(self, side: str, *, surprise: bool) -> bool:
        """Play one side's turn, and return whether anyone on the other side is left standing."""
        hp = self.hp
        targets = [i for i in self.sides[OTHER_SIDE[side]] if hp[i]]
        if side == PARTY:  # Blows only weaken the first target, so one sort serves the whole turn.
            targets.sort(key=hp.__getitem__)
        controlled = any(hp[i] for i in self.controllers)
        self.work += len(hp) // 4 + 2
        for actor in self.sides[side]:
            if self.paralyzed[actor]:
                self.paralyzed[actor] -= 1
                continue
            left = self.attacks[actor] if hp[actor] else 0
            while left > 0 and targets and self.work < 2 * BUDGET:
                target = targets[0 if side == PARTY else self.dice(len(targets)) - 1]
                plan = self._plan(actor, target, surprise, controlled)
                if not plan:
                    break
                main, *extras = plan
                if main.cost > left:
                    # It needs a whole action, and part of that has gone on attacks.
                    break
                left -= main.cost
                for blow in (main,) if left else (main, *extras):
                    if blow.area:
                        self._blast(actor, blow, targets, (surprise, controlled))
                    elif hp[target]:
                        self._strike(blow, target, targets)
        return bool(targets)

    def _strike(self, blow: Blow, target: int, targets: list[int]) -> None:
        self.work += blow.work
        if self.dice(book.ACTION.die) >= blow.needs:
            amount = blow.amount(self.dice)
            if blow.paralyzes:
                self.paralyzed[target] = max(self.paralyzed[target], amount)
            else:
                self._hurt(target, amount, targets)

    def _blast(self, actor: int, blow: Blow, targets: list[int], when: tuple[bool, bool]) -> None:
        self.work += blow.work + len(targets)
        face, amount = self.dice(book.ACTION.die), blow.amount(self.dice)
        for target in list(targets):
            # Some targets may be immune.
            at_target = self._blows(actor, target, *when).get(blow.key)
            if at_target and face >= at_target.needs:
                self._hurt(target, amount, targets)

    def _hurt(self, target: int, amount: int, targets: list[int]) -> None:
        self.hp[target] = max(self.hp[target] - amount, 0)
        if not self.hp[target]:
            targets.remove(target)

    def _plan(self, actor: int, target: int, surprise: bool, controlled: bool) -> list[Blow]:
        """Return the actor's best attack, followed by any that come on top of it."""
        key = self.kind[actor], self.kind[target], surprise, controlled
        if key not in self.plans:
            blows = self._blows(actor, target, surprise, controlled).values()
            main = [blow for blow in blows if not blow.paralyzes]
            extras = [blow for blow in blows if blow.paralyzes]
            crowd = len(self.sides[self.fighters[target].side])
            best = max(main, key=lambda b: b.worth * (crowd if b.area else 1), default=None)
            self.plans[key] = [best, *extras] if best else []
        return self.plans[key]

    def _blows(self, actor: int, target: int, surprise: bool, controlled: bool) -> dict[str, Blow]:
        key = self.kind[actor], self.kind[target], surprise, controlled
        if key not in self.pairings:
            self.work += PAIRING_COST
            one, other = (replace(self.fighters[i], hp=1) for i in (actor, target))
            if kit := other.kit:  # It will be attacking, so it can't stay unseen.
                other = replace(other, kit=replace(kit, effects=after_attacking(kit.effects)))
            bosses = tuple(replace(self.fighters[i], hp=1) for i in self.controllers[:controlled])
            scene = Fight(bosses, round=int(not surprise), turn=one.side)
            self.pairings[key] = {blow.key: blow for blow in blows_at(scene, one, other)}
        return self.pairings[key]
