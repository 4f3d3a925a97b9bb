"""The journal, and search across a campaign. Secrets are dropped here."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import Q, QuerySet

from ..access import Viewer
from ..models import Character, Entry, Scene
from .plans import SCENE_FIELDS
from .secret_passages import public_text
from .versions import Facts

MOST_HITS = 50  # of each kind


@dataclass(frozen=True)
class Hit:
    kind: str
    row: Any
    text: str  # all that was searched


def entries(viewer: Viewer) -> QuerySet[Entry]:
    """Return the entries that this viewer may read, the newest first."""
    found = viewer.campaign.entries.filter(deleted=None).select_related("author", "session")
    if not viewer.seats:
        found = found.filter(kind=Entry.Kind.RECAP)
    return (found if viewer.is_referee else found.filter(secret=False)).order_by("-id")


def text_for(viewer: Viewer, entry: Entry) -> str:
    """Return the entry's text. Only a referee's holds the secret passages."""
    return entry.body if viewer.is_referee else public_text(entry.body)


def entry_facts(entry: Entry, viewer: Viewer | None = None) -> Facts:
    """Return what a form edits: all of it, or as much as this viewer may read."""
    facts = {name: getattr(entry, name) for name in ("kind", "title", "secret", "session_id")}
    return facts | {"body": text_for(viewer, entry) if viewer else entry.body}


def _bare(letter: str) -> str:
    return "'" if letter in "‘’" else unicodedata.normalize("NFD", letter)[0].lower()


def _pattern(word: str) -> str:
    """Return a pattern that matches a word whatever its accents or style of apostrophe.

    SQLite's LIKE can ignore neither.
    """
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
        found = _as_read(viewer, rows, words) if kind == "entry" else rows[:MOST_HITS]
        for row in islice(found, MOST_HITS):
            yield Hit(kind, row, " ".join(getattr(row, name) for name in fields[1:] or fields))


def _as_read(viewer: Viewer, found: QuerySet[Entry], words: list[str]) -> Iterator[Entry]:
    """Yield the entries that match in what this viewer may read, each holding only that."""
    for entry in found:
        entry.body = text_for(viewer, entry)
        text = f"{entry.title}\n{entry.body}"
        if all(re.search(_pattern(word), text, re.IGNORECASE) for word in words):
            yield entry
