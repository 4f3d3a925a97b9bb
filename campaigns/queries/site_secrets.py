"""What of a site goes into a player's copy of a campaign: only what their own map shows."""

from collections import Counter
from typing import Any

from django.db.models import Q

from ..models import Door, Room
from ..models.kinds import Kind

_SEEN = Room.objects.filter(seen=True, site__deleted=None)
SHOWN_TO_PLAYERS = {
    "sites": Q(pk__in=_SEEN.values("site")),
    "site_pictures": Q(pk=None),
    "rooms": Q(seen=True, site__deleted=None),
    "doors": Q(start__seen=True, end__seen=True, site__deleted=None)
    & (~Q(kind=Door.Kind.HIDDEN) | Q(opened=True)),
    "expeditions": Q(room__seen=True, room__site__deleted=None),
}
_BLANKS: dict[str, dict[str, Any]] = {
    "sites": {
        **dict.fromkeys(("guarded", "went_wrong", "reason", "occupants"), ""),
        **{"danger": "fair", "factions": [], "wanderers": [], "entrance": 0, "heart": 0},
    },
    "rooms": {
        **dict.fromkeys(("doing", "hazard", "wonder", "hiding_place", "note"), ""),
        **{"monsters": [], "odds": None, "salvage": [], "credits": 0},
        **{"cleared": False, "taken": False, "fight": None},
    },
    "doors": {"text": "", "key": "", "key_room": None, "key_place": "", "key_taken": False},
    "expeditions": {"checked_at": 0, "wanderers": ""},
}


def drop_from(records: dict[str, list[dict[str, Any]]]) -> None:
    for section, blanks in _BLANKS.items():
        for row in records.get(section, ()):
            row |= blanks
    # A gap in the doors' numbers would tell of a hidden one.
    counts = Counter[int]()
    for door in records.get("doors", ()):
        counts[door["site"]] += 1
        door["number"] = counts[door["site"]]


def drop_from_change(change: dict[str, Any]) -> None:
    """Once a move has been undone, the name of its room may be a secret again."""
    if change["kind"] == Kind.SITE_EXPLORE and change["undone"]:
        change["after"] = {}
