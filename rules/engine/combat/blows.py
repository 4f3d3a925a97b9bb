"""Moves cut down to their numbers, for playing a fight many times over."""

from .. import book
from ..action import odds
from ..dice import Dice, parse
from ..resolve import damage_dealt
from .moves import AREA, NOBODY, Move, moves
from .state import Fight, Fighter


class Blow:
    def __init__(self, move: Move) -> None:
        attempt = move.attempt
        # An attempt that needs no roll lands on any face.
        bonus = attempt.bonus.value if attempt.bonus else book.ACTION.success
        self.name, self.needs = attempt.name, book.ACTION.success - bonus
        self.chance = odds(bonus).success
        self.dice = parse(move.damage or attempt.talent.dice)  # type: ignore[union-attr]
        self.plus = sum(term.value for term in attempt.extra_damage)
        self.multiplier, self.cost, self.key = attempt.multiplier, move.cost, move.key
        self.area, self.paralyzes = move.aim == AREA, not move.damage
        self.work = self.dice.dice_count + 2
        doubled = max(round(2 * (self.dice.midpoint + self.plus)), 2 * book.ACTION.minimum_damage)
        # About how much damage it does for each of the round's attacks that it costs.
        self.worth = float(self.chance) * doubled / 2 * self.multiplier / max(self.cost, 1)

    def amount(self, dice: Dice) -> int:
        return damage_dealt(self.dice.total(dice) + self.plus, self.multiplier)


def blows_at(scene: Fight, actor: Fighter, target: Fighter) -> list[Blow]:
    """Return the moves that could hurt the target, and any that comes on top of the usual ones."""
    return [
        Blow(move)
        for move in moves(scene, actor, target)
        if move.aim != NOBODY and not move.attempt.blocked
        if (move.attempt.bonus or move.attempt.talent) and (move.damage or not move.cost)
    ]
