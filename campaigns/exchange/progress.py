"""How long work says what it is doing."""

from typing import Protocol


class Tell(Protocol):
    def __call__(self, doing: str, done: float | None = None, /) -> None:
        """`done` runs from 0 to 1, where it is known."""


def tell_nobody(doing: str, done: float | None = None, /) -> None:
    pass
