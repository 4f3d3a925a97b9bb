"""Tying the links in an entry to what they name, so that they outlast a change of name.

These rows follow from an entry's text, so they go round `edits.py`, and an undo ties them again.
"""

from collections.abc import Collection, Iterable

from ..access import Viewer
from ..models import Edit, Entry, Link
from ..queries.entry_marks import link_names
from ..queries.link_targets import Catalogue, names_for
from ..queries.link_wording import LinkKey
from ..queries.links import LINKABLE, UNTIED
from ..queries.secret_passages import public_text, secret_text

_BY_TABLE = {model._meta.model_name: about for model, about in LINKABLE.items()}


def tie_links(
    viewer: Viewer, entry: Entry, *, is_undo: bool = False, untie: Collection[LinkKey] = ()
) -> None:
    """Make the entry's links match its text. Those that it already had stay tied as they were.

    The links in `untie` weren't in the writer's editor, so any of those names is newly typed.
    """
    wanted = {(name, False) for name in link_names(public_text(entry.body))}
    wanted |= {(name, True) for name in link_names(secret_text(entry.body))}
    stored = {(link.name, link.secret): link for link in entry.links.all()}
    standing = {
        key: link.pointer
        for key, link in stored.items()
        if (is_undo or not link.removed) and key not in untie
    }
    catalogue, links = Catalogue(viewer), []
    for name, secret in sorted(wanted):
        link = Link(entry=entry, name=name, secret=secret)
        link.point_at(standing.get((name, secret)))
        # Only a referee sees every link, and moves links into and out of secret passages.
        if viewer.is_referee:
            link.point_at(link.pointer or standing.get((name, not secret)))
        if viewer.is_referee or not (link.pointer or secret):
            target = catalogue.target_of(link)
            link.point_at(target.pointer if target else link.pointer)
        links.append(link)
    for key, link in stored.items():
        if key not in wanted and link.pointer:  # An undo may bring it back.
            link.pk, link.removed = None, True
            links.append(link)
    entry.links.all().delete()
    Link.objects.bulk_create(links)


def follow_renames(campaign_id: int | None, edits: Iterable[Edit]) -> None:
    """Tie the links that were written before their target existed, now that its name changes."""
    for edit in edits:
        if edit.table in _BY_TABLE and edit.before and edit.after:
            kind, column, name_column = _BY_TABLE[edit.table]
            if (old_name := edit.before.get(name_column)) and not _is_downtime(edit):
                loose = Link.objects.filter(UNTIED, entry__campaign=campaign_id)
                loose.filter(name__in=names_for(kind, old_name)).update(**{column: edit.row})


def _is_downtime(edit: Edit) -> bool:
    downtime = Entry.objects.filter(pk=edit.row, kind=Entry.Kind.DOWNTIME)
    return edit.table == "entry" and downtime.exists()
