"""Storing what a file holds. It has been read and checked by now, so the transaction is short."""

import datetime
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from rules.engine.emblems import Wardrobe
from rules.engine.packs.pack import Pack
from rules.engine.refusal import Refusal

from .. import access
from ..models import Campaign, Character, Item, Person, Player, Portrait, Upload
from ..models.kinds import Kind
from ..queries.emblems import worn_in
from ..queries.records import SECTIONS, Records, Row, packs_in
from ..queries.uploads import earlier_import
from ..queries.versions import Facts
from .characters import check_room
from .emblems import count_as_chosen, tell_apart
from .one_use import repeat_gives_first_result
from .pack_versions import store_packs
from .people import give_seat
from .refitting import check_rules_agree, seat
from .roster import refold
from .writing import Writer, as_person, for_seat, lock_campaign

BATCH = 2_000
MOST_WAITING = 3
KEPT_FOR = datetime.timedelta(days=1)


@dataclass(frozen=True)
class NewCharacter:
    facts: Facts
    items: Sequence[Facts]
    portrait: bytes
    packs: Sequence[Pack] = ()


def keep_upload(person: Person, name: str, content: bytes, onto: Campaign | None) -> Upload:
    """Until its preview is agreed to. Older ones that never were make way for it."""
    with as_person(person):
        if onto:
            access.member(person, onto, referee=True)
        waiting = Upload.objects.filter(done=False)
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
    """All or nothing. Yields how much is done, from 0 to 1; stopping early takes it all back.

    For an upload onto a campaign, `upload.onto` must be as it was when its log was read.
    """
    with as_person(person) as writer:
        onto = upload.onto and lock_campaign(upload.onto)
        if Upload.objects.filter(pk=upload.pk, done=True).exists() or earlier_import(upload):
            raise Refusal("This file has been imported already, so nothing was added.")
        if campaigns and not onto and not person.user_id:
            raise Refusal("Importing a campaign takes an account.")
        if onto and upload.onto and onto.revision != upload.onto.revision:
            raise Refusal("The campaign changed just now, so nothing was added. Try again.")
        for new in characters:
            upload.character = _store_character(writer, new, None)
        total, done = sum(len(rows) for each in campaigns for rows in each.values()), 0
        for records in campaigns:
            inserting = _Insertion(records, onto)
            for count in inserting.run():
                done += count
                yield done / (total + 1)
            upload.campaign = inserting.finish(person, levels or {})
        if onto:
            referee = Writer(person, access.member(person, onto, referee=True))
            referee.record(Kind.LOG_IMPORT, "Imported a spreadsheet")
        upload.done, upload.content = True, b""
        upload.save()


class _Insertion:
    """Onto a campaign, the new rows are those whose ids are below zero."""

    def __init__(self, records: Records, onto: Campaign | None) -> None:
        self.records, self.onto = records, onto
        self.keys: dict[str, dict[int, int]] = {name: {} for name in SECTIONS}
        self.campaign = onto or _new_campaign(records)
        self.wardrobe = Wardrobe(worn_in(onto) if onto else ())

    def run(self) -> Iterator[int]:
        for name, section in list(SECTIONS.items())[1:]:
            rows = self._new_rows(name)
            for start in range(0, len(rows), BATCH):
                batch = rows[start : start + BATCH]
                made = section.model._default_manager.bulk_create(
                    section.model(**self._values(name, row)) for row in batch
                )
                self.keys[name] |= {row["id"]: new.pk for row, new in zip(batch, made, strict=True)}
                yield len(batch)

    def _new_rows(self, name: str) -> list[Row]:
        return [row for row in self.records.get(name, ()) if not self.onto or row["id"] < 0]

    def _values(self, name: str, row: Row) -> dict[str, Any]:
        section, values = SECTIONS[name], _without_id(row)
        for link, into in section.links.items():
            pointer = values.pop(link)
            if link not in section.late_links:
                values[f"{link}_id"] = self.keys[into].get(pointer, pointer)
        if section.paths == "campaign":
            values["campaign"] = self.campaign
        elif name == "items" and row["character"] is None:
            values["stash"] = self.campaign
        elif name == "characters" and row["id"] < 0:  # from a spreadsheet, which has no emblems
            given = self.wardrobe.hand_out(row["name"], row["intended_class"])
            values |= {"emblem": given.icon, "colour": given.colour}
        return values

    def _fill_in(self, name: str, link: str, into: str) -> None:
        model = SECTIONS[name].model
        linked = [
            model(pk=self.keys[name][row["id"]], **{f"{link}_id": self.keys[into][row[link]]})
            for row in self._new_rows(name)
            if row[link]
        ]
        model._default_manager.bulk_update(linked, [link], batch_size=BATCH)

    def finish(self, person: Person, levels: Mapping[int, int]) -> Campaign:
        for name, section in SECTIONS.items():
            for link, into in section.late_links.items():
                self._fill_in(name, link, into)
        for character, level in levels.items():
            Character.objects.filter(pk=character, player__campaign=self.campaign).update(
                level=level
            )
        if not self.onto:
            give_seat(person, self.campaign.players.get(role=Player.Role.OWNER, left=None))
        refold(self.campaign)
        return self.campaign


def _new_campaign(records: Records) -> Campaign:
    packs = store_packs(packs_in(records))
    return Campaign.objects.create(**_without_id(records["campaign"][0]) | {"packs": packs})


def _without_id(row: Row) -> Row:
    return {name: value for name, value in row.items() if name != "id"}
