"""Whole downloads: a campaign in each of its forms, and everything that is one person's.

Each is read from one snapshot. Unless a complete copy is asked for, each is also small enough to
import, and says what had to be left out for that.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from django.utils import timezone

from .. import access
from ..access import Viewer
from ..models import Campaign, Person
from ..presenters.records import roster_rows
from ..queries.characters import characters_of
from ..queries.records import LOG, SECTIONS, Records, dump, newest_changes_first
from ..queries.snapshot import snapshot
from . import (
    archives,
    campaign_file,
    character_file,
    files,
    log_writer,
    roster_file,
    shortening,
    spreadsheets,
)
from .archives import IN_CAMPAIGNS
from .campaign_file import Export

TABLES = ("roster", "log")
FORMATS = ("csv", "xlsx")
_NO_COPIES = (
    "To be small enough to import, it leaves out the spreadsheets and the separate files of "
    "characters that are in its campaigns."
)
_FOR_A_HOST = (
    "It is too large to import on a page. Import its files one at a time, or ask whoever hosts "
    "the site to run “starlite load”."
)


@dataclass(frozen=True)
class Download:
    content: bytes
    format: str
    notices: list[str] = field(default_factory=list)
    is_shortened: bool = False


def campaign(viewer: Viewer) -> tuple[bytes, str]:
    """Return the campaign's file and its format, as `campaign_download` makes them."""
    made = campaign_download(viewer)
    return made.content, made.format


def campaign_download(viewer: Viewer, *, complete: bool = False) -> Download:
    """Return the campaign as JSON, or zipped if it is too large to import as it is."""
    if complete:
        lines = campaign_file.lines(Export(dump(viewer), campaign_file.seat_of(viewer)))
        return Download(archives.pack({"campaign.json": lines}), "zip")
    export = _export(viewer, among=1)
    for _ in shortening.shortened([export]):
        notices = campaign_file.tell_omissions(export.omitted)
        if content := _as_plain_file(export):
            return Download(content, "json", notices, bool(export.omitted))
        content = archives.pack({"campaign.json": campaign_file.lines(export)})
        if archives.is_within_limits(content):
            return Download(content, "zip", notices, bool(export.omitted))
    return Download(campaign_download(viewer, complete=True).content, "zip", [_FOR_A_HOST])


def _export(viewer: Viewer, *, among: int) -> Export:
    """Return one campaign among so many in a download.

    Earlier versions of notes can be far more than fits in memory, so they are cut as they are read.
    """
    room = files.MAX_BYTES // among
    with snapshot():
        records = dump(viewer, [name for name in SECTIONS if name != "changes"])
        export = Export(records, campaign_file.seat_of(viewer))
        changes = newest_changes_first(viewer)
        records["changes"] = shortening.with_old_texts_cut(export, changes, room)
    return export


def _as_plain_file(export: Export) -> bytes:
    """Return the campaign's JSON, or nothing if that is over the limit for an upload."""
    content = bytearray()
    for line in campaign_file.lines(export):
        content += line
        if len(content) > files.MAX_BYTES:
            return b""
    return bytes(content)


def spreadsheet(viewer: Viewer, table: str, format: str) -> bytes:
    """Return the roster or the log as one file, however long."""
    return _saved(table, _rows(dump(viewer, LOG), table), format)


def spreadsheet_download(viewer: Viewer, table: str, format: str) -> Download:
    """Return the roster or the log. A log that is too long to import comes as a zip of parts."""
    parts = _spreadsheet_parts(dump(viewer, LOG), table, format)
    if len(parts) == 1:
        return Download(parts[0], format)
    members = {f"{table} {number}.{format}": part for number, part in enumerate(parts, 1)}
    notice = "The log is in parts. Import the first, then add each of the others to that campaign."
    return Download(files.write_zip(members), "zip", [notice])


def _rows(records: Records, table: str) -> spreadsheets.Table:
    return log_writer.write(records) if table == "log" else roster_file.write(roster_rows(records))


def _spreadsheet_parts(records: Records, table: str, format: str) -> list[bytes]:
    rows = _rows(records, table)
    parts = log_writer.in_parts(rows, files.MAX_ROWS) if table == "log" else [rows]
    return [_saved(table, part, format) for part in parts]


def _saved(table: str, rows: spreadsheets.Table, format: str) -> bytes:
    if format == "xlsx":
        return spreadsheets.write_workbook(table.title(), rows)
    return spreadsheets.write_csv(rows).encode("utf-8-sig")  # Excel needs the mark


@dataclass
class _Belongings:
    """All that is one person's, by where it goes in their zip."""

    campaigns: dict[str, Export] = field(default_factory=dict)
    characters: dict[str, list[bytes]] = field(default_factory=dict)  # those in no campaign
    copies: dict[str, list[bytes]] = field(default_factory=dict)  # of what the campaigns hold
    taken: set[str] = field(default_factory=set)

    def path_for(self, folder: str, name: str, suffix: str) -> str:
        stem, number = f"{folder}/{files.file_stem(name)}", 1
        path = stem + suffix
        while path.casefold() in self.taken:
            number += 1
            path = f"{stem} ({number}){suffix}"
        self.taken.add(path.casefold())
        return path


def everything(person: Person) -> bytes:
    """Return the zip that `everything_download` makes."""
    return everything_download(person).content


def everything_download(person: Person, *, complete: bool = False) -> Download:
    """Return a zip of the person's campaigns and characters."""
    mine = _belongings(person, complete=complete)

    def packed(notices: list[str], copies: archives.Members) -> Download:
        omitted = {kind for export in mine.campaigns.values() for kind in export.omitted}
        notices = notices + campaign_file.tell_omissions(omitted)
        members: dict[str, Iterable[bytes]] = {
            **{path: campaign_file.lines(export) for path, export in mine.campaigns.items()},
            **mine.characters,
            **copies,
            "README.txt": [_readme(person, notices).encode()],
        }
        return Download(archives.pack(members), "zip", notices, bool(omitted))

    whole = packed([], mine.copies)
    if complete:
        return whole
    if len(mine.campaigns) <= archives.MAX_CAMPAIGNS:
        if archives.is_within_limits(whole.content):
            return whole
        if archives.is_within_limits(archives.pack(mine.characters)):
            for _ in shortening.shortened(list(mine.campaigns.values())):
                if archives.is_within_limits((shorter := packed([_NO_COPIES], {})).content):
                    return shorter
    return replace(whole, notices=[_FOR_A_HOST, *whole.notices])


def _belongings(person: Person, *, complete: bool) -> _Belongings:
    mine = _Belongings()
    with snapshot():
        campaigns = dict.fromkeys(s.campaign for s in person.seats.select_related("campaign"))
        viewers = [Viewer(each, access.seats_held(person, each), person) for each in campaigns]
        viewers = [v for v in viewers if v.campaign.state != Campaign.State.DELETED or v.is_owner]
        for viewer in viewers:
            name = viewer.campaign.name
            if complete:
                export = Export(dump(viewer), campaign_file.seat_of(viewer))
            else:
                export = _export(viewer, among=len(viewers))
            mine.campaigns[mine.path_for("campaigns", name, ".json")] = export
            for table in TABLES:
                for part in _spreadsheet_parts(export.records, table, "csv"):
                    mine.copies[mine.path_for("spreadsheets", f"{name} {table}", ".csv")] = [part]
        held = {viewer.campaign for viewer in viewers}
        for character in characters_of(person).prefetch_related("items"):
            name = f"{character.name} (deleted)" if character.deleted else character.name
            content = [files.write_json(character_file.write(character))]
            if character.campaign in held:
                mine.copies[mine.path_for(f"characters/{IN_CAMPAIGNS}", name, ".json")] = content
            else:
                mine.characters[mine.path_for("characters", name, ".json")] = content
    return mine


def _readme(person: Person, notices: list[str]) -> str:
    paragraphs = [
        f"Star Lite data for {person.name}, {timezone.localdate()}.",
        "Import this whole file, or any one file in it, at /import/ on any Star Lite site.",
        *notices,
    ]
    return "\n\n".join(paragraphs) + "\n"
