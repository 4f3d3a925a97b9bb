from collections.abc import Mapping

from rules.engine.forecast import chance_of_nobody_ready
from rules.engine.words import percent

from ..queries.roster import Roster
from .roster import Card


def present_forecasts(roster: Roster, cards: Mapping[str, Card]) -> dict[str, int | None]:
    """Return each player's chance, as a percentage, of nobody ready after the next adventure.

    It is None while it depends on a check that is owed.
    """
    forecasts = {}
    for player in roster.players:
        stable = [c for c in roster.stables[player.pk] if not cards[c.uid].is_gone]
        standings = [(character.level, character.standing) for character in stable]
        chance = chance_of_nobody_ready(standings, roster.calendar.rules)
        forecasts[player.uid] = None if chance is None else percent(chance)
    return forecasts
