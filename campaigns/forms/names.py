"""Telling whether a typed name could be one that the campaign already has."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from ..queries.matching import simplified

# How much two words must share for one to pass as a slip for the other: "Yusef" and "Yusuf" do.
LEAST_LIKENESS = 0.75


def is_same(typed: str, name: str) -> bool:
    return typed.casefold() == name.casefold()


def is_start_of(typed: str, name: str) -> bool:
    """Return whether the name, or any of its words, starts this way. Accents don't count."""
    return f" {simplified(typed)}" in f" {simplified(name)}"


def meant_by(typed: str, names: Sequence[str]) -> list[int]:
    """Return the places of the names that fit best: exactly, but for accents, or by their start."""
    for fits in (is_same, _is_same_but_for_accents, is_start_of):
        if places := [place for place, name in enumerate(names) if fits(typed, name)]:
            return places
    return []


def _is_same_but_for_accents(typed: str, name: str) -> bool:
    return simplified(typed) == simplified(name)


def is_like(typed: str, name: str) -> bool:
    if is_start_of(typed, name) or is_start_of(name, typed):
        return True
    typed, name = simplified(typed), simplified(name)
    likenesses = (SequenceMatcher(None, typed, word).ratio() for word in (name, *name.split()))
    return max(likenesses) >= LEAST_LIKENESS
