"""The words that people put in a roster's cells for yes, no, nothing and a character's status."""

import re
from typing import NamedTuple

from rules.engine import fold


class Guess(NamedTuple):
    """A value that its cell doesn't state outright, so the user is told how it was read."""

    value: str


def _plain(text: str) -> str:
    """Return the words alone, in lower case. Text that has none gives its symbols."""
    text = text.replace("\ufe0f", "").replace("'", "").replace("’", "").casefold()
    return " ".join(re.findall(r"[^\W_]+", text)) or "".join(text.split())


def _meanings(spellings: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split("|")}


# Spreadsheets save a tick box in the language that they are set to.
_ANSWERS = _meanings(
    {
        "yes": "yes|y|yep|yeah|true|t|x|1|1 0|1 00|checked|✓|✔|✅|☑|☒|●|•|👍|"
        "wahr|vrai|verdadero|verdadeiro|vero|waar|ja|oui|si|sí",
        "no": "no|n|nope|not yet|false|f|0|0 0|0 00|unchecked|✗|✘|✖|❌|☐|○|[]|👎|"
        "falsch|faux|falso|onwaar|nein|non",
    }
)
_STATUSES = _meanings(
    {
        fold.READY: "ready|active|alive|living|lives|ok|okay|fine|well|good|healthy|fit|sane|"
        "available|playing|in play|in use|current|main|adventuring|exploring|questing|"
        "on adventure|on an adventure|on mission|on a mission|in the field|in party|in the party|"
        "on duty|in town|idle|at home|reserve|in reserve|backup|spare|alt|standby|new|rested|"
        "recovered|survived|surviving|survivor|still alive|not dead|✓|✔|✅|🟢|❤|💚",
        fold.RESTING: "resting|rest|rests|sitting out|sits out|sit out|out for|benched|"
        "recovering|recuperating|convalescing|downtime|in downtime|on leave|shore leave|💤|😴",
        fold.OWED: "owed|check owed|owes a check|check due",
        fold.DEAD: "dead|died|dies|death|killed|slain|fallen|fell|perished|deceased|destroyed|"
        "eaten|rest in peace|kia|k i a|rip|r i p|†|✝|☠|💀|⚰|🪦",
        fold.RETIRED: "retired|retires|retire|retiring|in retirement|ret",
    }
)
# The rules have no such states. Each is read as the nearest one that they do have.
_NEAREST_STATUSES = _meanings(
    {
        fold.READY: "missing|mia|m i a|missing in action|lost|captured|imprisoned|in jail|jailed|"
        "injured|wounded|hurt|sick|unconscious|insane|mad|away|absent|busy|unavailable|"
        "on hold|on hiatus|hiatus|on break|paused|dormant|travelling|traveling|training|unknown",
        fold.DEAD: "presumed dead|probably dead",
        fold.RETIRED: "inactive|left|left the party|departed|quit|gone|former|archived|"
        "abandoned|shelved",
    }
)
_SECTIONS = _STATUSES | _meanings(
    {
        fold.READY: "roster|party|crew|characters|pcs|reserves|backups|survivors",
        fold.DEAD: "graveyard|grave yard|cemetery|morgue|crypt|memorial|in memoriam|deaths|"
        "casualties|obituaries|hall of dead|hall of fallen",
        fold.RETIRED: "retirees|retirement|retirement home|alumni",
    }
)
_SECTION_FILLER = re.compile(r"\b(?:the|our|characters|pcs|heroes|roster|party|crew|list|\d+)\b")
_PLACEHOLDER = re.compile(
    r"[-‐‑‒–—―−_.…?/ ]+|[(\[]?(?:n/?a|n\.a\.|none(?: yet)?|null|tb[acd]|not yet|"
    r"no (?:character|pc|player)(?: yet)?|vacant|unassigned)[)\]]?",
    re.I,
)
_MARKED_NAME = re.compile(r"(.+?) ?(?:[(\[]([^()\[\]]+)[)\]]|([†✝☠💀⚰🪦])\ufe0f?)")


def is_placeholder(text: str) -> bool:
    """Return whether the text only says that its cell is empty, as a dash does."""
    return bool(_PLACEHOLDER.fullmatch(text))


def yes_or_no(text: str) -> bool | None:
    """Return the answer, or None if the text isn't one."""
    answer = _ANSWERS.get(_plain(text))
    return None if answer is None else answer == "yes"


def status(text: str) -> str | Guess | None:
    """Return the status that the text gives, or None. A remark may follow it: `Dead (a grue)`."""
    words = _plain(text).split()
    if exact := _STATUSES.get(" ".join(words)):
        return Guess(exact) if "?" in text else exact
    for length in range(len(words), 0, -1):
        start = " ".join(words[:length])
        if nearest := _STATUSES.get(start) or _NEAREST_STATUSES.get(start):
            return Guess(nearest)
    return None


def sessions_in(text: str) -> int | None:
    """Return the count in a status such as `Resting (2 sessions)`, or None."""
    found = re.fullmatch(r"(\D+) (\d{1,3})(?: more)?(?: sessions?)?(?: left)?", _plain(text))
    if found and fold.RESTING in map(_STATUSES.get, (found[1], found[1].removesuffix(" for"))):
        return int(found[2])
    return None


def section_status(text: str) -> str | None:
    """Return the status of those listed under a heading such as `The Graveyard`, or None."""
    words = _plain(text)
    return _SECTIONS.get(words) or _SECTIONS.get(" ".join(_SECTION_FILLER.sub("", words).split()))


def name_and_fate(text: str) -> tuple[str, str]:
    """Return a name apart from the fate that it is marked with, as in `Quill (dead)`."""
    found = _MARKED_NAME.fullmatch(text)
    fate = _STATUSES.get(_plain(found[2] or found[3]), "") if found else ""
    return (found[1], fate) if found and fate in (fold.DEAD, fold.RETIRED) else (text, "")
