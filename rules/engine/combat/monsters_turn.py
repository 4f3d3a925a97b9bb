"""Playing the monsters' turns without the referee choosing each blow."""

from ..dice import Dice
from .acting import Order, act
from .moves import AREA, Move, moves, why_not_now
from .rounds import next_turn
from .state import FOES, PARTY, Fight, Fighter, Progress, Told, news
from .targets import with_targets


def until_the_partys_turn(
    fight: Fight, dice: Dice, *, first: str = "", initiative: Dice | None = None
) -> Progress:
    """Return the fight once the turn under way has ended, and it is the party's again.

    The monsters attack in each of their turns on the way. With initiative rolled every round,
    that can be two turns or none. Play stops short if the whole party goes down. `first` and
    `initiative` are the referee's call and real dice, for the round that begins meanwhile.
    """
    told = list[Told]()
    while True:
        if fight.turn == FOES:
            fight, blows = all_attack(fight, dice)
            told += blows
            if fight.beaten == PARTY:
                return fight, told
        fight, opening = next_turn(fight, initiative or dice, first=first)
        told += opening
        if fight.turn == PARTY:
            return fight, told


def all_attack(fight: Fight, dice: Dice) -> Progress:
    """Return the fight once each monster has made the attacks that it has left, at its target."""
    told = list[Told]()
    for key in [foe.key for foe in fight.side(FOES)]:
        fight, blows = _attack_with(with_targets(fight), key, dice)
        told += blows
    return fight, told


def _attack_with(fight: Fight, key: str, dice: Dice) -> Progress:
    foe = fight.find(key)
    assert foe
    if foe.is_out or fight.beaten == PARTY:
        return fight, []
    if foe.stopped_by:
        return fight, [news(f"{foe.name} can't act: {foe.stopped_by.lower()}.")]
    told = list[Told]()
    while order := _next_order(fight, key):
        fight, blow = act(fight, order, dice, dice)
        fight = with_targets(fight)
        told += blow
    if not told and foe.is_turned and not foe.spent:
        told.append(news(f"{foe.name} is charmed, and holds back."))
    return fight, told


def _next_order(fight: Fight, key: str) -> Order | None:
    """Return its likeliest blow, and after those any attack that comes on top of them.

    A special that takes the whole action is the referee's to choose. So is a blast, unless the
    monster has nothing else.
    """
    foe = fight.find(key)
    target = fight.find(foe.target) if foe else None
    if not foe or not target or target.is_out or (foe.is_turned and target.side == PARTY):
        return None
    possible = [
        move
        for move in moves(fight, foe, target)
        if move.attempt.bonus and (move.attempt.weapon or not move.cost)
        if not why_not_now(fight, foe, move)
    ]
    if not possible:
        return None
    move = max(possible, key=_preference)
    caught: list[Fighter] = [target]
    if move.aim == AREA and target.side == PARTY:
        caught = [fighter for fighter in fight.side(PARTY) if not fighter.is_out]
    return Order(key, move.key, tuple(fighter.key for fighter in caught))


def _preference(move: Move) -> tuple[bool, bool, int]:
    assert move.attempt.bonus
    return bool(move.cost), move.aim != AREA, move.attempt.bonus.value
