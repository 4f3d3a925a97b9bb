"""What every action does: lock, authorize, use up its one-use key, and record.

An action looks like this:

    def rename(person: Person, fight: Fight, name: str) -> None:
        with in_campaign(person, fight.campaign, referee=True) as (writer, viewer):
            fight = viewer.campaign.fights.get(pk=fight.pk)  # as it stands under the lock
            update(fight, {"name": tidy_name(name)})
            writer.record(Kind.FIGHT_EDIT, f"Named a fight “{fight.name}”")
"""

import datetime
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from rules.engine.refusal import Refusal

from .. import access
from ..access import CharacterAccess, Viewer
from ..models import Campaign, Change, Character, Note, Person, Player, Room, Session, Step
from ..models.base import MAX_NAME
from ..models.compiled import compiled
from ..models.counters import Counter, moved
from ..models.kinds import SeenBy, traits_of
from ..queries.evening import session_in_play
from ..queries.versions import Facts
from . import one_use, sql
from .edits import note_change, one_action
from .notices import post_about_change

MOST_RECORDED = 500  # characters of any one text


@dataclass(frozen=True)
class Writer:
    """A person at work in a transaction, in a campaign or outside any."""

    person: Person
    viewer: Viewer | None = None
    session: Session | None = None  # whose table they are at, if they have said
    made_offline: datetime.datetime | None = None  # when, if it waited on a phone

    def late(self, made_offline: datetime.datetime | None) -> "Writer":
        """Return a writer whose changes and rolls are marked as made offline at that time."""
        # A phone's clock may be fast, and nothing was made in the future.
        return replace(self, made_offline=made_offline and min(made_offline, timezone.now()))

    def at(self, session: Session | None) -> "Writer":
        """Return a writer whose changes and rolls go into this session's feed."""
        return replace(self, session=session)

    def during(self, character: Character | None = None) -> Session | None:
        """Return the session in whose feed something that happens now belongs."""
        if self.session or self.viewer is None:
            return self.session
        return session_in_play(self.viewer, character)

    @property
    def campaign(self) -> Campaign | None:
        return self.viewer.campaign if self.viewer else None

    @property
    def name(self) -> str:
        return self.viewer.seats[0].name if self.viewer else self.person.name[:MAX_NAME]

    def record(
        self,
        kind: str,
        summary: str,
        *,
        character: Character | None = None,
        session: Session | None = None,
        before: Facts | None = None,
        after: Facts | None = None,
        key: str = "",
        secret: bool = False,
        step: Step | None = None,
        note: Note | None = None,
        room: Room | None = None,
    ) -> None:
        traits = traits_of(kind)
        if self.made_offline:
            after = (after or {}) | {"made_offline": self.made_offline.isoformat()}
        during = None
        if traits.is_in_feed:
            during = session if session and session.has_number else self.during(character)
        change = Change.objects.create(
            person=self.person,
            author=self.name,
            campaign=self.campaign,
            character=character,
            session=session,
            during=during,
            step=step,
            note=note,
            room=room,
            kind=kind,
            summary=summary,
            before=_abridged(before or {}),
            after=_abridged(after or {}),
            key=key or one_use.current_key(),
            secret=secret or traits.seen_by is SeenBy.REFEREES,
        )
        note_change(change)
        post_about_change(change)
        self.announce(traits.counters, secret=change.secret)

    def announce(
        self, counters: Iterable[Counter] = (Counter.PAGE, Counter.SCREEN), *, secret: bool = False
    ) -> None:
        """Make open pages fetch whatever follows these counters. Only referees' hear a secret."""
        if self.campaign:
            # An action inside this one may have moved them since our copy of the campaign was read.
            revision, values = _progress(self.campaign.pk)[0]
            values |= moved(counters, revision + 1, secret=secret)
            news = {"revision": revision + 1, "counters": values, "changed": timezone.now()}
            sql.update_row(self.campaign, news)
            vars(self.campaign).update(news)  # so that the answer can be drawn from our copy


def _abridged(facts: Facts) -> Facts:
    """Return the facts with long texts cut short, since a record is kept for ever and exported."""
    return {
        name: Truncator(value).chars(MOST_RECORDED) if isinstance(value, str) else value
        for name, value in facts.items()
    }


def spent(person: Person, key: str) -> Change | None:
    """Return the change that this person made under this key, if there is one."""
    return person.changes.filter(key=key).last() if key else None


@compiled
def _progress(campaign: int) -> QuerySet[Campaign, tuple[int, Any]]:
    return Campaign.objects.filter(pk=campaign).values_list("revision", "counters")


@compiled
def _locked(pk: int, *, model: type[Model]) -> QuerySet[Any]:
    # SQLite ignores row locks, but its transactions already take turns.
    return model._default_manager.select_for_update(no_key=True).filter(pk=pk)


def lock_campaign(campaign: Campaign, *, archived: bool = False) -> Campaign:
    locked: Campaign = access.the_one(_locked(campaign.pk, model=Campaign))
    if not archived:
        _refuse_if_archived(locked)
    return locked


def _refuse_if_archived(campaign: Campaign) -> None:
    if campaign.state == Campaign.State.ARCHIVED:
        raise Refusal(
            f"{campaign.name} is archived, so nothing in it changes. Its owner can bring it back."
        )


def _lock_person(person: Person) -> Person:
    locked: Person = access.the_one(_locked(person.pk, model=Person))
    return locked


def _lock_character(person: Person, character: Character) -> None:
    if character.campaign:
        lock_campaign(character.campaign, archived=True)
    else:  # one person's characters can give each other things
        _lock_person(person)
    access.the_one(_locked(character.pk, model=Character))


@contextmanager
def action_by(person: Person) -> Iterator[None]:
    """Open the transaction of one action, or raise `AlreadyDone` if its request was sent before."""
    with one_action():
        one_use.claim(person)
        yield


@contextmanager
def as_person(person: Person) -> Iterator[Writer]:
    """Lock the person, and yield a writer for work outside any campaign.

    Actions that are called inside it are each undone by themselves.
    """
    with transaction.atomic():
        one_use.claim(person)
        yield Writer(_lock_person(person))


@contextmanager
def in_campaign(
    person: Person, campaign: Campaign, *, referee: bool = False, archived: bool = False
) -> Iterator[tuple[Writer, Viewer]]:
    with action_by(person):
        viewer = access.member(
            person, lock_campaign(campaign, archived=archived), referee=referee, writing=True
        )
        yield Writer(person, viewer), viewer


@contextmanager
def for_seat(
    person: Person, player: Player, *, archived: bool = False, left: bool = False
) -> Iterator[tuple[Writer, Viewer, Player]]:
    """Lock the campaign, and yield the writer, the viewer and the seat as it now stands."""
    with action_by(person):
        lock_campaign(player.campaign, archived=archived)
        viewer, player = access.seat(person, player.uid, left=left)
        yield Writer(person, viewer), viewer, player


@contextmanager
def on_character(
    person: Person, character: Character, *, referee: bool = False, deleted: bool = False
) -> Iterator[tuple[Writer, CharacterAccess]]:
    """Lock a character, and yield the writer and the person's rights to it as it now stands."""
    with action_by(person):
        if connection.features.has_select_for_update:
            _lock_character(person, character)
        rights = access.character(person, character.uid, edit=True, referee=referee)
        if campaign := rights.character.campaign:
            if not character.campaign:  # it has only just joined
                lock_campaign(campaign)
            _refuse_if_archived(campaign)
        if rights.character.deleted and not deleted:
            raise Refusal(f"{rights.character.name} has been deleted. Restore them first.")
        yield Writer(person, rights.viewer), rights


@contextmanager
def on_holder(
    person: Person, holder: Character | Campaign, *, referee: bool = False
) -> Iterator[Writer]:
    """Lock a character or a campaign, and yield a writer for what both have: items and dice."""
    if isinstance(holder, Character):
        with on_character(person, holder, referee=referee) as (writer, _):
            yield writer
    else:
        with in_campaign(person, holder, referee=referee) as (writer, _):
            yield writer


def tidy_name(text: str, field: str | None = "name") -> str:
    name = " ".join(text.split())
    if not name:
        raise Refusal("Type a name.", field)
    if len(name) > MAX_NAME:
        raise Refusal(f"A name can have at most {MAX_NAME} characters.", field)
    return name
