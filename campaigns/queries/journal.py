"""The journal, and search across a campaign. Secrets are dropped here."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from ..access import Viewer
from ..models import Character, Entry, Scene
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


def _bare(letter: str) -> str:
    return "'" if letter in "‘’" else unicodedata.normalize("NFD", letter)[0].lower()


def _pattern(word: str) -> str:
    """Whatever the accents or the style of apostrophe. SQLite's LIKE can ignore neither."""
    known = ["'", "‘", "’", *map(chr, range(ord("A"), ord("ž") + 1))]
    alike = (
        [letter, *(other for other in known if _bare(other) == _bare(letter))] for letter in word
    )
    return "".join(f"[{re.escape(''.join(letters))}]" for letters in alike)


def search(viewer: Viewer, words: list[str]) -> Iterator[Hit]:
    """Yield matching rows, unranked, for scripts. The pages use `queries.search`."""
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
        for word in words:
            anywhere = Q.create([(f"{name}__iregex", _pattern(word)) for name in fields], Q.OR)
            rows = rows.filter(anywhere)
        for row in rows[:MOST_HITS]:
            yield Hit(kind, row, " ".join(getattr(row, name) for name in fields[1:] or fields))
