"""How monsters take to whoever speaks to them. This is a ruling: the book has no reactions."""

from collections.abc import Sequence
from dataclasses import replace

from .. import book, sheet
from ..action import Term, Total
from ..build import Build
from ..dice import Dice, parse
from ..resolve import Line, added, roll_expression
from ..words import listed

RULE = book.REACTION


def speakers_bonus(speaker: Build | None) -> Total:
    """Return what the speaker adds. One who is only a name adds nothing."""
    if speaker is None or not speaker.character_class:
        return Total(())
    bonus = Total(()).plus(*sheet.characteristic_terms(speaker, RULE.characteristic))
    if speaker.specialization == RULE.specialization:
        skill = speaker.rulebook.specializations[RULE.specialization].name
        bonus = bonus.plus(Term(skill, book.ACTION.specialization_bonus))
    return bonus


def mood_at(total: int) -> str:
    *_, best = RULE.moods
    return next((mood for mood, highest in RULE.moods.items() if total <= highest), best)


def roll_reaction(monsters: Sequence[book.Monster], speaker: Build | None, dice: Dice) -> Line:
    """Return one roll for the whole group, which any of the Outer Darkness in it sours."""
    line, bonus = roll_expression(parse(RULE.dice), dice), speakers_bonus(speaker)
    assert line.total is not None
    total, limit = line.total + bonus.value, RULE.outer_darkness_at_best
    mood, consequence = mood_at(total), ""
    if total > RULE.moods[limit] and any(monster.outer_darkness for monster in monsters):
        mood, consequence = limit, f"The Outer Darkness is never better than {limit}."
    names = listed(dict.fromkeys(monster.name for monster in monsters))
    whom = f" to {speaker.name}" if speaker else ""
    return replace(
        line,
        headline=f"Reaction of the {names}{whom}: {mood}",
        total=total,
        working=line.working + added(bonus.terms),
        consequence=consequence,
    )
