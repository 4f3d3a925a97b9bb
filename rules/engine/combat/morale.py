"""Whether monsters stand or flee. This is a ruling: the book has no morale."""

from dataclasses import replace

from .. import book
from ..dice import Dice, parse
from ..refusal import Refusal
from ..resolve import Line, roll_expression
from .state import FOES, Condition, Fight, Fighter, Progress, Told


def flees_above(foe: Fighter) -> int | None:
    """Return the highest roll at which this monster stands, or None if it never checks."""
    if not foe.monster or foe.monster.outer_darkness or any(s.fearless for s in foe.specials):
        return None
    own = (special.flees_above for special in foe.specials if special.flees_above is not None)
    return min(own, default=book.MORALE.flees_above)


def may_flee(fight: Fight) -> list[Fighter]:
    return [f for f in fight.side(FOES) if not f.is_out and flees_above(f) is not None]


def check_morale(fight: Fight, dice: Dice) -> Progress:
    """Return the fight once each kind of monster that is still standing has rolled."""
    kinds: dict[book.Monster, list[Fighter]] = {}
    for foe in may_flee(fight):
        assert foe.monster
        kinds.setdefault(foe.monster, []).append(foe)
    if not kinds:
        raise Refusal("None of the monsters that are standing ever checks morale.")
    told = []
    for monster, kin in kinds.items():
        line, limit = roll_expression(parse(book.MORALE.dice), dice), flees_above(kin[0])
        assert line.total is not None
        assert limit is not None
        flees = line.total > limit
        who = f"every {monster.name}" if len(kin) > 1 else kin[0].name
        headline = f"Morale: {who} {'flees' if flees else 'stands firm'}"
        working = f"{line.working}; more than {limit} flees"
        told.append(Told(replace(line, headline=headline, working=working), Line(headline)))
        if flees:
            for foe in kin:
                fight = fight.with_fighter(foe.under(Condition("fleeing")))
    return fight, told


def after_losses(before: Fight, fight: Fight, dice: Dice) -> Progress:
    """Return the fight after any check that the monsters who fell since `before` call for.

    One blow that fells both the first monster and half of them calls for one check.
    """
    fallen = _fallen(fight)
    occasions = 2 if 2 * fallen >= len(fight.side(FOES)) else 1
    if fallen <= _fallen(before) or occasions <= fight.morale_checks:
        return fight, []
    fight = replace(fight, morale_checks=occasions)
    return check_morale(fight, dice) if may_flee(fight) else (fight, [])


def _fallen(fight: Fight) -> int:
    return sum(foe.has_fallen for foe in fight.side(FOES))
