"""The words between a link's brackets: bringing them up to date, and what they give away."""

import re
from functools import cached_property

from ..access import Viewer
from ..models import Entry, Link
from .entry_marks import LINK, link_name, typed_words
from .journal import text_for
from .link_targets import Catalogue
from .links import links_shown_to
from .secret_passages import public_text, stretches

LinkKey = tuple[str, bool]  # a link's name, and whether it is in a secret passage


class Wording:
    """An entry's links as one viewer's editor has them. A new entry is None."""

    def __init__(self, viewer: Viewer, entry: Entry | None) -> None:
        self.viewer, self.entry, self.catalogue = viewer, entry, Catalogue(viewer)

    @cached_property
    def _links(self) -> dict[LinkKey, Link]:
        links = links_shown_to(self.viewer).filter(entry=self.entry) if self.entry else ()
        return {(link.name, link.secret): link for link in links}

    @cached_property
    def outdated(self) -> set[LinkKey]:
        """Return the links that the editor respells, since their targets have new names."""
        return {key for key, link in self._links.items() if self._new_name(link)}

    @cached_property
    def taken(self) -> dict[str, Link]:
        """Return the other links by name. Typing one of these names leads where that link does."""
        return {link.name: link for key, link in self._links.items() if key not in self.outdated}

    def _new_name(self, link: Link) -> str:
        """Return the name of a link's target if it has been renamed, or else "".

        A secret's new name is kept out of the public text, even in a referee's editor.
        """
        target, typed = self.catalogue.target_of(link), typed_words(link.name, None)
        if target is None or (target.is_secret and not link.secret):
            return ""
        name = target.name_for(typed)
        return name if link_name(name) not in ("", link_name(typed), link.name) else ""

    def text(self) -> str:
        """Return as much of the entry as the viewer may read, with its targets' current names."""
        text = text_for(self.viewer, self.entry) if self.entry else ""
        if not self.outdated:
            return text
        parts = (self._respelled("\n".join(each.lines), each.is_secret) for each in stretches(text))
        return "\n".join(parts)

    def _respelled(self, text: str, is_secret: bool) -> str:
        def respell(mark: re.Match[str]) -> str:
            key = link_name(mark[1]), is_secret
            target = self.catalogue.target_of(self._links[key]) if key in self.outdated else None
            if target is None:
                return mark[0]
            name = self.catalogue.spelling(target, self.taken, self._new_name(self._links[key]))
            return f"[[{name}{text[mark.end(1) : mark.end()]}"

        return LINK.sub(respell, text)

    def naming_secrets(self) -> list[str]:
        """Return the words that players read for each link that leads to a secret."""
        found = []
        for mark in LINK.finditer(public_text(self.entry.body) if self.entry else ""):
            link = self._links.get((link_name(mark[1]), False))
            target = link and self.catalogue.target_of(link)
            if target and target.is_secret:
                found.append(typed_words(mark[1], mark[2]))
        return list(dict.fromkeys(found))
