"""The links in an entry, and the entries that link to something."""

from django.db.models import Q, QuerySet

from ..access import Viewer
from ..models import Campaign, Character, Entry, Link, OwnMonster, Session, Site
from ..models.compiled import compiled
from .journal import entries
from .link_targets import names_for

Linkable = Character | Entry | OwnMonster | Session | Site
# For each thing that can be linked to: its kind, its column in `Link`, and its own for its name.
LINKABLE: dict[type[Linkable], tuple[str, str, str]] = {
    Character: ("character", "character_id", "name"),
    Entry: ("entry", "target_entry_id", "title"),
    OwnMonster: ("monster", "own_monster_id", "name"),
    Session: ("session", "session_id", "title"),
    Site: ("site", "site_id", "name"),
}
UNTIED = Q(*((name, "" if name == "book_monster" else None) for name in Link.TARGETS))


def links_shown_to(viewer: Viewer) -> QuerySet[Link]:
    standing = Link.objects.filter(removed=False)
    return standing if viewer.is_referee else standing.filter(secret=False)


def backlinks(viewer: Viewer, target: Linkable) -> QuerySet[Entry]:
    """Return the entries in which this viewer can read a link to the target, the newest first."""
    kind, column, name_column = LINKABLE[type(target)]
    names = [getattr(target, name_column)]
    if isinstance(target, Session) and target.has_number:
        names.append(target.label)
    leads_here = Q((column, target.pk))
    if not (isinstance(target, Entry) and target.kind == Entry.Kind.DOWNTIME):
        leads_here |= UNTIED & Q(name__in=names_for(kind, *names))
    links = links_shown_to(viewer).filter(leads_here, entry__campaign=viewer.campaign)
    found = entries(viewer).filter(pk__in=links.values("entry")).select_related(None).defer("body")
    return found.exclude(pk=target.pk) if isinstance(target, Entry) else found


def has_links(campaign: Campaign) -> bool:
    """Return whether its journal links to anything, which is far quicker to ask than to what."""
    return bool(_any_link(campaign))


@compiled
def _any_link(campaign: Campaign) -> QuerySet[Link, int]:
    return Link.objects.filter(entry__campaign=campaign).values_list("id", flat=True)[:1]
