"""The passages of a journal entry that only referees read.

    :::secret
    The broker is lying.
    :::

Reading errs towards secrecy: any line that holds the opening mark opens a passage, only a line
that is exactly the closing mark ends one, and one that never ends runs to the end of the text.
"""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

from rules.engine.refusal import Refusal

OPENING, CLOSING = ":::secret", ":::"
_OPENS = re.compile(r"(?<![\\:]):{3,}[^\S\n]*secret", re.IGNORECASE)
_ONLY_OPENS = re.compile(r":::\s*secret", re.IGNORECASE)
# What someone who is trying to open or close a passage might type.
_NEARLY_A_MARK = re.compile(
    r"(?<![\\:]):::|^[\s>*-]*(?:[:;] ?){2,9}secret|^\s*:secret\s*$|^\s*secret\s*::", re.IGNORECASE
)
# Comparing is slow, and is done under the write lock. Among more changed lines than this, a passage
# keeps its distance from the first of them.
_MOST_COMPARED = 500
_HOW = f"A secret passage has a line “{OPENING}” above it, and a line “{CLOSING}” below it."


class Stretch(NamedTuple):
    lines: list[str]  # A passage's include its marks.
    is_secret: bool

    @property
    def text(self) -> str:
        """Return its Markdown, without the marks."""
        kept = (line for line in self.lines if not (self.is_secret and _is_a_mark(line)))
        return "\n".join(kept)


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def _is_a_mark(line: str) -> bool:
    return line.strip() == CLOSING or bool(_ONLY_OPENS.fullmatch(line.strip()))


def has_passages(text: str) -> bool:
    return bool(_OPENS.search(text))


def stretches(text: str) -> list[Stretch]:
    """Return the text in order, cut where its passages begin and end. Each passage is closed."""
    found, depth = [Stretch([], is_secret=False)], 0
    for line in _lines(text):
        if has_passages(line):
            if not depth:
                found.append(Stretch([], is_secret=True))
            depth += 1
        found[-1].lines.append(line)
        if depth and line.strip() == CLOSING:
            depth -= 1
            if not depth:
                found.append(Stretch([], is_secret=False))
    found[-1].lines.extend([CLOSING] * depth)
    return [stretch for stretch in found if stretch.lines]


def _taken_apart(text: str) -> tuple[list[str], list[tuple[int, Stretch]]]:
    """Return the public lines, and each passage with how many of them come before it."""
    public: list[str] = []
    passages = []
    for stretch in stretches(text):
        if stretch.is_secret:
            passages.append((len(public), stretch))
        elif passages and _ends_blank(public) and not stretch.lines[0].strip():
            public += stretch.lines[1:]  # Two blank lines would show where the passage was.
        else:
            public += stretch.lines
    return public, passages


def _ends_blank(lines: list[str]) -> bool:
    return not (lines and lines[-1].strip())


def public_text(text: str) -> str:
    """Return the text as players get it, with no trace of its passages."""
    return "\n".join(_taken_apart(text)[0]).strip() if has_passages(text) else text


def secret_text(text: str) -> str:
    return "\n\n".join(stretch.text for stretch in stretches(text) if stretch.is_secret)


def with_passages_of(stored: str, typed: str) -> str:
    """Return what a player typed, with each stored passage after the words that it followed."""
    if typed == public_text(stored):
        return stored
    if not has_passages(stored):
        return typed
    (was, passages), now = _taken_apart(stored), _lines(typed)
    places = _new_places(was, now)
    before_line = defaultdict(list)
    for place, passage in passages:
        before_line[places[place]].append(passage)
    woven: list[str] = []
    for place in range(len(now) + 1):
        stands_apart = _ends_blank(woven)
        for passage in before_line[place]:
            woven += [*passage.lines, ""] if stands_apart else passage.lines
        woven += now[place : place + 1]
    return "\n".join(woven).strip()


def _new_places(was: list[str], now: list[str]) -> list[int]:
    """Return where each gap between the old lines is among the new."""
    head = _common_start(was, now)
    tail = _common_start(was[head:][::-1], now[head:][::-1])
    old, new = was[head : len(was) - tail], now[head : len(now) - tail]
    runs = [(len(old), 0, len(new))]
    if max(len(old), len(new)) <= _MOST_COMPARED:
        changes = SequenceMatcher(None, old, new).get_opcodes()
        runs = [(end - start, new_start, new_end) for _, start, end, new_start, new_end in changes]
    places = list(range(head + 1))
    for length, new_start, new_end in runs:
        places += [head + min(new_start + step, new_end) for step in range(1, length + 1)]
    return [*places, *range(len(now) - tail + 1, len(now) + 1)]


def _common_start(some: list[str], others: list[str]) -> int:
    pairs = enumerate(zip(some, others, strict=False))
    return next((n for n, (one, other) in pairs if one != other), min(len(some), len(others)))


def check_marks(text: str) -> None:
    """Refuse a text whose passages may not be where its writer thinks."""
    opened_at = 0
    for number, line in enumerate(_lines(text), 1):
        fault = ""
        if line.strip() == CLOSING:
            fault = "" if opened_at else "ends a secret passage, but none has begun"
            opened_at = 0
        elif _is_a_mark(line):
            fault = f"begins a secret passage inside that of line {opened_at}" if opened_at else ""
            opened_at = number
        elif _NEARLY_A_MARK.search(line):
            fault = "looks like the mark of a secret passage, but isn't one"
        if fault:
            escape = "To show colons as they are, type a backslash before them."
            raise Refusal(f"Line {number} {fault}. {_HOW} {escape}", "body")
    if opened_at:
        raise Refusal(f"The secret passage on line {opened_at} never ends. {_HOW}", "body")
