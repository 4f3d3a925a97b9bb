"""Keeping rolled names and quirks from repeating."""

from collections import Counter
from collections.abc import Sequence


def least_used(options: Sequence[str], uses: Counter[str]) -> list[str]:
    """Return the options that have been used least, in order. `uses` has case-folded keys."""
    fewest = min(uses[option.casefold()] for option in options)
    return [option for option in options if uses[option.casefold()] == fewest]
