"""What a spreadsheet's columns mean, and how their cells are spelled."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from rules.engine import book, fold
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.words import listed

from ..models.base import MAX_COUNT, MAX_NAME, MAX_NOTES, MAX_SESSION_NUMBER
from . import vocabulary
from .values import one_line
from .vocabulary import Guess

HEADINGS = {
    "Session": "session no|session number|sess|game night|game|game no|#|no",
    "Date": "played on|day|when|session date",
    "Title": "session title|session name|episode",
    "Adventure": "adventure name|quest|mission|thread",
    "Same evening": "same night|same day",
    "Outcome": "result|session outcome|adventure outcome",
    "Player": "played by|player name|owner|players|run by|belongs to",
    "Character": "name|pc|character name|pc name|char|hero|characters|pcs|char name|adventurer|"
    "player character",
    "Class": "class/level|class and level|class lvl|character class",
    "Level": "lvl|lv|lev|character level",
    "Sanity roll": "d20|sanity|sanity check|roll|check|sanity d20|d20 roll",
    "Rest": "rest roll|d4|rest d4|sits out|resting|sessions out|rest sessions|rest left",
    "Fate": "died or retired",
    "Left out": "",
    "Status": "state|current status|character status|alive/dead|dead or alive",
    "Streak": "",
    "Adventures": "successes|successful adventures",
    "Risk": "",
    "Died": "dead|is dead|deceased|killed|kia|rip|death|died in|died on|date of death|"
    "cause of death|killed by|†|☠|💀",
    "Alive": "is alive|still alive|living|survived|survives",
    "Retired": "is retired|retired in|retired on",
    "Active": "is active|still active|in play|playing",
    "Notes": "note|comments|comment|remarks|remark|description|summary|recap|bio|session notes|"
    "character notes|player notes",
    "Private notes": "gm notes|dm notes|referee notes|referee's notes|secret notes|secret|secrets",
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
    "players",
    "characters",
    "pcs",
    "adventurer",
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
FATE_COLUMNS = ("Died", "Alive", "Retired", "Active")  # Each answers yes or no.
NOTE_COLUMNS = ("Notes", "Private notes")
ALIVE = "alive"
HELD = "held"  # under Rest: the check held, whatever these rules make of its die
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NOT_A_NAME = re.compile(r"""["“”〃]|''|#(?:REF!|N/A|NAME\?|VALUE!|DIV/0!|NULL!|NUM!)""")


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold() or text


_MEANINGS = {
    letters(spelling): heading
    for heading, others in HEADINGS.items()
    for spelling in (heading, *filter(None, others.split("|")))
}


def meaning_of(cell: str) -> str:
    """Return the column that a heading stands for, or "". A remark in brackets may follow it."""
    short = cell[:MAX_NAME]
    if re.search(r"\b(?:private|secret|gm|dm|referee)\b", short, re.I) and "note" in short.lower():
        return "Private notes"  # This catches "Notes (GM only)" too.
    bare = re.sub(r"\(.*|\by(?:es)?/no?\b", "", short, flags=re.I | re.S)
    return _MEANINGS.get(letters(short)) or _MEANINGS.get(letters(bare), "")


def is_weak(cell: str) -> bool:
    return letters(cell) in _WEAK


def is_about_something_else(heading: str, cells: Sequence[str]) -> bool:
    """Return whether a column such as Killed, which might count foes, holds no yes or no."""
    if letters(heading) not in ("killed", "survived", "survives", "living", "active", "playing"):
        return False
    said = [cell[:MAX_NAME] for cell in cells if cell and not vocabulary.is_placeholder(cell)]
    others = [c for c in said if vocabulary.yes_or_no(c) is None and not vocabulary.status(c)]
    return 3 * len(others) > len(said)


def header_score(cells: Sequence[str]) -> int:
    meanings = {meaning_of(cell) for cell in cells} - {""}
    if len(meanings) < 2:
        return 0
    return len(meanings) + (100 if is_log(meanings) else 0)


def is_log(meanings: set[str]) -> bool:
    return "Outcome" in meanings or ("Session" in meanings and not meanings & {"Status", "Streak"})


def names_the_cast(cells: Sequence[str]) -> bool:
    return {"Player", "Character"} <= set(map(meaning_of, cells))


def is_stand_in(text: str) -> bool:
    """Return whether the text is a ditto mark or a spreadsheet's error, such as #REF!."""
    return bool(_NOT_A_NAME.fullmatch(text))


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
        # A narrow column shows a number this way.
        if re.fullmatch(r"[0-9](?:\.[0-9]+)?[eE]\+0?[0-9]", text):
            text = f"{float(text):.10g}"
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


_face = _whole(1, book.SANITY_DIE, "nat|natural")
_rest = _whole(0, MAX_COUNT)
_unrolled = _words(owed="pending|due|not rolled|?", waived="skipped")
_CLASS_AND_LEVEL = re.compile(
    r"(?P<before>[^\d]*?)[ ,(/:-]*(?:(?:level|lvl|lv|l)[ .]*)?(?P<level>\d+(?:\.0)?)(?:st|nd|rd)?"
    r"[ )-]*(?:level\b)? ?(?P<after>[^\d]*)",
    re.I,
)


def _level(text: str, rulebook: Rulebook) -> int:
    return _whole(1, rulebook.levels[-1], "level|lvl|lv|l")(text)


def _class_and_level(text: str, rulebook: Rulebook) -> tuple[str, int | None]:
    """Read a class, a level or both, as in `Warrior 2` or `Level 2 Warrior`.

    An unknown class is returned as it was typed.
    """
    every = (*book.CLASSES.values(), *rulebook.classes.values())
    classes = {letters(entry.name): entry.slug for entry in every}
    if letters(text) in classes:  # A class's name may have a number in it.
        return classes[letters(text)], None
    found = _CLASS_AND_LEVEL.fullmatch(_name(text))
    name = f"{found['before']} {found['after']}".strip() if found else text
    if found and letters(whole := text[: found.start("level")]) in classes:
        name = whole  # The last letter of "Scoundrel 2" doesn't stand for "level".
    return classes.get(letters(name), name), _level(found["level"], rulebook) if found else None


def _level_cell(text: str, rulebook: Rulebook) -> tuple[str, int | None]:
    name, level = _class_and_level(text, rulebook)
    is_a_class = re.fullmatch(r"[^\W\d_][^\d]+", name) and letters(name) not in ("to", "or")
    if level and (is_a_class or name in rulebook.classes):
        return name, level
    return "", _level(re.sub(r"(?i)(?<=\d)(?:st|nd|rd)(?:[ -]level)?$", "", text), rulebook)


def _truth(text: str) -> bool:
    if (answer := vocabulary.yes_or_no(text)) is None:
        raise Refusal("should be yes or no")
    return answer


def _status(text: str) -> str | Guess:
    if vocabulary.sessions_in(text):
        return fold.RESTING
    if status := vocabulary.status(text):
        return status
    raise Refusal("should be ready, resting, owed, dead or retired")


def _fate(text: str) -> str | Guess:
    """Return dead or retired, or nothing for a character that plays on."""
    status = vocabulary.status(text)
    value = status.value if isinstance(status, Guess) else status
    if status and value in (fold.DEAD, fold.RETIRED):
        return status
    if status == fold.READY or vocabulary.yes_or_no(text) is False:
        return ""
    if value == fold.READY:
        return Guess("")
    raise Refusal("should be dead, retired or alive")


def _answer(yes: str, no: str | Guess) -> Callable[[str], str | Guess]:
    """Return the reader for a column such as Died, given what each answer says of the fate."""

    def read(text: str) -> str | Guess:
        if (answer := vocabulary.yes_or_no(text)) is not None:
            return yes if answer else no
        if vocabulary.status(text):
            return _fate(text)
        if yes in (fold.DEAD, fold.RETIRED):
            return Guess(yes)  # The cell says when, or how.
        raise Refusal("should be yes or no")

    return read


def _rest_cell(text: str) -> int | str | None:
    if text.lower() == HELD:
        return HELD
    if vocabulary.yes_or_no(text) is False and not text[0].isdigit():
        return None
    return _rest(re.sub("(?i) sessions?$", "", text))


def _sanity(text: str) -> int | str:
    try:
        return _unrolled(text)
    except Refusal:
        return _face(text)


_READERS: dict[str, Callable[[str], Any]] = {
    "Session": _whole(0, MAX_SESSION_NUMBER, "session|s"),
    "Same evening": _truth,
    "Left out": _truth,
    "Outcome": _words(
        success="won|win|w|succeeded|successful|victory|complete|completed",
        failure="failed|fail|l|lost|loss|defeat",
        continues="ongoing|continued|continue|continuing|to be continued|in progress|unfinished",
    ),
    "Sanity roll": _sanity,
    "Rest": _rest_cell,
    "Fate": _fate,
    "Died": _answer(yes=fold.DEAD, no=""),
    "Alive": _answer(yes=ALIVE, no=fold.DEAD),
    "Retired": _answer(yes=fold.RETIRED, no=""),
    "Active": _answer(yes="", no=Guess(fold.RETIRED)),
    "Status": _status,
    "Streak": _whole(0, MAX_COUNT),
    "Adventures": _whole(0, MAX_COUNT),
}
_READERS_BY_THE_RULES = {"Class": _class_and_level, "Level": _level_cell}


@lru_cache(maxsize=1024)
def _read_short(heading: str, text: str, rulebook: Rulebook) -> Any:
    if heading not in _READERS and heading not in _READERS_BY_THE_RULES:
        if is_stand_in(text):
            raise Refusal("stands for something else. Write it out")
        return _name(text) or None
    is_owed = heading == "Sanity roll" and text == "?"
    if not text or (vocabulary.is_placeholder(text) and not is_owed):
        return None
    text = unicodedata.normalize("NFKC", text)  # This makes full-width digits plain.
    if heading in _READERS_BY_THE_RULES:
        return _READERS_BY_THE_RULES[heading](text, rulebook)
    return _READERS[heading](text)


def _notes(text: str) -> str | None:
    if len(text) > MAX_NOTES:
        raise Refusal(f"is over the limit of {MAX_NOTES:,} characters")
    return None if vocabulary.is_placeholder(text) else _CONTROL_CHARACTER.sub("", text)


def read_cell(heading: str, text: str, rulebook: Rulebook = BOOK) -> Any:
    """Return a cell's value, which may be a `Guess`, or None if it is empty.

    A refusal's words follow the heading and the text.
    """
    if heading in NOTE_COLUMNS:
        return _notes(text)
    return _name(text) if len(text) > MAX_NAME else _read_short(heading, text, rulebook)
