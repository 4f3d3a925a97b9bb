"""What the roster shows everyone alike. After a change, every open page asks for it
at once, so each process works it out once for each revision of a campaign."""

import datetime
from dataclasses import dataclass
from functools import lru_cache

from rules.engine.fold import Standing

from ..models import Campaign, Session
from ..queries.fights import under_way
from ..queries.plans import plans_without_notes
from ..queries.roster import Roster, roster
from ..queries.timeline import window
from .forecast import present_forecasts
from .history import History, present_history
from .last_time import LastTime, present_last_time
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
    history: History
    forecasts: dict[str, int | None]
    last_time: LastTime | None


def board(campaign: Campaign) -> Board:
    # A restored backup can bring an old revision round again, but not with its old time.
    return _board(campaign, campaign.revision, campaign.changed)


@lru_cache(maxsize=8)
def _board(campaign: Campaign, revision: int, changed: datetime.datetime) -> Board:
    found = roster(campaign, only=CARD_FIELDS)
    cards, latest = cards_of(found), window(campaign, None, found)
    return Board(
        roster=found,
        cards=cards,
        plans=plans_without_notes(campaign),
        under_way=under_way(campaign),
        history=present_history(latest),
        forecasts=present_forecasts(found, cards),
        last_time=present_last_time(latest),
    )


def history_until(campaign: Campaign, number: int) -> History:
    """Return the page of history that ends at this session, or at the log's first."""
    number = max(number, campaign.earlier_sessions + 1)
    return present_history(window(campaign, number, board(campaign).roster), number)
