"""What of a site goes into a player's copy of a campaign: only what their own map shows."""

from collections import Counter
from collections.abc import Iterable, Iterator

from django.db.models import Model, Q

from ..models import Door, Expedition, Room, Site
from .sites import KNOWN_OF_A_ROOM, KNOWN_OF_A_SITE
from .versions import Facts

_SEEN = Room.objects.filter(seen=True, site__deleted=None)
SHOWN_TO_PLAYERS = {
    "sites": Q(pk__in=_SEEN.values("site")),
    "site_pictures": Q(pk=None),
    "rooms": Q(seen=True, site__deleted=None),
    "doors": Q(start__seen=True, end__seen=True, site__deleted=None)
    & (~Q(kind=Door.Kind.HIDDEN) | Q(opened=True)),
    "expeditions": Q(room__seen=True, room__site__deleted=None),
}
# Any other column is blanked, so a new one is a secret until it is listed here.
_KNOWN: dict[str, tuple[type[Model], tuple[str, ...]]] = {
    "sites": (Site, (*KNOWN_OF_A_SITE, "created")),
    "rooms": (Room, (*KNOWN_OF_A_ROOM, "site", "seen")),
    "doors": (Door, ("site", "number", "start", "end", "kind", "opened")),
    "expeditions": (Expedition, ("table", "room")),
}


def without_secrets(section: str, rows: Iterable[Facts]) -> Iterator[Facts]:
    """Yield the rows of any section, with what players don't know of a site blanked."""
    if section not in _KNOWN:
        yield from rows
        return
    model, known = _KNOWN[section]
    secret = (field for field in model._meta.fields if field.name not in ("id", *known))
    blanks, doors = {field.name: field.get_default() for field in secret}, Counter[int]()
    for row in rows:
        row |= {name: blank for name, blank in blanks.items() if name in row}
        if section == "doors":  # A gap in their numbers would tell of a hidden one.
            doors[row["site"]] += 1
            row["number"] = doors[row["site"]]
        yield row


def is_visible(table: str, row: int, before: Facts, after: Facts) -> bool:
    """Return whether undoing this edit of a site, a room or a door shows on players' maps."""
    facts = before | after
    columns = {name.removesuffix("_id") for name in facts}
    if columns.isdisjoint((*_KNOWN[f"{table}s"][1], "deleted")):
        return False
    seen = Room.objects.filter(seen=True)
    if table == "site":
        return seen.filter(site=row).exists()
    if table == "room":
        return bool(before.get("seen") or after.get("seen")) or seen.filter(pk=row).exists()
    ends = [each.get(end) for each in (before, after) for end in ("start_id", "end_id")]
    ends += Door.objects.filter(pk=row).values_list("start", "end").first() or ()
    return seen.filter(pk__in=ends).exists()
