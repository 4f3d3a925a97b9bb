"""A line of the feed, and the lines that dice make."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from rules.engine import book
from rules.engine.resolve import CRITICAL, FAILURE, SUCCESS, Line
from rules.engine.words import MINUS, true_minus

MOST_DICE_DRAWN = 12  # The working has every face.
# Each die's outline, as the corners of a polygon 40 units across. Any other die is round.
OUTLINES = {
    4: "20,2 39,36 1,36",
    6: "4,4 36,4 36,36 4,36",
    8: "20,1 38,20 20,39 2,20",
    10: "20,1 38,17 38,25 20,39 2,25 2,17",
    12: "20,2 38,15 31,37 9,37 2,15",
    20: "20,1 37,10.5 37,29.5 20,39 3,29.5 3,10.5",
}


class Tone(StrEnum):
    PLAIN = "plain"
    GOOD = "good"
    BAD = "bad"
    BROKEN = "broken"


@dataclass(frozen=True)
class Die:
    face: int
    sides: int = 0  # unknown, for a roll that was stored without it

    @property
    def outline(self) -> str:
        return OUTLINES.get(self.sides, "")


@dataclass(frozen=True)
class FeedLine:
    """A line of the feed, which reads "**who** text **result**" over its outcome and detail."""

    icon: str = "dices"
    who: str = ""
    text: str = ""
    result: str = ""  # in the colour of the tone
    tone: Tone = Tone.PLAIN
    outcome: str = ""  # a table's result, or a note
    detail: str = ""
    working: str = ""  # term by term, behind a tap
    dice: tuple[Die, ...] = ()
    is_secret: bool = False

    @property
    def lone_die(self) -> Die | None:
        """Return the die that stands in place of the icon. Several get a row of their own."""
        return self.dice[0] if len(self.dice) == 1 else None


_TONES = {SUCCESS: Tone.GOOD, CRITICAL: Tone.GOOD, FAILURE: Tone.BAD}
_FOES_TONES = {SUCCESS: Tone.BAD, CRITICAL: Tone.BAD}


def rolled_lines(
    stored: Iterable[Mapping[str, Any]],
    *,
    who: str = "",
    icon: str = "dices",
    is_by_foes: bool = False,
) -> list[FeedLine]:
    """Return the lines of a roll or of a fight's step. The first is headed by `who`."""
    tones = _FOES_TONES if is_by_foes else _TONES
    lines = [
        replace(_told(line), icon=icon, tone=tones.get(line.verdict, Tone.PLAIN))
        for line in (Line(**values) for values in stored)
    ]
    if who and lines:
        lines[0] = replace(lines[0], who=who, text=f"· {lines[0].text}")
    return lines


def _told(line: Line) -> FeedLine:
    if _is_action_roll(line):
        return _action_roll(line)
    if line.verdict and not line.faces:  # a referee's call, or a monster's roll as players read it
        text = f"{line.headline}:" if line.consequence else line.headline
        return FeedLine(text=text, result=line.consequence, detail=line.working)
    sides = dict(enumerate(line.sides))
    dice = tuple(Die(face, sides.get(place, 0)) for place, face in enumerate(line.faces))
    # A table's words are its result, and its number only says how they were found.
    has_result = line.total is not None and not line.consequence
    return FeedLine(
        text=f"{line.headline}:" if has_result else line.headline,
        result=true_minus(line.total) if has_result else "",
        outcome=line.consequence,
        detail=line.working,
        dice=dice[:MOST_DICE_DRAWN],
    )


def _is_action_roll(line: Line) -> bool:
    first_die = line.sides[0] if line.sides else book.ACTION.die
    return bool(line.verdict and line.faces) and first_die == book.ACTION.die


def _action_roll(line: Line) -> FeedLine:
    """Return the line. A player's has no total where that would give away a monster's Defense."""
    face, result, arithmetic = line.faces[0], "", ""
    if line.total is not None:
        bonus, total = line.total - face, true_minus(line.total)
        arithmetic = f"{face} {MINUS if bonus < 0 else '+'} {abs(bonus)} = {total}"
        result = f"with\N{NO-BREAK SPACE}{total}"
    return FeedLine(
        text=line.headline,
        result=f"for\N{NO-BREAK SPACE}{_amount(line)}" if line.amount else result,
        detail=" · ".join(filter(None, (arithmetic, line.consequence))),
        working=line.working,
        dice=(Die(face, book.ACTION.die),),
    )


def _amount(line: Line) -> str:
    """Return a line's amount, with its unit if it is a duration.

    A bare number reads as damage, and only a line's own words tell that it is a duration.
    """
    duration = re.search(rf"\bfor ({line.amount} (?:round|minute)s?)\b", line.consequence)
    return duration[1] if duration else str(line.amount)
