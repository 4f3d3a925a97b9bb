"""Dice that deal each table like a deck of cards, so that "Roll again" doesn't repeat a row."""

import hashlib
from itertools import count

from ..dice import Dice


def deck_dice(seed: str, deal: int) -> Dice:
    """Return the dice for one of a run of results, which are numbered from 0.

    Each die that a result needs has its own shuffled deck of faces. Over the run, it shows every
    face once before the deck is shuffled again. The same seed and deal always give the same faces.
    """
    decks = count()

    def dice(sides: int) -> int:
        shuffles, place = divmod(deal, sides)
        order = f"{seed} {next(decks)} {shuffles}"
        faces = sorted(
            range(1, sides + 1),
            key=lambda face: hashlib.sha256(f"{order} {face}".encode()).digest(),
        )
        return faces[place]

    return dice
