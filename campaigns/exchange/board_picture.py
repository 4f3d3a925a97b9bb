"""The roster as a picture, for chat apps to show beside its link."""

import datetime
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from rules.engine import fold

from ..access import Viewer
from ..models import Campaign
from ..presenters.board import board
from ..presenters.emblem import for_paper
from ..presenters.history import LAPTOP, Strip
from ..presenters.roster import Card, present_roster

SIZE = (1200, 630)  # pixels, which is what chat apps expect
MOST_ROWS = 6
LAYOUT = Path(__file__).with_suffix(".typ")
FONTS = LAYOUT.parent / "paper" / "fonts"


def draw(campaign: Campaign) -> bytes:
    """Return a PNG. Anyone with the link can ask for it, so each revision is drawn only once."""
    return _draw(campaign, campaign.revision, campaign.changed)


@lru_cache(maxsize=8)
def _draw(campaign: Campaign, revision: int, changed: datetime.datetime) -> bytes:
    import typst  # slow to import, and rarely needed

    picture = typst.compile(
        LAYOUT,
        font_paths=[FONTS],
        sys_inputs={"data": json.dumps(contents(campaign))},
        format="png",
        ppi=72,
    )
    assert isinstance(picture, bytes)
    return picture


def contents(campaign: Campaign) -> dict[str, Any]:
    """Return what the picture shows. If not everyone fits, those who sit out come first."""
    shared = board(campaign)
    roster = present_roster(shared.roster, Viewer(campaign), shared.cards)
    cards = [card for stable in roster.stables if not stable.is_dormant for card in stable.active]
    cards.sort(key=lambda card: not card.rest)
    return {
        "size": SIZE,
        "name": campaign.name,
        "headline": roster.headline,
        "numbers": shared.history.numbers,
        "ahead": LAPTOP.ahead,
        "rows": [_row(card, shared.history.strips[card.uid]) for card in cards[:MOST_ROWS]],
        "more": len(cards[MOST_ROWS:]),
    }


def _row(card: Card, strip: Strip) -> dict[str, Any]:
    words = {fold.RESTING: f"Sits out {card.rest} more", fold.OWED: "Check owed"}
    return {
        "name": card.name,
        "emblem": for_paper(card.emblem),
        "status": card.status,
        "state": words.get(card.status, card.status.capitalize()),
        "marks": [cell.mark for cell in strip.cells],
    }
