"""What an open page can follow, so that it fetches only what a change has touched.

A counter holds the campaign's revision at which it last moved. Each comes twice: a secret moves
only the referees' one, so players' pages never stir for it.
"""

from collections.abc import Iterable
from enum import StrEnum, auto


class Counter(StrEnum):
    PAGE = auto()  # Every change moves this, and no roll does. Ordinary pages follow it.
    SCREEN = auto()  # A page that is made of panels is drawn whole when this moves.
    CLOCK = auto()
    PARTY = auto()
    PURSE = auto()
    SHEET = auto()
    VITALS = auto()  # the parts of a sheet that hit points show in. It moves with the sheet too.
    FIGHT = auto()
    SHIP = auto()
    EXPLORE = auto()
    PREP = auto()
    MARKET = auto()
    SHOWN = auto()  # what the referee is showing to the table
    TABLES = auto()
    CHECKS = auto()
    FEED = auto()
    SCRATCHPAD = auto()

    def name_for(self, *, referee: bool) -> str:
        return f"referee.{self}" if referee else self.value


def moved(counters: Iterable[Counter], revision: int, *, secret: bool) -> dict[str, int]:
    """Return the stored names of these counters, each with its new value."""
    audiences = (True,) if secret else (True, False)
    every = set(counters)
    if Counter.SHEET in every:
        every.add(Counter.VITALS)
    return {each.name_for(referee=referee): revision for each in every for referee in audiences}
