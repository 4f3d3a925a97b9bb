"""A few plain words round a match, with the match marked."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..queries.matching import Word, simplified, spans
from .markdown import as_tree

BEFORE, LENGTH = 50, 170  # characters
# Markdown is slow to read, so only this much on each side of a match is.
MOST_READ = 1_000
_INLINE = ("text", "code_inline", "em", "strong", "s", "link", "inline")


class Piece(NamedTuple):
    text: str
    is_match: bool


def count_found(words: Sequence[Word], text: str) -> int:
    folded = simplified(text)
    return sum(any(spans(word, folded)) for word in words)


def marked(text: str, words: Sequence[Word]) -> list[Piece]:
    pieces, done = [], 0
    for start, end in _matches(text, words):
        if end > done:
            pieces += [Piece(text[done:start], False), Piece(text[max(start, done) : end], True)]
            done = end
    return [piece for piece in (*pieces, Piece(text[done:], False)) if piece.text]


def excerpt(text: str, words: Sequence[Word]) -> list[Piece]:
    """Return the part of a text that has most of the words, or its beginning if it has none."""
    plain = " ".join(_without_markdown(_near_the_words(text, words)).split())
    first, last = _best_match(plain, words)
    start = _start(plain, first)
    end = _end(plain, last, start + LENGTH)
    opening = "… " if start and not plain[:start].endswith(". ") else ""
    closing = " …" if end < len(plain) else ""
    return marked(f"{opening}{plain[start:end].strip()}{closing}", words)


def _matches(text: str, words: Sequence[Word]) -> list[tuple[int, int]]:
    """Return where the words are in the text itself, which folding may lengthen or shorten."""
    letters = [simplified(letter) for letter in text]
    places = [place for place, letter in enumerate(letters) for _ in letter] + [len(text)]
    folded = "".join(letters)
    found = (span for word in words for span in spans(word, folded))
    # Of the matches that start together, such as "heal" and "healing", the longest is kept.
    ends = dict(sorted(found))
    return [(places[start], max(places[end], places[end - 1] + 1)) for start, end in ends.items()]


def _near_the_words(text: str, words: Sequence[Word]) -> str:
    if len(text) <= 2 * MOST_READ:
        return text
    paragraph = max(re.split(r"\n\s*\n", text), key=lambda part: count_found(words, part))
    if len(paragraph) <= 2 * MOST_READ:
        return paragraph
    parts = re.findall(rf"(?s).{{1,{MOST_READ}}}(?:\s|$)|.{{1,{MOST_READ}}}", paragraph)
    best = max(range(len(parts)), key=lambda place: count_found(words, parts[place]))
    # Without its heading, a piece of a table isn't read as one.
    return "".join(parts[max(best - 1, 0) : best + 2]).replace("|", " ")


def _without_markdown(text: str) -> str:
    blocks = [block for block in map(str.strip, _blocks(as_tree(text))) if block]
    # Headings, items and cells have no full stop to part them from what follows.
    ended = (block if block[-1] in ".!?:;,…" else f"{block} ·" for block in blocks[:-1])
    return " ".join([*ended, *blocks[-1:]])


def _blocks(node: dict[str, Any]) -> Iterator[str]:
    if node["type"] == "inline":
        yield _words_in(node)
    elif node["children"]:
        for child in node["children"]:
            yield from _blocks(child)
    elif node["type"] != "notice":
        yield node["text"]


def _words_in(node: dict[str, Any]) -> str:
    if node["children"] or node["type"] == "link":
        return "".join(map(_words_in, node["children"]))
    return str(node["text"]) if node["type"] in _INLINE else " "


def _best_match(text: str, words: Sequence[Word]) -> tuple[int, int]:
    """Return the first match from which an excerpt would show the most words."""
    found = _matches(text, words)[:50]
    return max(
        found,
        key=lambda span: count_found(words, text[span[0] : span[0] + LENGTH - BEFORE]),
        default=(0, 0),
    )


def _start(text: str, match: int) -> int:
    """Return where the match's sentence begins if that is near, or else where a word does."""
    earliest = match - BEFORE
    if earliest <= 0 or len(text) <= LENGTH:
        return 0
    if (stop := text.rfind(". ", max(earliest - BEFORE // 2, 0), match)) >= 0:
        return stop + 2
    space = text.find(" ", earliest, match)
    return space + 1 if space >= 0 else earliest


def _end(text: str, match_end: int, latest: int) -> int:
    latest = max(latest, match_end)
    if latest >= len(text):
        return len(text)
    space = text.rfind(" ", match_end, latest + 1)
    return space if space >= 0 else latest
