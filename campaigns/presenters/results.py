"""A roll as the one who made it sees it: the dice as they fell, and what came of them."""

import datetime
from dataclasses import dataclass

from django.utils import timezone

from rules.engine.resolve import FAILURE, Line
from rules.engine.words import MINUS, counted, true_minus

from ..models import Roll, Step
from ..queries.playing import time_of


@dataclass(frozen=True)
class Badge:
    text: str
    verdict: str
    is_die: bool  # it shows a face, and not a sum or a tick
    caption: str  # which tells one attack from another without colour


@dataclass(frozen=True)
class ResultCard:
    uid: str
    rolled: datetime.datetime
    lines: list[Line]
    badges: list[Badge]
    headline: str
    verdict: str
    consequence: str
    arithmetic: str
    news: list[str]  # what followed in a fight, such as a monster's fall
    healing: int = 0  # that has yet to be given to someone
    is_secret: bool = False

    @property
    def seconds_old(self) -> int:
        return int((timezone.now() - self.rolled).total_seconds())


def present_result(made: Roll | Step, *, is_referee: bool = False) -> ResultCard:
    """Return the card of a roll, or of a fight's step as this viewer may read it."""
    stored = made.public if isinstance(made, Step) and not is_referee else made.lines
    is_step = isinstance(made, Step)
    lines = [Line(**line) for line in stored]
    rolls = [line for line in lines if line.verdict] or lines[:1]
    # Of several attacks, one that did something speaks for them all.
    leading = max(reversed(rolls), key=lambda line: (line.amount > 0, line.verdict != FAILURE))
    return ResultCard(
        uid=made.uid,
        rolled=time_of(made) if isinstance(made, Step) else made.created,
        lines=rolls,
        badges=[_badge(line, is_step) for line in rolls],
        headline=leading.headline,
        verdict=leading.verdict,
        consequence=_consequence(rolls, leading, is_step),
        arithmetic=_arithmetic(rolls),
        news=[line.headline for line in lines if line not in rolls],
        healing=made.healing if isinstance(made, Roll) else 0,
        is_secret=isinstance(made, Roll) and made.secret,
    )


def _consequence(rolls: list[Line], leading: Line, is_step: bool) -> str:
    if len(rolls) == 1:
        return leading.consequence if leading.verdict else leading.working
    if is_step:  # one roll, against everyone in an area
        reached = sum(line.verdict != FAILURE for line in rolls)
        return f"It works on {reached} of {len(rolls)}. {leading.consequence}".strip()
    hits = [line.amount for line in rolls if line.amount]
    return f"{counted(len(hits), 'hit')}, {sum(hits)} damage in all" if hits else "0 hits"


def _face_and_bonus(line: Line) -> tuple[int, int] | None:
    """Return the two parts of an action roll, whose die is always the line's first."""
    if line.verdict and line.faces and line.total is not None:
        return line.faces[0], line.total - line.faces[0]
    return None


def _badge(line: Line, is_step: bool) -> Badge:
    has_failed = line.verdict == FAILURE
    caption = "miss" if has_failed else "hit" if line.amount else "✓"
    # Players aren't told a total in a fight, and a prepared power has none because it has no d20.
    if line.verdict and line.faces and (is_step or line.total is not None):
        return Badge(str(line.faces[0]), line.verdict, True, caption)
    if line.total is None:
        return Badge("✕" if has_failed else "✓", line.verdict, False, caption)
    return Badge(true_minus(line.total), line.verdict, list(line.faces) == [line.total], caption)


def _arithmetic(lines: list[Line]) -> str:
    parts = _face_and_bonus(lines[0])
    if parts is None:
        return ""
    face, bonus = parts
    added = f"{MINUS if bonus < 0 else '+'} {abs(bonus)}"
    if len(lines) > 1:
        return f"Each die {added}"
    return f"{face} {added} = {true_minus(face + bonus)}"
