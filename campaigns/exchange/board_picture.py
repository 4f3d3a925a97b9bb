"""The roster as a picture, for chat apps to show beside its link."""

import datetime
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rules.engine import fold

from ..access import Viewer
from ..models import Campaign
from ..presenters.board import board
from ..presenters.emblem import for_picture
from ..presenters.history import LAPTOP, Strip
from ..presenters.roster import MOST_NAMED, Card, Stable, present_roster
from .paper.typesetting import typeset, undrawable

SIZE = (1200, 630)  # pixels, which is what chat apps expect
MOST_ROWS = 6
LAYOUT = Path(__file__).with_suffix(".typ")


def draw(campaign: Campaign) -> bytes:
    """Return a PNG. Anyone with the link can ask for it, so each revision is drawn only once."""
    return _draw(campaign, campaign.revision, campaign.changed)


@lru_cache(maxsize=8)
def _draw(campaign: Campaign, revision: int, changed: datetime.datetime) -> bytes:
    return typeset(LAYOUT, contents(campaign), "png")


def contents(campaign: Campaign) -> dict[str, Any]:
    """Return what the picture shows. If not everyone fits, those who sit out come first."""
    shared = board(campaign)
    roster = present_roster(shared.roster, Viewer(campaign), shared.cards)
    awake = [stable for stable in roster.stables if not stable.is_dormant]
    cards = [card for stable in awake for card in stable.active]
    cards.sort(key=lambda card: not card.rest)
    # Asking about a name takes time, so only those that are drawn are asked about.
    in_headline = [card for card in cards if card.rest and not card.playing][:MOST_NAMED]
    drawn = {card.uid for card in (*cards[:MOST_ROWS], *in_headline)}
    roster = replace(roster, stables=[_with_drawable_names(stable, drawn) for stable in awake])
    names = {card.uid: card.name for stable in roster.stables for card in stable.active}
    return {
        "size": SIZE,
        "name": _drawable(campaign.name) or "A Star Lite campaign",
        "headline": roster.headline,
        "numbers": shared.history.numbers,
        "ahead": LAPTOP.ahead,
        "rows": [
            _row(card, names[card.uid], shared.history.strips[card.uid])
            for card in cards[:MOST_ROWS]
        ],
        "more": len(cards[MOST_ROWS:]),
    }


def _with_drawable_names(stable: Stable, drawn: set[str]) -> Stable:
    def renamed(card: Card) -> Card:
        if name := _drawable(card.name):
            return replace(card, name=name)
        return replace(card, name=f"{_drawable(stable.name) or 'Someone'}'s character")

    active = [renamed(card) if card.uid in drawn else card for card in stable.active]
    return replace(stable, active=active)


def _row(card: Card, name: str, strip: Strip) -> dict[str, Any]:
    words = {fold.RESTING: f"Sits out {card.rest} more", fold.OWED: "Check owed"}
    return {
        "name": name,
        "emblem": for_picture(card.emblem),
        "status": card.status,
        "state": words.get(card.status, card.status.capitalize()),
        "marks": [cell.mark for cell in strip.cells],
    }


@lru_cache(maxsize=1024)
def _drawable(text: str) -> str:
    """Return the text without what no font has, or "" unless most of its letters are left."""
    missing = undrawable({text, *text})
    if text not in missing:
        return text
    left = " ".join("".join(letter for letter in text if letter not in missing).split())
    return left if 2 * sum(map(str.isalnum, left)) > sum(map(str.isalnum, text)) else ""
