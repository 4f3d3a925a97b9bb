"""All that a search can find of what people store. Secrets are dropped here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain
from typing import Any

from django.db.models import Case, QuerySet, When

from rules.engine import book
from rules.engine.rulebook import BOOK

from ..access import Viewer
from ..models import Campaign, Character, Person, Room, Scene, Session
from .campaigns import players
from .characters import characters_of
from .emblems import EMBLEM_FIELDS
from .entry_marks import in_words
from .fights import own_monsters
from .journal import entries, text_for
from .matching import Query, score
from .plans import SCENE_FIELDS
from .sites import sites

CHARACTER_TEXTS = ("appearance", "history", "goals", "notes", "epitaph")
ROWS_AT_ONCE = 200
_OF_A_SESSION = (
    *("uid", "campaign", "number", "state", "outcome", "date", "starts"),
    *("title", "notes", "plan_notes"),
)


@dataclass(frozen=True)
class Document:
    """One thing that can be found."""

    subject: Any  # a row, or something from the rules
    title: str
    labels: str = ""  # other words for it, such as its class
    texts: Sequence[str] = ()
    private_text: str = ""  # only ever filled in for someone who may read it

    def score(self, query: Query) -> int:
        return score(query, self.title, self.labels, "\n".join([*self.texts, self.private_text]))


@dataclass(frozen=True)
class StartedPlan:
    """The plan of a session that has started, which has a page apart from the session's story."""

    session: Session


@dataclass(frozen=True)
class Ranking:
    count: int
    best: list[Document]
    top_score: int


def rank(documents: Iterable[Document], query: Query, most: int) -> Ranking:
    """Count the documents that match, and keep only the best. Equals stay in their order."""
    count = 0

    def matches() -> Iterator[tuple[int, Document]]:
        nonlocal count
        for document in documents:
            if points := document.score(query):
                count += 1
                yield points, document

    best = nlargest(most, matches(), key=lambda match: match[0])
    return Ranking(count, [document for _, document in best], best[0][0] if best else 0)


def campaigns_characters(viewer: Viewer) -> Iterator[Document]:
    on_the_roster = Character.objects.filter(player__campaign=viewer.campaign, player__left=None)
    for character in _searchable(on_the_roster):
        yield _character(character, is_theirs=viewer.acts_for(character.player_id))


def own_characters(person: Person | None) -> Iterator[Document]:
    """Yield the person's own characters as documents.

    A spectator's characters, and those in a deleted campaign, can be read but not edited.
    """
    for character in _searchable(characters_of(person)):
        seat = character.player
        is_locked = seat and (seat.is_spectator or seat.campaign.state == Campaign.State.DELETED)
        yield _character(character, is_theirs=not is_locked)


def _searchable(characters: QuerySet[Character]) -> Iterator[Character]:
    wanted = (
        characters.filter(deleted=None).select_related(None).prefetch_related("player__campaign")
    )
    shown = ("uid", "player", "level", "species", "fate", "portrait_tag", "quirks", "own_quirks")
    wanted = wanted.only(*EMBLEM_FIELDS, "packs", *CHARACTER_TEXTS, "private_notes", *shown)
    return wanted.order_by("fate", "name", "id").iterator(ROWS_AT_ONCE)


def _character(character: Character, *, is_theirs: bool) -> Document:
    kinds = map(character.rulebook.name_of, (character.character_class, character.archetype))
    labels = [character.species, character.fate, *kinds]
    if character.player:
        labels.append(character.player.name)
    texts = [getattr(character, name) for name in CHARACTER_TEXTS]
    texts += [f"Quirk: {quirk}" for quirk in character.all_quirks]
    private_text = character.private_notes if is_theirs else ""
    return Document(character, character.name, " ".join(labels), texts, private_text)


def seats(viewer: Viewer) -> Iterator[Document]:
    for player in players(viewer.campaign):
        if not player.left:
            yield Document(player, player.name, "referee" if player.is_referee else "")


def sessions_and_prep(viewer: Viewer) -> Iterator[Document]:
    return chain(_sessions(viewer), _scenes(viewer) if viewer.is_referee else ())


def _sessions(viewer: Viewer) -> Iterator[Document]:
    every = viewer.campaign.sessions.only(*_OF_A_SESSION)
    cancelled_last = Case(When(state=Session.State.CANCELLED, then=1), default=0)
    for session in every.order_by(cancelled_last, "-position").iterator(ROWS_AT_ONCE):
        yield Document(session, session.title or session.label, session.label, [session.notes])
        if session.plan_notes:
            title = f"The plan for {session.label.lower()}"
            yield Document(StartedPlan(session), title, texts=[session.plan_notes])


def _scenes(viewer: Viewer) -> Iterator[Document]:
    scenes = Scene.objects.filter(session__campaign=viewer.campaign).select_related("session")
    for scene in scenes.defer("session__notes").order_by("-id").iterator(ROWS_AT_ONCE):
        texts = [getattr(scene, name) for name in SCENE_FIELDS if name != "title"]
        yield Document(scene, scene.title, texts=texts)


def journal(viewer: Viewer) -> Iterator[Document]:
    for entry in entries(viewer).select_related(None).iterator(ROWS_AT_ONCE):
        yield Document(entry, entry.title, entry.kind, [in_words(text_for(viewer, entry))])


def sites_and_rooms(viewer: Viewer) -> Iterator[Document]:
    known = sites(viewer).defer("hull", "markings")
    for site in known.iterator(ROWS_AT_ONCE):
        facts = [site.guarded, site.went_wrong, site.reason, site.occupants]
        yield Document(site, site.name, "site Colossus", facts if viewer.is_referee else ())
    rooms = Room.objects.filter(site__in=known).order_by("-site", "number")
    for room in (rooms if viewer.is_referee else rooms.filter(seen=True)).iterator(ROWS_AT_ONCE):
        secrets = [room.doing, room.hazard, room.wonder, room.note]
        secrets += [each["name"] for each in (*room.monsters, *room.salvage)]
        private_text = "\n".join(filter(None, secrets)) if viewer.is_referee else ""
        yield Document(room, room.name, texts=[room.text], private_text=private_text)


def monsters(viewer: Viewer | None) -> Iterator[Document]:
    """Yield the book's monsters, after the campaign's own for a referee."""
    if viewer and viewer.is_referee:
        for own in own_monsters(viewer.campaign):
            yield _monster(own, own.monster)
    for monster in (viewer.campaign.rulebook if viewer else BOOK).bestiary:
        yield _monster(monster, monster)


def own_rules(viewer: Viewer | None) -> Iterator[Document]:
    """Yield what a campaign's packs have made or changed, other than monsters."""
    if viewer is None:
        return
    for entry in viewer.campaign.rulebook.entries.values():
        if entry.source and not isinstance(entry, book.Monster):
            texts = [getattr(entry, name, "") for name in ("effect", "summary", "note", "fiction")]
            yield Document(entry, entry.name, texts=texts)


def _monster(subject: object, monster: book.Monster) -> Document:
    labels = f"monster {monster.attack} {'Outer Darkness' if monster.outer_darkness else ''}"
    return Document(subject, monster.name, labels, (monster.notes, monster.ruling, monster.fiction))
