from collections.abc import Iterator
from dataclasses import dataclass

from rules.engine.forecast import chance_of_nobody_ready
from rules.engine.words import percent

from ..queries.roster import Roster
from .roster import Card, cards_of


@dataclass(frozen=True)
class Forecast:
    player: str
    ready: list[str]
    returning: list[Card]  # the soonest first
    chance: int | None  # of nobody ready after the next adventure; None while a check is owed


def present_forecasts(roster: Roster) -> Iterator[Forecast]:
    cards, rules = cards_of(roster), roster.calendar.campaign.rules
    for player in roster.players:
        stable = [c for c in roster.stables[player.pk] if not cards[c.uid].is_gone]
        if stable or not player.is_referee:
            chance = chance_of_nobody_ready([(c.level, c.standing) for c in stable], rules)
            yield Forecast(
                player.name,
                [c.name for c in stable if not c.rest],
                sorted((cards[c.uid] for c in stable if c.rest), key=lambda card: card.rest),
                None if chance is None else percent(chance),
            )
