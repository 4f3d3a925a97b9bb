"""How the journal shows its kinds of entry."""

from ..models import Entry

_ICONS: dict[str, str] = {
    Entry.Kind.RECAP: "book-open",
    Entry.Kind.PERSON: "contact-round",
    Entry.Kind.PLACE: "map-pin",
    Entry.Kind.THING: "gem",
    Entry.Kind.DOWNTIME: "moon",
}


def entry_icon(entry: Entry) -> str:
    return _ICONS[entry.kind]
