"""What a spreadsheet's columns mean, and how their cells are spelled."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from rules.engine import book, fold
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from ..models.base import MAX_COUNT, MAX_NAME, MAX_SESSION_NUMBER
from .values import one_line

HEADINGS = {
    "Session": "session no|session number|sess|game night|game|game no|#|no",
    "Date": "played on|day|when|session date",
    "Title": "session title|session name|episode",
    "Adventure": "adventure name|quest|mission|thread",
    "Same evening": "same night|same day",
    "Outcome": "result|session outcome|adventure outcome",
    "Player": "played by|player name|owner",
    "Character": "name|pc|character name|pc name|char|hero",
    "Class": "class/level|class and level|class lvl|character class",
    "Level": "lvl|lv|lev|character level",
    "Sanity roll": "d20|sanity|sanity check|roll|check|sanity d20|d20 roll",
    "Rest": "rest roll|d4|rest d4|sits out|resting|sessions out|rest sessions|rest left",
    "Fate": "died or retired|died|dead",
    "Left out": "",
    "Status": "state",
    "Streak": "",
    "Adventures": "successes|successful adventures",
    "Risk": "",
}
_WEAK = (
    "name",
    "no",
    "day",
    "roll",
    "check",
    "game",
    "result",
    "#",
)  # these yield to a better heading
LOG_COLUMNS = tuple(HEADINGS)[:14]
ROSTER_COLUMNS = (
    "Player",
    "Character",
    "Level",
    "Status",
    "Streak",
    "Rest",
    "Adventures",
    "Risk",
    "Class",
    "Fate",
)
HELD = "held"  # under Rest: the check held, whatever these rules make of its die
_NOT_A_NAME = re.compile(r"""["“”〃]|''|#(?:REF!|N/A|NAME\?|VALUE!|DIV/0!|NULL!|NUM!)""")
_NOTHING = ("", "-", "–", "—", "n/a", "na", "none", "null")


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold() or text


_MEANINGS = {
    letters(spelling): heading
    for heading, others in HEADINGS.items()
    for spelling in (heading, *filter(None, others.split("|")))
}


def meaning_of(cell: str) -> str:
    """A remark in brackets may follow a heading."""
    short = cell[:MAX_NAME]
    return _MEANINGS.get(letters(short)) or _MEANINGS.get(letters(short.split("(")[0]), "")


def is_weak(cell: str) -> bool:
    return letters(cell) in _WEAK


def header_score(cells: Sequence[str]) -> int:
    meanings = {meaning_of(cell) for cell in cells} - {""}
    return len(meanings) + 100 * is_log(meanings) if len(meanings) > 1 else 0


def is_log(meanings: set[str]) -> bool:
    return "Outcome" in meanings or ("Session" in meanings and not meanings & {"Status", "Streak"})


def names_the_cast(cells: Sequence[str]) -> bool:
    return {"Player", "Character"} <= set(map(meaning_of, cells))


def _words(**spellings: str) -> Callable[[str], str]:
    known = {letters(w): word for word, more in spellings.items() for w in (word, *more.split("|"))}

    def read(text: str) -> str:
        if letters(text) not in known:
            raise Refusal(f"should be {listed(spellings, 'or')}")
        return known[letters(text)]

    return read


def _whole(least: int, most: int, prefix: str = "") -> Callable[[str], int]:
    pattern = re.compile(rf"(?:{prefix})?[ .#]*?([-+−]?[0-9]{{1,9}})(?:[.,]0{{0,2}})?", re.I)

    def read(text: str) -> int:
        found = pattern.fullmatch(text)
        if (
            not found
            or text[0] == "."
            or not least <= (n := int(found[1].replace("−", "-"))) <= most
        ):
            raise Refusal(f"should be a whole number from {least} to {most:,}")
        return n

    return read


def _name(text: str) -> str:
    if len(text) > MAX_NAME:
        raise Refusal(f"is over the limit of {MAX_NAME} characters")
    try:
        return one_line(text)
    except ValueError as error:
        raise Refusal(str(error)) from error


_level = _whole(book.LEVELS[0], book.LEVELS[-1], "level|lvl|lv|l")
_face = _whole(1, book.SANITY_DIE, "nat|natural")
_rest = _whole(0, MAX_COUNT)
_truth = _words(yes="y|true|x|1|1.0|✓|✔", no="n|false|0|0.0")
_unrolled = _words(owed="pending|due|not rolled|?", waived="skipped")
_FATES = {fold.DEAD: "died|killed|kia|deceased|rip", fold.RETIRED: "retires|retire"}
_fate = _words(**_FATES, alive="no|ok|active|survived")
_CLASSES = {letters(entry.name): slug for slug, entry in book.CLASSES.items()}
_CLASS_AND_LEVEL = re.compile(
    r"(?P<before>[^\d]*?)[ ,(/:-]*(?:(?:level|lvl|lv|l)[ .]*)?(?P<level>\d+(?:\.0)?)(?:st|nd|rd)?"
    r"[ )-]*(?:level\b)? ?(?P<after>[^\d]*)",
    re.I,
)


def _class_and_level(text: str) -> tuple[str, int | None]:
    """`Warrior 2`, `Level 2 Warrior`, or either. An unknown class is given as typed."""
    found = _CLASS_AND_LEVEL.fullmatch(_name(text))
    name = f"{found['before']} {found['after']}".strip() if found else text
    return _CLASSES.get(letters(name), name), _level(found["level"]) if found else None


def _level_cell(text: str) -> tuple[str, int | None]:
    name, level = _class_and_level(text)
    return (name, level) if name in book.CLASSES and level else ("", _level(text))


def _sanity(text: str) -> int | str:
    try:
        return _unrolled(text)
    except Refusal:
        return _face(text)


_READERS: dict[str, Callable[[str], Any]] = {
    "Session": _whole(0, MAX_SESSION_NUMBER, "session|s"),
    "Same evening": lambda text: _truth(text) == "yes",
    "Left out": lambda text: _truth(text) == "yes",
    "Outcome": _words(
        success="won|win|succeeded|successful|victory|complete|completed",
        failure="failed|fail|lost|loss|defeat",
        continues="ongoing|continued|continue|continuing|to be continued|in progress|unfinished",
    ),
    "Class": _class_and_level,
    "Level": _level_cell,
    "Sanity roll": _sanity,
    "Rest": lambda text: (
        HELD if text.lower() == HELD else _rest(re.sub("(?i) sessions?$", "", text))
    ),
    "Fate": lambda text: _fate(text).removeprefix("alive"),
    "Status": _words(
        ready="active|alive|ok|available|playing",
        resting="sitting out|sits out|rest|benched|recovering",
        owed="check owed",
        **_FATES,
    ),
    "Streak": _whole(0, MAX_COUNT),
    "Adventures": _whole(0, MAX_COUNT),
}


@lru_cache(maxsize=1024)
def _read_short(heading: str, text: str) -> Any:
    if heading not in _READERS:
        if _NOT_A_NAME.fullmatch(text):
            raise Refusal("stands for something else. Write it out")
        return _name(text) or None
    return None if text.casefold() in _NOTHING else _READERS[heading](text)


def read_cell(heading: str, text: str) -> Any:
    """None for an empty one. A refusal's words follow the heading and the text."""
    return _name(text) if len(text) > MAX_NAME else _read_short(heading, text)
