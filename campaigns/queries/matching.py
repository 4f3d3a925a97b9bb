"""Matching typed words against text, whatever the case and the accents.

This is done in Python because SQLite and PostgreSQL disagree about both, and neither can ignore
accents without an extension.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

MAX_QUERY = 200  # characters
MOST_WORDS = 8
# Shorter words are inside too many others, so they match only where a word starts.
SHORTEST_INSIDE = 3
# Letters and signs that people type more plainly, but that Unicode doesn't take apart.
_PLAINER = dict(zip("øłđðıħ‘’ʼ“”−–—", "olddih'''\"\"---", strict=True))
_PLAINER |= {"æ": "ae", "œ": "oe", "þ": "th"}
_ACCENTS = re.compile("[\u0300-\u036f]")

# What a word is worth where it starts a word of the text, and where it is inside one.
_IN_TITLE, _IN_LABELS, _IN_TEXT = (12, 4), (5, 2), (3, 1)
_IS_THE_TITLE, _BEGINS_THE_TITLE, _WORDS_TOGETHER = 100, 6, 5


def simplified(text: str) -> str:
    """Return the text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for sign, plainer in _PLAINER.items():  # `str.translate` is several times slower
        text = text.replace(sign, plainer)
    return text


def tidy_query(typed: str) -> str:
    """Return what was typed as one line of a bounded length, without control characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", typed[:MAX_QUERY]).split())


def words_of(query: str) -> list[str]:
    """Return the folded words to look for, without the quotes and commas round them."""
    words = (word.strip("\"',?!") or word for word in simplified(query).split())
    return list(dict.fromkeys(words))[:MOST_WORDS]


def score(words: Sequence[str], title: str, labels: str = "", text: str = "") -> int:
    """Return how well something matches, which is 0 unless it has all of the words.

    A single letter is in nearly every text, so it is looked for only in the title.
    """
    phrase, title = " ".join(words), simplified(title)
    is_one_letter = len(phrase) == 1 and phrase.isascii() and phrase.isalpha()
    labels, text = ("", "") if is_one_letter else (simplified(labels), simplified(text))
    places = ((title, _IN_TITLE), (labels, _IN_LABELS), (text, _IN_TEXT))
    total = 0
    for word in words:
        points = max(_points(word, place, *worth) for place, worth in places)
        if not points:
            return 0
        total += points
    if total and title.startswith(phrase):
        total += _IS_THE_TITLE if title == phrase else _BEGINS_THE_TITLE
    if len(words) > 1 and any(phrase in place for place, _ in places):
        total += _WORDS_TOGETHER
    return total


def spans(word: str, folded: str) -> list[tuple[int, int]]:
    """Return where a word counts as found in a folded text."""
    pattern = _at_a_start(word) if _is_short(word) else re.compile(re.escape(word))
    return [found.span() for found in pattern.finditer(folded)]


def _points(word: str, folded: str, at_a_start: int, inside: int) -> int:
    if word not in folded:
        return 0
    if _at_a_start(word).search(folded):
        return at_a_start
    return 0 if _is_short(word) else inside


def _is_short(word: str) -> bool:
    """Signs, and scripts that are written without spaces, have no start of a word to go by."""
    return len(word) < SHORTEST_INSIDE and word.isascii() and word.isalnum()


@lru_cache(maxsize=256)
def _at_a_start(word: str) -> re.Pattern[str]:
    """The word comes first and the look behind it second, which is many times quicker."""
    return re.compile(rf"{re.escape(word)}(?<![^\W_]{re.escape(word)})")
