"""What a link in the journal can lead to. A viewer's catalogue holds only what they may know of."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from itertools import chain

from django.db.models import Case, Exists, IntegerField, OuterRef, Q, QuerySet, When
from django.urls import reverse

from ..access import Viewer
from ..models import Campaign, Character, Entry, Link, Session
from ..models.compiled import compiled
from .entry_marks import link_name
from .journal import entries
from .matching import simplified
from .sites import sites

Pointer = tuple[str, int | str]  # one of `Link.TARGETS`, and its value
_ROUTES = {
    "character_id": ("character", "sheet"),
    "target_entry_id": ("entry", "entry"),
    "site_id": ("site", "site"),
    "session_id": ("session", "session"),
    "own_monster_id": ("monster", "monster"),
    "book_monster": ("monster", "bestiary"),
}
_KINDS = [kind for kind, _ in _ROUTES.values()]
_OF_A_SESSION = (False, _KINDS.index("session"))
_SessionRow = tuple[int, str, str, int]  # its key, uid, title and number


@dataclass(frozen=True)
class Target:
    pointer: Pointer
    uid: str  # or a slug, for one of the book's monsters
    name: str
    label: str = ""  # a session's number, which it also goes by
    is_secret: bool = False  # from players

    @property
    def kind(self) -> str:
        return _ROUTES[self.pointer[0]][0]

    @property
    def url(self) -> str:
        route = _ROUTES[self.pointer[0]][1]
        if route == "bestiary":
            return f"{reverse(route)}#{self.uid}"
        return reverse(route, args=[self.uid])

    def name_for(self, typed: str) -> str:
        """Return its current name, as the writer spelled it unless it has changed since."""
        if link_name(typed) in map(link_name, (self.name, self.label)):
            return typed
        is_by_number = re.fullmatch(r"session [0-9]+", link_name(typed))
        return self.label if is_by_number and self.label else self.name


def names_for(kind: str, *names: str) -> list[str]:
    """Return the names of the links that would find something of this kind that is so called."""
    return [link_name(prefix + name) for name in names if name for prefix in ("", f"{kind}:")]


def _precedence(target: Target) -> tuple[bool, int]:
    """Return a sort key for namesakes: those that players know of come first, and then by kind."""
    return target.is_secret, _KINDS.index(target.kind)


class Catalogue:
    """The things that one viewer's links can lead to.

    It reads nothing until it is asked, and then each kind of thing once.

    Sessions can be thousands, so they are read last, and only those that could fit are looked at.
    """

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    @cached_property
    def _all_but_sessions(self) -> dict[Pointer, Target]:
        if not self.viewer.seats:  # The read-only link opens none of these pages.
            return {}
        sources = (_characters, _entries, _sites, _monsters)
        every = chain.from_iterable(source(self.viewer) for source in sources)
        return {target.pointer: target for target in every}

    @cached_property
    def _by_name(self) -> dict[str, list[Target]]:
        found = defaultdict(list)
        for target in sorted(self._all_but_sessions.values(), key=_precedence):
            for name in dict.fromkeys(names_for(target.kind, target.name)):
                found[name].append(target)
        return dict(found)

    @cached_property
    def _sessions(self) -> dict[int | str, _SessionRow]:
        rows = _session_rows(self.viewer.campaign) if self.viewer.seats else []
        return {row[0]: row for row in rows}

    def _namesakes(self, name: str) -> list[Target]:
        word = max(re.findall(r"\w+", name.removeprefix("session:")), key=len, default="")
        number = name.rpartition(" ")[2]
        likely = (
            _session(row)
            for row in self._sessions.values()
            if word in row[2].casefold() or number == str(row[3])
        )
        sessions = (s for s in likely if name in names_for(s.kind, s.name, s.label))
        return sorted([*self._by_name.get(name, ()), *sessions], key=_precedence)

    def named(self, name: str) -> Target | None:
        """Return what a name finds. `character:rook #2` is the second character called Rook."""
        first = next(iter(self._by_name.get(name, ())), None)
        if first and _precedence(first) < _OF_A_SESSION:
            return first
        if found := self._namesakes(name):
            return found[0]
        if numbered := re.fullmatch(r"(.+) #([1-9][0-9]{0,3})", name):
            return next(iter(self._namesakes(numbered[1])[int(numbered[2]) - 1 :]), None)
        return None

    def target_of(self, link: Link) -> Target | None:
        """Return what the link is tied to or, failing that, whatever has its name now."""
        return (link.pointer and self._at(link.pointer)) or self.named(link.name)

    def _at(self, pointer: Pointer) -> Target | None:
        if pointer[0] != "session_id":
            return self._all_but_sessions.get(pointer)
        row = self._sessions.get(pointer[1])
        return _session(row) if row else None

    def matching(self, typed: str, most: int) -> list[Target]:
        """Return the targets whose names hold what has been typed, those that begin so first."""
        wanted, found = simplified(" ".join(typed.split())), []
        every = [*self._all_but_sessions.values(), *map(_session, self._sessions.values())]
        for target in sorted(every, key=lambda target: _KINDS.index(target.kind)):
            names = [simplified(name) for name in (target.name, target.label)]
            if any(wanted in name for name in names) and link_name(target.name):
                begins = any(name.startswith(wanted) for name in names)
                begins_a_word = any(f" {wanted}" in name for name in names)
                found.append(((not begins, not (begins or begins_a_word)), target))
        return [target for _, target in nsmallest(most, found, key=lambda pair: pair[0])]

    def spelling(self, target: Target, taken: Mapping[str, Link], name: str = "") -> str:
        """Return the shortest thing to type for this target, in an entry that has these links.

        `name` picks one of its names, if it has two.
        """
        name = " ".join(re.sub(r"[\[\]|\\]", " ", name or target.name).split())
        qualified = f"{target.kind}:{name}"
        numbered = f"{qualified} #{self._namesakes(link_name(qualified)).index(target) + 1}"
        for typed in (name, qualified):
            link = taken.get(link_name(typed))
            if (self.target_of(link) if link else self.named(link_name(typed))) == target:
                return typed
        return numbered


def _characters(viewer: Viewer) -> Iterator[Target]:
    found = Character.objects.filter(player__campaign=viewer.campaign, deleted=None)
    for pk, uid, name in found.order_by("fate", "id").values_list("pk", "uid", "name"):
        yield Target(("character_id", pk), uid, name)


def _entries(viewer: Viewer) -> Iterator[Target]:
    """Yield the entries that a link can lead to.

    A downtime event is left out, since its title is only its character's name.
    """
    found = entries(viewer).exclude(kind=Entry.Kind.DOWNTIME)
    for pk, uid, title, secret in found.values_list("pk", "uid", "title", "secret"):
        yield Target(("target_entry_id", pk), uid, title, is_secret=secret)


def _sites(viewer: Viewer) -> Iterator[Target]:
    to_an_onlooker = sites(Viewer(viewer.campaign)).filter(pk=OuterRef("pk"))
    found = sites(viewer).annotate(is_known=Exists(to_an_onlooker))
    for pk, uid, name, is_known in found.values_list("pk", "uid", "name", "is_known"):
        yield Target(("site_id", pk), uid, name, is_secret=not is_known)


@compiled
def _session_rows(campaign: Campaign) -> QuerySet[Session, _SessionRow]:
    """Return the sessions that have a title or a number to go by. A plan's number is given as 0."""
    has_number = Q(state__in=Session.NUMBERED)
    found = Session.objects.filter(has_number | ~Q(title=""), campaign=campaign)
    standing = found.exclude(state=Session.State.CANCELLED).order_by("-position")
    return standing.values_list(
        "pk",
        "uid",
        "title",
        Case(When(has_number, then="number"), default=0, output_field=IntegerField()),
    )


def _session(row: _SessionRow) -> Target:
    pk, uid, title, number = row
    label = f"Session {number}" if number else ""
    return Target(("session_id", pk), uid, title or label, label)


def _monsters(viewer: Viewer) -> Iterator[Target]:
    if viewer.is_referee:
        own = viewer.campaign.monsters.filter(deleted=None).order_by("id")
        for pk, uid, name in own.values_list("pk", "uid", "name"):
            yield Target(("own_monster_id", pk), uid, name, is_secret=True)
    for monster in viewer.campaign.rulebook.bestiary:
        yield Target(("book_monster", monster.slug), monster.slug, monster.name)
