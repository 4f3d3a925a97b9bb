"""Choosing by dice, without choosing the same thing twice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from ..dice import Dice

_T = TypeVar("_T")


def shuffled(options: Iterable[_T], dice: Dice) -> Iterator[_T]:
    """Yield the options in a random order, rolling only for as many as are taken."""
    left = list(options)
    while left:
        yield left.pop(dice(len(left)) - 1)


def between(least: int, most: int, dice: Dice) -> int:
    return least + dice(most - least + 1) - 1


class Lots:
    """A drawing of rows that this site hasn't used, nor, if possible, the sites before it.

    What has been used is known by its words, so that a stored site needs no note of its rows.
    """

    def __init__(self, dice: Dice, *, used: str = "", earlier: str = "") -> None:
        self.dice, self.used, self.earlier = dice, used, earlier

    def draw(self, rows: Sequence[_T], words_of: Callable[[_T], str] = str) -> _T:
        unused = []
        for row in shuffled(rows, self.dice):
            if words_of(row) not in self.used:
                unused.append(row)
                if words_of(row) not in self.earlier:
                    unused = [row]
                    break
        chosen = unused[0] if unused else next(shuffled(rows, self.dice))
        self.used += f"\n{words_of(chosen)}"
        return chosen

    def has_unused(self, rows: Sequence[str]) -> bool:
        return any(row not in self.used for row in rows)
