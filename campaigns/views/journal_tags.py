"""Template tags for the journal's entries, wherever they are shown."""

from typing import Any

from django.template import Context

from ..models import Entry
from ..presenters.entry_text import EntryText
from ..queries import links
from ..queries.link_targets import Catalogue

MOST_BACKLINKS = 50


def entry_text(context: Context, entry: Entry, place: str, is_on_show: bool = False) -> EntryText:
    """Return an entry's text as the page's viewer reads it. Its entries share one catalogue."""
    shared: Any = context.render_context.dicts[0]
    catalogue = shared.setdefault("link catalogue", Catalogue(context["viewer"]))
    return EntryText(entry, catalogue, place=place, is_on_show=is_on_show)


def backlinks(context: Context, target: links.Linkable) -> list[Entry]:
    viewer = context.get("viewer")
    if not (viewer and viewer.seats and target and links.has_links(viewer.campaign)):
        return []
    return list(links.backlinks(viewer, target)[:MOST_BACKLINKS])
