"""The other ways to write an English word. Many that come out aren't words, and so find nothing."""

from functools import cache

from rules.engine import book

SHORTEST_STEM = 3
# How a word ends, and how it may end as a plural or in another tense.
_ENDINGS = (
    *(("", "s"), ("", "es"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men")),
    *(("", "ed"), ("e", "ed"), ("y", "ied"), ("", "ing"), ("e", "ing")),
    *((last, f"{last}{last}{tense}") for last in "bdglmnprt" for tense in ("ed", "ing")),
)


def spellings(word: str) -> set[str]:
    """Return the word as it is written in Britain and in America."""
    start, rest = word[:SHORTEST_STEM], word[SHORTEST_STEM:]
    swaps = (swap for pair in book.SEARCH.spellings for swap in (pair, pair[::-1]))
    return {word} | {start + rest.replace(old, new) for old, new in swaps}


def relatives(word: str) -> set[str]:
    """Return the word's singular, plural and tenses, and those of its synonyms."""
    stems = {spelling for stem in _stems(word) for spelling in spellings(stem)}
    stems |= {synonym for stem in stems for synonym in _synonyms().get(stem, ())}
    forms = {form for stem in stems for form in _inflections(stem)}
    return forms | {form.replace(" ", "-") for form in forms}


def has_synonyms(phrase: str) -> bool:
    return any(stem in _synonyms() for stem in _stems(phrase))


def _stems(word: str) -> set[str]:
    stems = {word.removesuffix(long) + short for short, long in _ENDINGS if word.endswith(long)}
    likely = {stem for stem in stems if len(stem) >= SHORTEST_STEM or stem in _synonyms()}
    return {word} | likely.difference(book.SEARCH.filler)


def _inflections(stem: str) -> set[str]:
    if len(stem) < SHORTEST_STEM:
        return {stem}
    return {stem} | {
        stem.removesuffix(short) + long for short, long in _ENDINGS if stem.endswith(short)
    }


@cache
def _synonyms() -> dict[str, tuple[str, ...]]:
    return {word: row for row in book.SEARCH.synonyms for word in row}
