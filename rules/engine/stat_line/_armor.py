"""Armor class, which counts down from 9 in some games and up from 10 in others."""

import re
from dataclasses import dataclass

from .. import book
from ..refusal import Refusal
from ._findings import Finding
from ._labels import Label, StatBlock

_ASCENDING_BASE = book.ENCOUNTER["ascending_armor_base"]
_DESCENDING_BASE = book.ENCOUNTER["descending_armor_base"]
_UNARMORED = _DESCENDING_BASE + int(book.SETTINGS["base_defense"].default)  # It is descending.
_PAIR = re.compile(
    r"(?P<first>[-+]?[0-9]{1,2}(?![0-9]))?\*?"
    r"(?: ?(?:[\[(] ?(?P<bracketed>[-+]?[0-9]{1,2}) ?[\])]|/ ?(?P<slashed>-?[0-9]{1,2})(?![0-9])))?"
)


@dataclass(frozen=True)
class Armor:
    defense: Finding
    only_ascends: bool  # Games that give no descending number also measure Move differently.


def read_armor(block: StatBlock) -> Armor:
    plain, ascending = block.first(Label.ARMOR), block.first(Label.ASCENDING_ARMOR)
    words = "; ".join(statistic.words for statistic in (plain, ascending) if statistic)
    first, second, rest = _numbers(plain.value if plain else "")
    if ascending:
        stated = [number for number in _numbers(ascending.value)[:2] if number is not None]
        second = stated[0] if stated else second
    elif plain and first is not None and re.search(r"\basc", rest, re.I) and second is None:
        first, second, rest = None, first, ""

    doubts = []
    if first is None:
        if second is None:
            raise Refusal("There is no AC in that, or it can't be read. Write it as AC 6[13].")
        defense = _ASCENDING_BASE - second
    elif second is not None and (ascending or _is_the_usual_pair(first, second, words)):
        defense = _ASCENDING_BASE - second
        if defense != first - _DESCENDING_BASE:
            doubts.append(f"The two numbers of “{words}” disagree. We used the ascending one.")
    else:
        ascends = first > _UNARMORED
        defense = _ASCENDING_BASE - first if ascends else first - _DESCENDING_BASE
        direction = "ascending" if ascends else "descending"
        which = f"“{words}”" if second is None else f"the first number of “{words}”"
        doubts.append(f"We took {which} to be {direction}.")
    if re.search("[0-9]", rest):
        doubts.append(f"A monster has one Defense, so we left “{rest}” out.")
    only_ascends = first is None or first > _UNARMORED + 1
    return Armor(Finding("defense", defense, words, tuple(doubts)), only_ascends)


def _numbers(text: str) -> tuple[int | None, int | None, str]:
    """Return the first number, the one in brackets or after a slash, and the words after them."""
    found = _PAIR.match(text)
    assert found, "every part of the pattern is optional"
    second = found["bracketed"] or found["slashed"]
    return (
        int(found["first"]) if found["first"] else None,
        int(second) if second else None,
        text[found.end() :].strip(" ,"),
    )


def _is_the_usual_pair(first: int, second: int, words: str) -> bool:
    """Return whether it is descending and then ascending, unlike `15 (11)` or `5 (7)`."""
    if first + second == _ASCENDING_BASE + _DESCENDING_BASE and "[" in words:
        return first <= _UNARMORED + 2
    return first <= _UNARMORED + 1 and second > _UNARMORED
