"""What a search found, in groups, with the best group and the best of each group first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from urllib.parse import urlencode

from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from rules.engine import book
from rules.engine.words import listed
from rules.passages import Passage, passages

from ..access import Viewer
from ..models import Character, Entry, OwnMonster, Person, Player, Scene, Session
from ..queries import search as sources
from ..queries.search import Document, Ranking, StartedPlan
from .emblem import Emblem, emblem_of, monster_emblem
from .excerpts import Piece, count_found, excerpt, marked
from .fights import tell_stats
from .journal import entry_icon
from .names import first_few
from .sheet import class_and_level

REFEREES_ONLY, PRIVATE = "referees only", "private"
MOST_NAMED = 4  # of a player's characters


@dataclass(frozen=True)
class Card:
    """All that is shown of a thing, whatever the words that found it."""

    url: str
    detail: str
    icon: str = ""  # one of Lucide's
    glyph: str = ""  # or a file in static/icons
    emblem: Emblem | None = None  # or a disc
    character: Character | None = None  # for its portrait
    secrecy: str = ""


@dataclass(frozen=True)
class Result:
    card: Card
    title: list[Piece]
    detail: list[Piece]
    excerpt: list[Piece]


@dataclass(frozen=True)
class Group:
    slug: str
    ranking: Ranking

    @property
    def name(self) -> str:
        return self.slug.capitalize()


def find(
    words: Sequence[str], person: Person | None, viewer: Viewer | None, most: int
) -> list[Group]:
    """Return the groups that have a match, in their usual order, each with its best `most`."""
    documents: dict[str, Iterable[Document]] = {"characters": sources.own_characters(person)}
    if viewer:
        documents = {
            "characters": sources.campaigns_characters(viewer),
            "players": sources.seats(viewer),
            "sessions": sources.sessions_and_prep(viewer),
            "journal": sources.journal(viewer),
        }
    documents["rules"] = (Document(p, p.title, texts=[p.text]) for p in passages())
    documents["monsters"] = sources.monsters(viewer)
    groups = (Group(slug, sources.rank(each, words, most)) for slug, each in documents.items())
    return [group for group in groups if group.ranking.count]


def present_result(document: Document, words: Sequence[str], viewer: Viewer | None) -> Result:
    card = _card(document.subject, viewer)
    texts = [text for text in document.texts if text.strip()]
    text = max(texts, key=lambda text: count_found(words, text), default="")
    # Private notes are quoted only for a word that isn't to be seen in the rest.
    in_public = "\n".join([document.title, document.labels, *texts])
    if document.private_text and count_found(words, in_public) < len(words):
        card, text = replace(card, secrecy=PRIVATE), document.private_text
    return Result(
        card,
        marked(document.title, words),
        marked(card.detail, words),
        excerpt(text, words),
    )


def _line(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


@singledispatch
def _card(subject: object, viewer: Viewer | None) -> Card:
    raise NotImplementedError(type(subject))


@_card.register
def _character(character: Character, viewer: Viewer | None) -> Card:
    archetype, seat = book.ARCHETYPES.get(character.archetype), character.player
    detail = _line(
        class_and_level(character.character_class, character.level),
        character.species,
        archetype and archetype.name,
        seat and (f"played by {seat.name}" if viewer else seat.campaign.name),
        character.fate,
    )
    return Card(
        character.get_absolute_url(),
        detail,
        emblem=emblem_of(character),
        character=character,
    )


@_card.register
def _player(player: Player, viewer: Viewer | None) -> Card:
    """Those who may not open a seat's own page are sent to its rows on the roster."""
    in_play = player.characters.filter(deleted=None, fate="").order_by("name")
    names = first_few(list(in_play.values_list("name", flat=True)), MOST_NAMED)
    url = player.get_absolute_url()
    if not (viewer and (viewer.is_referee or viewer.holds(player.pk))):
        url = f"{player.campaign.get_absolute_url()}?{urlencode({'q': player.name})}"
    role = "Referee" if player.is_referee else player.get_role_display()
    return Card(url, _line(role, names and f"plays {listed(names)}"), icon="user-round")


@_card.register
def _session(session: Session, viewer: Viewer | None) -> Card:
    date = session.date and date_format(session.date, "j F Y")
    if session.is_planned:
        day = session.starts and date_format(timezone.localtime(session.starts), "j F Y")
        return Card(reverse("plan", args=[session.uid]), _line("Planned", day), icon="calendar")
    outcome = "Under way" if session.is_live else session.get_outcome_display()
    detail = _line(session.title and session.label, date, session.has_number and outcome)
    return Card(session.get_absolute_url(), detail, icon="scroll-text")


@_card.register
def _started_plan(plan: StartedPlan, viewer: Viewer | None) -> Card:
    return Card(reverse("plan", args=[plan.session.uid]), plan.session.title, icon="calendar")


@_card.register
def _scene(scene: Scene, viewer: Viewer | None) -> Card:
    detail = f"A scene prepared for {scene.session.title or scene.session.label.lower()}"
    url = reverse("plan", args=[scene.session.uid])
    return Card(url, detail, icon="clapperboard", secrecy=REFEREES_ONLY)


@_card.register
def _entry(entry: Entry, viewer: Viewer | None) -> Card:
    return Card(
        entry.get_absolute_url(),
        _line(entry.get_kind_display(), f"by {entry.author.name}"),
        icon=entry_icon(entry),
        secrecy=REFEREES_ONLY if entry.secret else "",
    )


@_card.register
def _passage(passage: Passage, viewer: Viewer | None) -> Card:
    return Card(passage.url, passage.section, icon="book-marked", glyph=passage.icon)


@_card.register
def _book_monster(monster: book.Monster, viewer: Viewer | None) -> Card:
    detail = _line(monster.outer_darkness and "Outer Darkness", tell_stats(monster))
    return Card(f"{reverse('bestiary')}#{monster.slug}", detail, emblem=monster_emblem(monster))


@_card.register
def _own_monster(own: OwnMonster, viewer: Viewer | None) -> Card:
    return replace(
        _book_monster(own.monster, viewer), url=own.get_absolute_url(), secrecy=REFEREES_ONLY
    )
