"""The journal. Secrets are dropped here."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from ..access import Viewer
from ..models import Character, Entry, Scene
from .matching import fold
from .plans import SCENE_FIELDS
from .versions import Facts

MOST_HITS = 50  # of each kind


@dataclass(frozen=True)
class Hit:
    kind: str
    row: Any
    text: str  # all that was searched


def entries(viewer: Viewer) -> QuerySet[Entry]:
    """The newest first."""
    found = viewer.campaign.entries.filter(deleted=None).select_related("author", "session")
    if not viewer.seats:
        found = found.filter(kind=Entry.Kind.RECAP)
    return (found if viewer.is_referee else found.filter(secret=False)).order_by("-id")


def entry_facts(entry: Entry) -> Facts:
    return {
        name: getattr(entry, name) for name in ("kind", "title", "body", "secret", "session_id")
    }


def search(viewer: Viewer, words: list[str]) -> Iterator[Hit]:
    """Yield the rows that have all of the words, unranked. The pages use `queries.search`."""
    folded = [fold(word) for word in words]
    campaign = viewer.campaign
    characters = Character.objects.filter(player__campaign=campaign, deleted=None)
    sources: dict[str, tuple[QuerySet[Any], tuple[str, ...]]] = {
        "entry": (entries(viewer), ("title", "body")),
        "session": (campaign.sessions.order_by("-position"), ("title", "notes")),
        "plan": (campaign.sessions.order_by("-position"), ("plan_notes",)),
        "character": (
            characters.order_by("name"),
            ("name", "species", "appearance", "history", "goals", "notes", "epitaph"),
        ),
    }
    if viewer.is_referee:
        sources["scene"] = (
            Scene.objects.filter(session__campaign=campaign).select_related("session"),
            SCENE_FIELDS,
        )
    for kind, (rows, fields) in sources.items():
        texts = ((row, [getattr(row, name) for name in fields]) for row in rows.iterator())
        found = (pair for pair in texts if _has_all(folded, "\n".join(pair[1])))
        for row, values in islice(found, MOST_HITS):
            yield Hit(kind, row, " ".join(values[1:] or values))


def _has_all(words: list[str], text: str) -> bool:
    folded = fold(text)
    return all(word in folded for word in words)
