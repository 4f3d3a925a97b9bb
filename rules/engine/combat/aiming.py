"""From a tap on a character's sheet to an order in its fight."""

from dataclasses import dataclass

from .. import book
from ..attempts import Situation
from ..refusal import Refusal
from ..rulebook import BOOK, Rulebook
from .acting import Order
from .moves import ALLY, AREA, NOBODY, Move, moves, why_not_now
from .state import OTHER_SIDE, Fight, Fighter

TOO_SLOW = f"That takes {book.ACTION.preparation_minutes} minutes, which is too long in a fight."


@dataclass(frozen=True)
class Aim:
    """The fighters that a sheet has picked, by their keys. Each move takes those that it needs."""

    target: str = ""
    patient: str = ""  # for healing
    caught: tuple[str, ...] = ()  # by an area, as well as the target
    anyway: bool = False  # a referee means it, even out of turn


def is_expertise(attempt: str, rulebook: Rulebook = BOOK) -> bool:
    """Return whether this is a roll for knowing or doing, which is never a move in a fight."""
    return attempt in book.AREAS or attempt in rulebook.specializations


def possible_targets(fight: Fight, actor: Fighter, picked: str = "") -> list[Fighter]:
    """Return whom the actor may attack, enemies first.

    A target that has fallen since it was picked stays among them, so that no blow goes astray.
    """
    possible = fight.side(OTHER_SIDE[actor.side])
    if actor.is_turned:
        possible += [ally for ally in fight.side(actor.side) if ally != actor]
    return [fighter for fighter in possible if fighter.is_worth_hitting or fighter.key == picked]


def target_of(fight: Fight, actor: Fighter, picked: str) -> Fighter | None:
    """Return the picked target or, failing that, the first enemy that is still fighting."""
    targets = possible_targets(fight, actor, picked)
    enemies = [fighter for fighter in targets if fighter.side != actor.side]
    first = min(enemies, key=lambda enemy: (enemy.has_left, not enemy.hp), default=None)
    return next((fighter for fighter in targets if fighter.key == picked), first)


def order_for(fight: Fight, actor: Fighter, attempt: str, aim: Aim, situation: Situation) -> Order:
    """Return the order that this attempt is in the fight."""
    possible = moves(fight, actor, fight.find(aim.target))
    move = next((each for each in possible if each.key == attempt), None)
    talent = move.attempt.talent if move else actor.rulebook.talents.get(attempt)
    if talent and (not talent.fits_in_a_fight or (talent.preparable and situation.prepared)):
        raise Refusal(TOO_SLOW)
    if move is None:
        raise Refusal(f"{actor.name} can't do that any more. Look at the sheet again.")
    reason = why_not_now(fight, actor, move)
    if reason and not aim.anyway:
        raise Refusal(f"{reason} Nothing was rolled.")
    targets = _targets(move, aim)
    return Order(actor.key, attempt, targets, situation.modifier, situation.distance, bool(reason))


def _targets(move: Move, aim: Aim) -> tuple[str, ...]:
    keys = {NOBODY: (), ALLY: (aim.patient,), AREA: (aim.target, *aim.caught)}
    return tuple(dict.fromkeys(filter(None, keys.get(move.aim, (aim.target,)))))
