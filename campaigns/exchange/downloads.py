"""Whole downloads: a campaign in each of its forms, and everything that is one person's."""

from django.utils import timezone

from .. import access
from ..access import Viewer
from ..models import Campaign, Person
from ..presenters.records import roster_rows
from ..queries.characters import characters_of
from ..queries.records import LOG, dump
from . import campaign_file, character_file, files, log_writer, roster_file, spreadsheets
from .reading import IN_CAMPAIGNS

TABLES = ("roster", "log")
FORMATS = ("csv", "xlsx")


def campaign(viewer: Viewer) -> tuple[bytes, str]:
    """With its format. One that is too large to import as it is comes zipped."""
    content = campaign_file.write(viewer)
    if len(content) > files.MAX_BYTES:
        return files.write_zip({"campaign.json": content}), "zip"
    return content, "json"


def spreadsheet(viewer: Viewer, table: str, format: str) -> bytes:
    records = dump(viewer, LOG)
    rows = log_writer.write(records) if table == "log" else roster_file.write(roster_rows(records))
    if format == "xlsx":
        return spreadsheets.write_workbook(table.title(), rows)
    return spreadsheets.write_csv(rows).encode("utf-8-sig")  # Excel needs the mark


def everything(person: Person) -> bytes:
    members: dict[str, bytes] = {}

    def add(folder: str, name: str, suffix: str, content: bytes) -> None:
        stem, number, taken = (
            f"{folder}/{files.file_stem(name)}",
            1,
            set(map(str.casefold, members)),
        )
        path = stem + suffix
        while path.casefold() in taken:
            number += 1
            path = f"{stem} ({number}){suffix}"
        members[path] = content

    seats = person.seats.select_related("campaign")
    viewers = [
        Viewer(c, access.seats_held(person, c), person)
        for c in dict.fromkeys(s.campaign for s in seats)
    ]
    viewers = [v for v in viewers if v.campaign.state != Campaign.State.DELETED or v.is_owner]
    for viewer in viewers:
        name = viewer.campaign.name
        add("campaigns", name, ".json", campaign_file.write(viewer))
        for table in TABLES:
            add("spreadsheets", f"{name} {table}", ".csv", spreadsheet(viewer, table, "csv"))
    for character in characters_of(person).prefetch_related("items"):
        is_held = any(viewer.campaign == character.campaign for viewer in viewers)
        name = character.name + " (deleted)" * bool(character.deleted)
        content = files.write_json(character_file.write(character))
        add(f"characters/{IN_CAMPAIGNS}" if is_held else "characters", name, ".json", content)
    members["README.txt"] = (
        f"Star Lite data for {person.name}, {timezone.localdate()}.\n\nImport this whole file, or "
        "any one file in it, at /import/ on any Star Lite site.\n"
    ).encode()
    return files.write_zip(members)
