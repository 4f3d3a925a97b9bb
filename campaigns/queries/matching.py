"""Matching typed words against text, whatever their case, accents and form.

This is done in Python because SQLite and PostgreSQL disagree about case, and neither can ignore
accents without an extension. Only the few typed words are put into other forms, never the text.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules.engine import book

from .word_forms import has_synonyms, relatives, spellings

MAX_QUERY = 200  # characters
MOST_WORDS = 8
# Shorter words are inside too many others, so they match only where a word starts.
SHORTEST_INSIDE = 3
# Letters and signs that people type more plainly, but that Unicode doesn't take apart.
_PLAINER = dict(zip("øłđðıħ‘’ʼ“”−–—", "olddih'''\"\"---", strict=True))
_PLAINER |= {"æ": "ae", "œ": "oe", "þ": "th"}
_ACCENTS = re.compile("[\u0300-\u036f]")
_BETWEEN_WORDS = re.compile(r"\s+|(?<=[^\W\d])[-/]+(?=[^\W\d])")
_PUNCTUATION = "\"',.:;?!()"
_LONGEST_SYNONYM = max(len(phrase.split()) for row in book.SEARCH.synonyms for phrase in row)


class _Worth(NamedTuple):
    at_a_start: int  # of a word
    as_a_relative: int
    inside: int


_IN_TITLE, _IN_LABELS, _IN_TEXT = _Worth(12, 10, 4), _Worth(5, 4, 2), _Worth(3, 2, 1)
_IS_THE_TITLE, _MEANS_THE_TITLE, _BEGINS_THE_TITLE, _WORDS_TOGETHER = 100, 50, 6, 5


@dataclass(frozen=True)
class Word:
    """One thing to look for, which is a phrase if the game has other words for that."""

    spellings: frozenset[str]  # found in any part of a word, so that half a word will do
    relatives: frozenset[str]  # found only as whole words, or "Mars" would find "Mara"
    roots: tuple[str, ...]  # every relative starts with one of these


@dataclass(frozen=True)
class Query:
    words: tuple[Word, ...]
    phrase: str  # all that was typed, filler included


def simplified(text: str) -> str:
    """Return the text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for sign, plainer in _PLAINER.items():  # `str.translate` is several times slower.
        text = text.replace(sign, plainer)
    return text


def tidy_query(typed: str) -> str:
    """Return what was typed as one line of a bounded length, without control characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", typed[:MAX_QUERY]).split())


def read_query(typed: str) -> Query:
    parts = _parts(simplified(typed))
    words = list(dict.fromkeys(_with_phrases_joined(parts)))
    telling = [word for word in words if word not in book.SEARCH.filler] or words
    return Query(tuple(map(_word, telling[:MOST_WORDS])), " ".join(parts))


def _parts(folded: str) -> list[str]:
    """Split at spaces and hyphens, and drop punctuation and "'s". Dice such as 1d6-1 stay whole."""
    parts = [part for part in _BETWEEN_WORDS.split(folded) if part]
    bare = (part.strip(_PUNCTUATION).removesuffix("'s").rstrip("-") for part in parts)
    return [part for part in bare if part] or parts


def _with_phrases_joined(parts: list[str]) -> Iterator[str]:
    while parts:
        lengths = range(_LONGEST_SYNONYM, 1, -1)
        length = next((n for n in lengths if has_synonyms(" ".join(parts[:n]))), 1)
        yield " ".join(parts[:length])
        parts = parts[length:]


def _word(typed: str) -> Word:
    forms = relatives(typed)
    roots = [form for form in forms if not form.startswith(tuple(forms - {form}))]
    return Word(frozenset(spellings(typed)), frozenset(forms), tuple(roots))


def score(query: Query, title: str, labels: str = "", text: str = "") -> int:
    """Return how well something matches, which is 0 unless it has all of the words.

    A single letter is in nearly every text, so it is looked for only in the title.
    """
    phrase, title = query.phrase, simplified(title)
    is_one_letter = len(phrase) == 1 and phrase.isascii() and phrase.isalpha()
    labels, text = ("", "") if is_one_letter else (simplified(labels), simplified(text))
    total = 0
    for word in query.words:
        points = max(
            _points(word, title, _IN_TITLE) or _points_run_together(word, title),
            _points(word, labels, _IN_LABELS),
            _points(word, text, _IN_TEXT),
        )
        if not points:
            return 0
        total += points
    if " " in phrase and any(phrase in place for place in (title, labels, text)):
        total += _WORDS_TOGETHER
    return total and total + _points_for_whole_title(query, title)


def spans(word: Word, folded: str) -> Iterator[tuple[int, int]]:
    """Yield where a word counts as found in a folded text. The places may overlap."""
    for spelling in word.spellings:
        if spelling in folded:
            pattern = _at_a_start(spelling) if _is_short(spelling) else re.escape(spelling)
            yield from (found.span() for found in re.finditer(pattern, folded))
    yield from _relatives_in(word, folded)


def _points(word: Word, folded: str, worth: _Worth) -> int:
    present = [spelling for spelling in word.spellings if spelling in folded]
    if any(_at_a_start(spelling).search(folded) for spelling in present):
        return worth.at_a_start
    if any(_relatives_in(word, folded)):
        return worth.as_a_relative
    return 0 if all(map(_is_short, present)) else worth.inside


def _points_run_together(word: Word, title: str) -> int:
    """Let "mindmage" find the Mind Mage, and "kareth" find Ka'Reth."""
    joined = map("".join, pairwise(re.findall(r"\w+", title)))
    return 0 if word.relatives.isdisjoint(joined) else _IN_TITLE.as_a_relative


def _points_for_whole_title(query: Query, title: str) -> int:
    parts = _parts(title)
    if " ".join(parts) == query.phrase:
        return _IS_THE_TITLE
    telling = [part for part in parts if part not in book.SEARCH.filler]
    if len(telling) == len(query.words) and all(
        part in word.relatives for part, word in zip(telling, query.words, strict=True)
    ):
        return _MEANS_THE_TITLE
    return _BEGINS_THE_TITLE if " ".join(parts).startswith(query.phrase) else 0


def _relatives_in(word: Word, folded: str) -> Iterator[tuple[int, int]]:
    for root in word.roots:
        if root in folded:
            for found in _at_a_start(root, to_the_end=True).finditer(folded):
                if found[0] in word.relatives:
                    yield found.span()


def _is_short(word: str) -> bool:
    """Return whether a word is so short that it should match only at the start of another.

    Signs, and scripts that are written without spaces, never are, since they have no such start.
    """
    return len(word) < SHORTEST_INSIDE and word.isascii() and word.isalnum()


@lru_cache(maxsize=256)
def _at_a_start(word: str, *, to_the_end: bool = False) -> re.Pattern[str]:
    """Return a pattern that finds this word at the start of a word.

    The word comes first and the look-behind second, which is many times quicker.
    """
    rest = r"[^\W_]*" if to_the_end else ""
    return re.compile(rf"{re.escape(word)}(?<![^\W_]{re.escape(word)}){rest}")
