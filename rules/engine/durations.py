"""How long effects last, and what the passing of time does to them."""

from dataclasses import replace

from . import book
from .attempts import Attempt, Situation
from .dice import Dice, parse
from .kit import Effect
from .rulebook import BOOK, Rulebook


def minutes_of(talent: book.Talent, level: int) -> int:
    """Return how long a talent lasts when used at this level, or 0 if it has no limit."""
    return talent.minutes + talent.minutes_per_level * level


def newly_on(key: str, level: int, dice: Dice, rulebook: Rulebook = BOOK) -> Effect:
    """Return one of the rules' effects with all its time ahead. A monster's gas rolls for that."""
    for talent in rulebook.talents.values():
        if key in (talent.switches_on, talent.critical_switches_on):
            return Effect.of(key, rulebook, minutes=minutes_of(talent, level))
    for attack in (special.attack for special in book.SPECIALS.values()):
        if attack and attack.inflicts == key and attack.dice_are_minutes:
            return Effect.of(key, rulebook, minutes=parse(attack.dice).total(dice))
    return Effect.of(key, rulebook)


def preparation(attempt: Attempt, situation: Situation) -> int:
    """Return the minutes that an attempt takes: those of a prayer, or of a prepared power."""
    talent = attempt.talent
    takes_time = talent and (
        not talent.fits_in_a_fight or (talent.preparable and situation.prepared)
    )
    return book.ACTION.preparation_minutes if takes_time else 0


def timed_by(talent: book.Talent, level: int, effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """Return the effects, with a duration for the one that this talent has just switched on."""
    return tuple(
        replace(effect, minutes=minutes_of(talent, level))
        if effect.key in (talent.switches_on, talent.critical_switches_on) and not effect.minutes
        else effect
        for effect in effects
    )


def after_minutes(effects: tuple[Effect, ...], minutes: int) -> tuple[Effect, ...]:
    """Return the effects that outlast this much time.

    A modifier that is switched off doesn't age.
    """
    return tuple(
        replace(effect, minutes=effect.minutes - minutes) if _is_running(effect) else effect
        for effect in effects
        if not _is_running(effect) or effect.minutes > minutes
    )


def _is_running(effect: Effect) -> bool:
    return effect.on and effect.minutes > 0


def tell_minutes(minutes: int) -> str:
    """Return a length of time as a clock shows it: "40 min", "2 h" or "1 h 40"."""
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours:,} h {rest:02}" if rest else f"{hours:,} h"
