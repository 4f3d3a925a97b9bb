"""What a search found, in groups, with the best group and the best of each group first."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import singledispatch
from itertools import chain
from urllib.parse import urlencode

from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from rules.engine import book
from rules.engine.words import listed
from rules.passages import Passage

from ..access import Viewer
from ..models import Character, Entry, OwnMonster, Person, Player, Room, Scene, Session, Site
from ..queries import search as sources
from ..queries.matching import Query
from ..queries.search import Document, Ranking, StartedPlan
from .emblem import Emblem, emblem_of, monster_emblem
from .excerpts import Piece, count_found, excerpt, marked
from .fights import tell_stats
from .journal import entry_icon
from .names import first_few
from .sheet import class_and_level
from .signposts import rule_passages, tools

REFEREES_ONLY, PRIVATE = "referees only", "private"
MOST_NAMED = 4  # of a player's characters


@dataclass(frozen=True)
class Listing:
    """The way that a thing is shown among the results, whatever the words that found it."""

    url: str
    detail: str
    icon: str = ""  # one of Lucide's
    glyph: str = ""  # or a file in static/icons
    emblem: Emblem | None = None  # or a disc
    character: Character | None = None  # for its portrait
    secrecy: str = ""


@dataclass(frozen=True)
class Result:
    listing: Listing
    title: list[Piece]
    detail: list[Piece]
    excerpt: list[Piece]


@dataclass(frozen=True)
class ResultsOfAKind:
    slug: str
    ranking: Ranking

    @property
    def name(self) -> str:
        return self.slug.capitalize()


def find(
    query: Query, person: Person | None, viewer: Viewer | None, most: int
) -> list[ResultsOfAKind]:
    """Return the groups that have a match, in their usual order, each with its best `most`."""
    documents: dict[str, Iterable[Document]] = {"characters": sources.own_characters(person)}
    if viewer:
        documents = {
            "characters": sources.campaigns_characters(viewer),
            "players": sources.seats(viewer),
            "sessions": sources.sessions_and_prep(viewer),
            "journal": sources.journal(viewer),
            "sites": sources.sites_and_rooms(viewer),
        }
    by_the_book = (Document(p, p.title, texts=[p.text]) for p in rule_passages(viewer))
    documents["rules"] = chain(sources.own_rules(viewer), by_the_book)
    documents["monsters"] = sources.monsters(viewer)
    documents["tools"] = (Document(p, p.title, texts=[p.text]) for p in tools(viewer))
    groups = (
        ResultsOfAKind(slug, sources.rank(each, query, most)) for slug, each in documents.items()
    )
    return [group for group in groups if group.ranking.count]


def present_result(document: Document, query: Query, viewer: Viewer | None) -> Result:
    listing, words = _listing(document.subject, viewer), query.words
    texts = [text for text in document.texts if text.strip()]
    text = max(texts, key=lambda text: count_found(words, text), default="")
    # Private notes are quoted only for a word that isn't to be seen in the rest.
    in_public = "\n".join([document.title, document.labels, *texts])
    in_all = f"{in_public}\n{document.private_text}"
    if document.private_text and count_found(words, in_public) < count_found(words, in_all):
        listing, text = replace(listing, secrecy=PRIVATE), document.private_text
    return Result(
        listing,
        marked(document.title, words),
        marked(listing.detail, words),
        excerpt(text, words),
    )


def _line(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


@singledispatch
def _listing(subject: object, viewer: Viewer | None) -> Listing:
    raise NotImplementedError(type(subject))


@_listing.register
def _character(character: Character, viewer: Viewer | None) -> Listing:
    rulebook, seat = character.rulebook, character.player
    detail = _line(
        class_and_level(character.character_class, character.level, rulebook),
        character.species,
        rulebook.name_of(character.archetype),
        seat and (f"played by {seat.name}" if viewer else seat.campaign.name),
        character.fate,
    )
    return Listing(
        character.get_absolute_url(),
        detail,
        emblem=emblem_of(character),
        character=character,
    )


@_listing.register
def _player(player: Player, viewer: Viewer | None) -> Listing:
    """Return a player's listing.

    Those who may not open a seat's own page are sent to its rows on the roster.
    """
    in_play = player.characters.filter(deleted=None, fate="").order_by("name")
    names = first_few(list(in_play.values_list("name", flat=True)), MOST_NAMED)
    url = player.get_absolute_url()
    if not (viewer and (viewer.is_referee or viewer.holds(player.pk))):
        url = f"{player.campaign.get_absolute_url()}?{urlencode({'q': player.name})}"
    role = "Referee" if player.is_referee else player.get_role_display()
    return Listing(url, _line(role, names and f"plays {listed(names)}"), icon="user-round")


@_listing.register
def _session(session: Session, viewer: Viewer | None) -> Listing:
    date = session.date and date_format(session.date, "j F Y")
    if session.is_planned:
        day = session.starts and date_format(timezone.localtime(session.starts), "j F Y")
        return Listing(reverse("plan", args=[session.uid]), _line("Planned", day), icon="calendar")
    outcome = "Under way" if session.is_live else session.get_outcome_display()
    detail = _line(session.title and session.label, date, session.has_number and outcome)
    return Listing(session.get_absolute_url(), detail, icon="scroll-text")


@_listing.register
def _started_plan(plan: StartedPlan, viewer: Viewer | None) -> Listing:
    return Listing(reverse("plan", args=[plan.session.uid]), plan.session.title, icon="calendar")


@_listing.register
def _scene(scene: Scene, viewer: Viewer | None) -> Listing:
    detail = f"A scene prepared for {scene.session.title or scene.session.label.lower()}"
    url = reverse("plan", args=[scene.session.uid])
    return Listing(url, detail, icon="clapperboard", secrecy=REFEREES_ONLY)


@_listing.register
def _entry(entry: Entry, viewer: Viewer | None) -> Listing:
    return Listing(
        entry.get_absolute_url(),
        _line(entry.get_kind_display(), f"by {entry.author.name}"),
        icon=entry_icon(entry),
        secrecy=REFEREES_ONLY if entry.secret else "",
    )


@_listing.register
def _site(site: Site, viewer: Viewer | None) -> Listing:
    return Listing(site.get_absolute_url(), site.get_kind_display(), icon="map")


@_listing.register
def _room(room: Room, viewer: Viewer | None) -> Listing:
    url, detail = (
        f"{room.site.get_absolute_url()}#room-{room.number}",
        f"A room in {room.site.name}",
    )
    return Listing(url, detail, icon="map-pin", secrecy="" if room.seen else REFEREES_ONLY)


@_listing.register
def _passage(passage: Passage, viewer: Viewer | None) -> Listing:
    return Listing(passage.url, passage.section, icon="book-marked", glyph=passage.icon)


@_listing.register
def _own_rule(entry: book.Entry, viewer: Viewer | None) -> Listing:
    assert viewer
    url = f"{reverse('rulebook', args=[viewer.campaign.uid])}#{entry.slug}"
    return Listing(url, "This table's own rules", icon="book-marked", glyph=entry.icon)


@_listing.register
def _book_monster(monster: book.Monster, viewer: Viewer | None) -> Listing:
    detail = _line(monster.outer_darkness and "Outer Darkness", tell_stats(monster))
    return Listing(f"{reverse('bestiary')}#{monster.slug}", detail, emblem=monster_emblem(monster))


@_listing.register
def _own_monster(own: OwnMonster, viewer: Viewer | None) -> Listing:
    return replace(
        _book_monster(own.monster, viewer), url=own.get_absolute_url(), secrecy=REFEREES_ONLY
    )
