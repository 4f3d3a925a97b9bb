"""How long work says what it is doing."""

from typing import Protocol


class Tell(Protocol):
    def __call__(self, doing: str, done: float | None = None, /) -> None:
        """Report what is being done, and how far it has got, from 0 to 1, if that is known."""


def tell_nobody(doing: str, done: float | None = None, /) -> None:
    pass
