"""Storing what a file holds, once it has been read and checked."""

import datetime
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.utils import timezone

from rules.engine.packs.pack import Pack
from rules.engine.refusal import Refusal

from .. import access
from ..models import Arrival, Campaign, Character, Item, Person, Player, Portrait, Upload
from ..models.base import MAX_NAME
from ..models.counters import Counter
from ..models.kinds import Kind
from ..queries.records import Records
from ..queries.uploads import as_runs, awaiting_agreement, earlier_import
from ..queries.versions import Facts
from .arrivals import abandon, check_still_wanted, turn_for
from .characters import check_room
from .emblems import count_as_chosen, tell_apart
from .insertion import Insertion, new_campaign
from .job_runs import check_not_stopped
from .one_use import repeat_gives_first_result
from .pack_versions import store_packs
from .people import give_seat, new_guest
from .refitting import check_rules_agree, seat
from .turns import short_turn
from .writing import Writer, as_person, for_seat, lock_campaign

MOST_WAITING = 3
KEPT_FOR = datetime.timedelta(days=1)


@dataclass(frozen=True)
class NewCharacter:
    facts: Facts
    items: Sequence[Facts]
    portrait: bytes
    packs: Sequence[Pack] = ()


def keep_upload(person: Person, name: str, content: bytes, onto: Campaign | None) -> Upload:
    """Store an uploaded file until its preview is agreed to.

    Older uploads that were never agreed to are deleted to make way for it.
    """
    with as_person(person):
        if onto:
            access.member(person, onto, referee=True)
        waiting = awaiting_agreement()
        waiting.filter(created__lt=timezone.now() - KEPT_FOR).delete()
        own = waiting.filter(person=person).order_by("-id").values_list("pk", flat=True)
        waiting.filter(pk__in=list(own[MOST_WAITING - 1 :])).delete()
        digest = _digest(content)
        return person.uploads.create(name=name[:255], content=content, digest=digest, onto=onto)


def note_upload(person: Person, name: str, content: bytes) -> Upload:
    """Return an upload for a file that needs no preview, and so isn't kept."""
    with as_person(person):
        return person.uploads.create(name=name[:255], content=b"", digest=_digest(content))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@repeat_gives_first_result
def import_character(
    person: Person, new: NewCharacter, *, player: Player | None = None, key: str = ""
) -> Character:
    if player is None:
        with as_person(person) as writer:
            return _store_character(writer, new, None)
    with for_seat(person, player) as (writer, viewer, player):
        check_room(player)
        if new.facts["off_book"] and not viewer.is_referee:
            raise Refusal("That character is off-book, which only a referee can bring in.")
        return _store_character(writer, new, player)


def _store_character(writer: Writer, new: NewCharacter, player: Player | None) -> Character:
    character = Character.objects.create(
        owner=writer.person, packs=store_packs(new.packs), **new.facts
    )
    Item.objects.bulk_create(Item(character=character, **item) for item in new.items)
    if player and writer.viewer:
        check_rules_agree(character, player.campaign, by_referee=writer.viewer.is_referee)
        seat(writer, character, player)
    if new.portrait:
        Portrait.objects.create(character=character, jpeg=new.portrait)
    count_as_chosen(writer, character)
    tell_apart(character)
    writer.record(Kind.CHARACTER_CREATE, f"Imported {character.name}", character=character)
    return character


def import_upload(
    person: Person,
    upload: Upload,
    campaigns: Sequence[Records],
    characters: Sequence[NewCharacter] = (),
    levels: Mapping[int, int] | None = None,
) -> Iterator[float]:
    """Import all of an upload or none of it, and yield how much is done, from 0 to 1.

    Stopping early takes it all back. For an upload onto a campaign, `upload.onto` must be as it was
    when its log was read.
    """
    _check_is_new(upload)
    if upload.onto:
        yield from _import_onto(person, upload, upload.onto, campaigns, levels or {})
        return
    if campaigns and not person.user_id:
        raise Refusal("Importing a campaign takes an account.")
    abandon(list(upload.arrivals.all()))  # A run that was killed may have left some.
    arrivals: list[Arrival] = []
    try:
        yield from _store_out_of_sight(upload, campaigns, characters, arrivals)
        _hand_over(person, upload, arrivals)
    except BaseException:
        abandon(arrivals)
        raise


def _check_is_new(upload: Upload) -> None:
    if Upload.objects.filter(pk=upload.pk, done=True).exists() or earlier_import(upload):
        raise Refusal("This file has been imported already, so nothing was added.")


def _store_out_of_sight(
    upload: Upload,
    campaigns: Sequence[Records],
    characters: Sequence[NewCharacter],
    arrivals: list[Arrival],
) -> Iterator[float]:
    """Store everything in many short transactions, and add each thing made to `arrivals`."""
    total = len(characters) + sum(len(rows) for each in campaigns for rows in each.values()) + 1
    done = 0
    if characters:
        with short_turn():
            check_not_stopped()
            arrivals.append(arrival := upload.arrivals.create(keeper=(keeper := new_guest())))
        for new in characters:
            with turn_for(arrival):
                _store_character(Writer(keeper), new, None)
            yield (done := done + 1) / total
    for records in campaigns:
        with short_turn():
            check_not_stopped()
            campaign = new_campaign(records)
            arrivals.append(arrival := upload.arrivals.create(campaign=campaign))
        insertion = Insertion(records, campaign, is_new=True)
        for batch in insertion.batches():
            with turn_for(arrival):
                insertion.store(batch)
            yield min((done := done + len(batch.ids)) / total, 1)
        for links in insertion.late_links():
            with turn_for(arrival):
                insertion.fill_in(*links)
        insertion.store_the_rest_of_the_fold()  # Nobody else can reach it, so this needs no lock.


def _hand_over(person: Person, upload: Upload, arrivals: list[Arrival]) -> None:
    with as_person(person):
        check_not_stopped()
        check_still_wanted(arrivals)
        _check_is_new(upload)
        campaigns, characters = [], list[int]()
        for arrival in arrivals:
            if campaign := arrival.campaign:
                give_seat(person, campaign.players.get(role=Player.Role.OWNER, left=None))
                campaigns.append(campaign.pk)
                upload.campaign = campaign
            elif keeper := arrival.keeper:
                characters += keeper.characters.order_by("id").values_list("id", flat=True)
                upload.character_id = characters[-1]
                keeper.characters.update(owner=person)
                keeper.changes.update(person=person, author=person.name[:MAX_NAME])
                Person.objects.filter(pk=keeper.pk).delete()
        Arrival.objects.filter(pk__in=[each.pk for each in arrivals]).delete()
        _note_as_done(upload, {"campaign": campaigns, "characters": characters})


def _import_onto(
    person: Person,
    upload: Upload,
    as_read: Campaign,
    campaigns: Sequence[Records],
    levels: Mapping[int, int],
) -> Iterator[float]:
    """Add an upload's rows to an existing campaign, and yield how much is done.

    Rows can't be hidden in a campaign that is in use, so they are all prepared first, and then
    stored in one transaction.
    """
    insertions = [Insertion(records, as_read, is_new=False) for records in campaigns]
    batches, done, total = [], 0, sum(map(len, insertions)) + 1
    for insertion in insertions:
        for batch in insertion.batches():
            batches.append((insertion, batch))
            yield (done := done + len(batch.ids)) / total
    with as_person(person):
        check_not_stopped()
        onto = lock_campaign(as_read)
        referee = Writer(person, access.member(person, onto, referee=True))
        _check_is_new(upload)
        changes = Counter.PAGE.name_for(referee=True)  # No roll moves this counter.
        if onto.counters.get(changes) != as_read.counters.get(changes):
            raise Refusal("The campaign changed just now, so nothing was added. Try again.")
        for insertion, batch in batches:
            insertion.store(batch)
        added: dict[str, list[int]] = {}
        for insertion in insertions:
            for links in insertion.late_links():
                insertion.fill_in(*links)
            insertion.store_the_rest_of_the_fold()
            added |= insertion.added
        levelled = Character.objects.filter(pk__in=levels, player__campaign=onto)
        upload.levels_before = dict(levelled.values_list("id", "level"))
        for character in upload.levels_before:
            Character.objects.filter(pk=character).update(level=levels[character])
        referee.record(Kind.LOG_IMPORT, "Imported a spreadsheet")
        upload.campaign, upload.change = onto, onto.changes.latest("id")
        _note_as_done(upload, added)


def _note_as_done(upload: Upload, added: Mapping[str, list[int]]) -> None:
    upload.added = {section: as_runs(keys) for section, keys in added.items() if keys}
    upload.done, upload.content = True, b""
    upload.save()
