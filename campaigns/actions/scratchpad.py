"""Saving a referee's private notes. They are no part of the history, so nothing is recorded."""

from collections.abc import Collection
from dataclasses import dataclass

from rules.engine.refusal import Refusal

from ..models import Campaign, Person, Player, Scratchpad
from ..models.base import MAX_NOTES
from ..models.counters import Counter
from ..queries.scratchpad import checksum, scratchpad_seat, scratchpad_text
from .writing import in_campaign


@dataclass(frozen=True)
class Saved:
    text: str
    added: str  # the end of `text`, where that came from another device
    revision: int  # the campaign's, at which `text` was what it held


def save_scratchpad(
    person: Person, campaign: Campaign, typed: str, seen: Collection[str] = ()
) -> Saved:
    """Return what is now stored. `seen` has the checksums of the versions that `typed` grew from.

    If the stored version is none of those, another device wrote it, and its lines are kept too.
    """
    with in_campaign(person, campaign, referee=True) as (writer, viewer):
        stored, revision = scratchpad_text(viewer), viewer.campaign.revision
        added = "" if checksum(stored) in seen else _lines_lacking(typed, stored)
        text = typed + added
        if len(text) > MAX_NOTES:
            which = "With the lines from your other device, they" if added else "They"
            raise Refusal(
                f"Your notes can hold {MAX_NOTES:,} characters. {which} have {len(text):,}.", "text"
            )
        if text == stored:
            return Saved(text, added, revision)
        Scratchpad.objects.update_or_create(player=scratchpad_seat(viewer), defaults={"text": text})
        writer.announce([Counter.SCRATCHPAD], secret=True)
        return Saved(text, added, revision + 1)


def _lines_lacking(typed: str, stored: str) -> str:
    """Return the stored lines that `typed` lacks, as a text to put at its end."""
    known = set(typed.split("\n"))
    lacking = "\n".join(line for line in stored.split("\n") if line.strip() and line not in known)
    return f"\n{lacking}" if lacking and typed and not typed.endswith("\n") else lacking


def discard_scratchpad(player: Player) -> None:
    """Delete a seat's notes when its referee loses it, so that its next holder can't read them."""
    Scratchpad.objects.filter(player=player).delete()
