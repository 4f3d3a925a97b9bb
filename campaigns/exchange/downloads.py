"""Whole downloads: a campaign in each of its forms, and everything that is one person's.

Each is read from one snapshot. Unless a complete copy is asked for, each is also small enough to
import, and says what had to be left out for that. Rows wait on a shelf, and never all in memory.
"""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import IO

from django.utils import timezone

from .. import access
from ..access import Viewer
from ..models import Campaign, Person
from ..presenters.records import roster_rows
from ..queries.characters import characters_of
from ..queries.records import LOG, SECTIONS, Records, dump, each_row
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
from .progress import Tell, tell_nobody
from .shelf import Shelf, scratch_file, shelf

TABLES = ("roster", "log")
FORMATS = ("csv", "xlsx")
_NO_COPIES = (
    "To be small enough to import, it leaves out the spreadsheets and the separate files of "
    "characters that are in its campaigns."
)
_SHORTENING = "Shortening it, so that it can be imported"
_FOR_A_HOST = (
    "It is too large to import on a page. Import its files one at a time, or ask whoever hosts "
    "the site to run “starlite load”."
)


@dataclass(frozen=True)
class Download:
    file: IO[bytes]
    format: str
    notices: list[str] = field(default_factory=list)
    is_shortened: bool = False

    def read(self) -> bytes:
        """Return the whole of the file, and close it."""
        with self.file:
            self.file.seek(0)
            return self.file.read()


def campaign(viewer: Viewer) -> tuple[bytes, str]:
    """Return the campaign's file and its format, as `campaign_download` makes them."""
    made = campaign_download(viewer)
    return made.read(), made.format


def campaign_download(
    viewer: Viewer, *, complete: bool = False, tell: Tell = tell_nobody
) -> Download:
    """Return the campaign as JSON, or zipped if it is too large to import as it is."""
    with shelf() as kept:
        export = _export(viewer, kept, tell, among=None if complete else 1)
        tell("Writing the file")
        if complete:
            return Download(archives.pack({"campaign.json": campaign_file.lines(export)}), "zip")
        for _ in shortening.shortened([export], kept):
            notices = campaign_file.tell_omissions(export.omitted)
            if plain := _as_plain_file(export):
                return Download(plain, "json", notices, bool(export.omitted))
            packed = archives.pack({"campaign.json": campaign_file.lines(export)})
            if archives.is_within_limits(packed):
                return Download(packed, "zip", notices, bool(export.omitted))
            packed.close()
            tell(_SHORTENING)
    return replace(campaign_download(viewer, complete=True, tell=tell), notices=[_FOR_A_HOST])


def whole_json(viewer: Viewer, tell: Tell = tell_nobody) -> Download:
    """Return the complete campaign as plain JSON, whatever its size."""
    with shelf() as kept:
        file = scratch_file()
        for line in campaign_file.lines(_export(viewer, kept, tell, among=None)):
            file.write(line)
        return Download(file, "json")


def _export(viewer: Viewer, kept: Shelf, tell: Tell, *, among: int | None) -> Export:
    """Return one campaign among so many in a download or, with None, a complete copy.

    Earlier versions of notes can be far more than an import takes, so they are cut as they come.
    """
    export = Export({}, campaign_file.seat_of(viewer))
    with snapshot():
        for done, name in enumerate(SECTIONS):
            tell(f"Reading {viewer.campaign.name}", done / len(SECTIONS))
            if name == "changes" and among:
                changes = each_row(viewer, name, newest_first=True)
                cut = shortening.with_old_texts_cut(export, changes, files.MAX_BYTES // among)
                export.records[name] = kept.keep(cut)[::-1]
            else:
                export.records[name] = kept.keep(each_row(viewer, name))
    return export


def _as_plain_file(export: Export) -> IO[bytes] | None:
    """Return the campaign's JSON, unless that is over the limit for an upload."""
    file, size = scratch_file(), 0
    for line in campaign_file.lines(export):
        size += file.write(line)
        if size > files.MAX_BYTES:
            file.close()
            return None
    return file


def spreadsheet(viewer: Viewer, table: str, format: str) -> bytes:
    """Return the roster or the log as one file, however long."""
    return _saved(table, _rows(dump(viewer, LOG), table), format)


def spreadsheet_download(viewer: Viewer, table: str, format: str) -> Download:
    """Return the roster or the log. A log that is too long to import comes as a zip of parts."""
    parts = _spreadsheet_parts(dump(viewer, LOG), table, format)
    if len(parts) == 1:
        return Download(io.BytesIO(parts[0]), format)
    members = {f"{table} {number}.{format}": part for number, part in enumerate(parts, 1)}
    notice = "The log is in parts. Import the first, then add each of the others to that campaign."
    return Download(io.BytesIO(files.write_zip(members)), "zip", [notice])


def _rows(records: Records, table: str) -> spreadsheets.Table:
    return log_writer.write(records) if table == "log" else roster_file.write(roster_rows(records))


def _spreadsheet_parts(records: Records, table: str, format: str) -> list[bytes]:
    rows = _rows(records, table)
    parts = log_writer.in_parts(rows, files.MAX_ROWS) if table == "log" else [rows]
    return [_saved(table, part, format) for part in parts]


def _saved(table: str, rows: spreadsheets.Table, format: str) -> bytes:
    if format == "xlsx":
        return spreadsheets.write_workbook(table.title(), rows)
    return spreadsheets.write_csv(rows).encode("utf-8-sig")  # Excel needs the mark.


@dataclass
class _Belongings:
    """The files of one person's download, by their paths in its zip."""

    campaigns: dict[str, Export] = field(default_factory=dict)
    characters: dict[str, Sequence[bytes]] = field(default_factory=dict)  # those in no campaign
    copies: dict[str, Sequence[bytes]] = field(default_factory=dict)  # of what the campaigns hold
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
    return everything_download(person).read()


def everything_download(
    person: Person, *, complete: bool = False, tell: Tell = tell_nobody
) -> Download:
    """Return a zip of the person's campaigns and characters."""
    with shelf() as kept:
        mine = _belongings(person, kept, tell, complete=complete)
        tell("Writing the file")
        return _zipped(person, mine, kept, tell, complete=complete)


def _zipped(
    person: Person, mine: _Belongings, kept: Shelf, tell: Tell, *, complete: bool
) -> Download:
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
        if archives.is_within_limits(whole.file):
            return whole
        if archives.is_within_limits(archives.pack(mine.characters)):
            for _ in shortening.shortened(list(mine.campaigns.values()), kept):
                tell(_SHORTENING)
                if archives.is_within_limits((shorter := packed([_NO_COPIES], {})).file):
                    return shorter
    return replace(whole, notices=[_FOR_A_HOST, *whole.notices])


def _belongings(person: Person, kept: Shelf, tell: Tell, *, complete: bool) -> _Belongings:
    mine = _Belongings()
    with snapshot():
        campaigns = dict.fromkeys(s.campaign for s in person.seats.select_related("campaign"))
        viewers = [Viewer(each, access.seats_held(person, each), person) for each in campaigns]
        viewers = [v for v in viewers if v.campaign.state != Campaign.State.DELETED or v.is_owner]
        for viewer in viewers:
            name = viewer.campaign.name
            export = _export(viewer, kept, tell, among=None if complete else len(viewers))
            mine.campaigns[mine.path_for("campaigns", name, ".json")] = export
            log = {section: list(export.records[section]) for section in LOG}
            for table in TABLES:
                for part in _spreadsheet_parts(log, table, "csv"):
                    path = mine.path_for("spreadsheets", f"{name} {table}", ".csv")
                    mine.copies[path] = kept.keep([part])
        held = {viewer.campaign for viewer in viewers}
        for character in characters_of(person).prefetch_related("items").iterator(50):
            name = f"{character.name} (deleted)" if character.deleted else character.name
            content = kept.keep([files.write_json(character_file.write(character))])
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
