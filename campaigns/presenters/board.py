"""What the roster and the sheets show everyone alike. After a change, every open page asks for it
at once, so each process works it out once for each revision of a campaign."""

import datetime
from dataclasses import dataclass
from functools import lru_cache

from rules.engine.fold import Standing

from ..models import Campaign, Session
from ..queries.fights import under_way
from ..queries.plans import planned
from ..queries.roster import Calendar, Roster, calendar, roster
from .roster import Card, cards_of

# All that a card needs, which loads in half the time of a whole character.
CARD_FIELDS = (
    *("uid", "player", "deleted", "name", "level", "archetype", "species", "off_book"),
    *("character_class", "intended_class", "portrait_tag", "own_quirks", "emblem", "colour"),
    *Standing._fields,
)


@dataclass(frozen=True)
class Board:
    roster: Roster
    cards: dict[str, Card]
    plans: list[Session]
    under_way: list[tuple[str, str, str]]


def board(campaign: Campaign) -> Board:
    # A restored backup can bring an old revision round again, but not with its old time.
    return _board(campaign, campaign.revision, campaign.changed)


@lru_cache(maxsize=8)
def _board(campaign: Campaign, revision: int, changed: datetime.datetime) -> Board:
    found = roster(campaign, only=CARD_FIELDS)
    plans = list(planned(campaign).only("uid", "starts"))
    return Board(found, cards_of(found), plans, under_way(campaign))


def goings_on(campaign: Campaign) -> tuple[Calendar, list[tuple[str, str, str]]]:
    """The little of it that a sheet shows."""
    return _goings_on(campaign, campaign.revision, campaign.changed)


@lru_cache(maxsize=32)
def _goings_on(
    campaign: Campaign, revision: int, changed: datetime.datetime
) -> tuple[Calendar, list[tuple[str, str, str]]]:
    return calendar(campaign), under_way(campaign)
