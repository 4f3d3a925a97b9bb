"""A roll as the one who made it sees it: the dice as they fell, and what came of them."""

import datetime
from dataclasses import dataclass

from django.utils import timezone

from rules.engine.resolve import FAILURE, Line
from rules.engine.words import MINUS, true_minus

from ..models import Roll

NEWS_LASTS = datetime.timedelta(seconds=30)


@dataclass(frozen=True)
class Badge:
    text: str
    verdict: str
    is_die: bool  # it shows a face, and not a sum or a tick
    caption: str  # which tells one attack from another without colour


@dataclass(frozen=True)
class ResultCard:
    roll: Roll
    badges: list[Badge]
    headline: str
    verdict: str
    consequence: str
    arithmetic: str
    is_news: bool


def present_result(roll: Roll) -> ResultCard:
    lines = [Line(**stored) for stored in roll.lines]
    # Of several attacks, one that did something speaks for them all.
    leading = max(reversed(lines), key=lambda line: (line.amount > 0, line.verdict != FAILURE))
    return ResultCard(
        roll=roll,
        badges=[_badge(line) for line in lines],
        headline=leading.headline,
        verdict=leading.verdict,
        consequence=leading.consequence if leading.verdict else leading.working,
        arithmetic=_arithmetic(lines),
        is_news=timezone.now() - roll.created < NEWS_LASTS,
    )


def _face_and_bonus(line: Line) -> tuple[int, int] | None:
    """Return the two parts of an action roll, whose die is always the line's first."""
    if line.verdict and line.faces and line.total is not None:
        return line.faces[0], line.total - line.faces[0]
    return None


def _badge(line: Line) -> Badge:
    has_failed = line.verdict == FAILURE
    caption = "miss" if has_failed else "hit" if line.amount else "✓"
    if parts := _face_and_bonus(line):
        return Badge(str(parts[0]), line.verdict, True, caption)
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
