"""The campaign file (docs/formats.md)."""

import base64
import datetime
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import IO, Any

from pydantic import ValidationError

from rules.engine import build as builds
from rules.engine.bounds import MAX_LEVELS
from rules.engine.build import Build
from rules.engine.kit import standard_gear
from rules.engine.packs.reading import MAX_BYTES as MAX_PACK_BYTES
from rules.engine.packs.reading import MAX_PACKS
from rules.engine.refusal import Refusal
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed

from ..access import Viewer
from ..models import Campaign, Change, Fight, Player, Session
from ..models.characters import portrait_tag
from ..models.journal import MAX_PICTURES
from ..presenters.story import present_event
from ..queries.records import (
    SECTIONS,
    Records,
    Row,
    blank_row,
    check_limits,
    dump,
    each_renumbered,
    rulebook_in,
)
from . import files, site_schema
from .campaign_schema import reader
from .values import refusal_for, sheet_faults, slug_fault

FORMAT, VERSION = "starlite-campaign", 1
_OPENING = f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n'.encode()
_LONGEST_LINE = 4 * files.MEGABYTE  # A character with every note full is far shorter.
_ROOM_FOR_PACKS = 2 * MAX_PACKS * MAX_PACK_BYTES  # A file has them with spaces in.
# The rows of each of these sections must differ in these columns.
UNIQUE = {
    "portraits": ("character",),
    "attendance": ("session", "character"),
    "left_out": ("session", "character"),
    "checks": ("session", "character"),
    "answers": ("session", "player"),
    "crew": ("combat", "character"),
    "ships": (),
    "site_pictures": ("site",),
    "rooms": ("site", "number"),
    "doors": ("site", "number"),
    "expeditions": ("table",),
    "links": ("entry", "name", "secret"),
    "pictures": ("tag",),
    "showings": ("tag",),
}


class Omission(StrEnum):
    """What a file leaves out, so as to be small enough to import."""

    OLD_TEXTS = "old_texts"
    HISTORY = "history"
    PORTRAITS = "portraits"
    PICTURES = "pictures"
    TEXTS = "texts"


_OMISSIONS = {
    Omission.OLD_TEXTS: "the earlier versions of long notes",
    Omission.HISTORY: "the oldest activity, rolls and fight logs",
    Omission.PORTRAITS: "some of the portraits' sharpness",
    Omission.PICTURES: "some of the sharpness of pictures and maps",
    Omission.TEXTS: "the ends of the longest notes",
}


@dataclass
class Export:
    """A campaign on its way into a file."""

    records: dict[str, Sequence[Row]]
    seat: int | None  # of whoever is exporting it
    omitted: set[Omission] = field(default_factory=set)


def tell_omissions(omitted: Collection[str]) -> list[str]:
    """Return a sentence about what was left out, or none if nothing was."""
    things = [words for kind, words in _OMISSIONS.items() if kind in omitted]
    if not things:
        return []
    return [
        f"To be small enough to import, the campaign's file leaves out {'; '.join(things)}. "
        "The original campaign's Export page offers a complete copy."
    ]


def seat_of(viewer: Viewer) -> int | None:
    """Return the viewer's own seat. A referee may hold players' seats as well."""
    person = viewer.person.pk if viewer.person else None

    def closeness(seat: Player) -> tuple[bool, bool, bool]:
        return seat.role == Player.Role.OWNER, seat.is_referee, seat.account_id == person

    return max(viewer.seats, key=closeness).pk if viewer.seats else None


def write(viewer: Viewer) -> bytes:
    """Return the complete file, whatever its size."""
    return b"".join(lines(Export(dict(dump(viewer)), seat_of(viewer))))


def lines(export: Export) -> Iterator[bytes]:
    """Yield the file in pieces. It has a row to a line, so that it can be read in pieces too."""
    seats = [row["id"] for row in export.records["players"]]
    records = dict(each_renumbered(export.records))
    [campaign] = records.pop("campaign")
    del campaign["id"]
    yield _OPENING + f'  "campaign": {_json(campaign)}'.encode()
    if export.seat in seats:
        yield f',\n  "seat": {seats.index(export.seat) + 1}'.encode()
    if export.omitted:
        yield f',\n  "omitted": {json.dumps(sorted(export.omitted))}'.encode()
    for name, rows in records.items():
        yield f',\n  "{name}": ['.encode()
        for place, row in enumerate(rows):
            yield f"{',' if place else ''}\n    {_json(row)}".encode()
        yield b"\n  ]" if export.records[name] else b"]"
    yield b"\n}\n"


def parse_by_line(source: IO[bytes], allowance: files.Allowance, *, with_rows: bool = True) -> Any:
    """Return the data in a file that `lines` wrote, without ever holding all of its text.

    Without its rows, it is charged to the allowance all the same.
    """
    not_ours = Refusal(
        f"it is over the limit of {files.MAX_BYTES // files.MEGABYTE} MB, which only a campaign "
        "file exactly as it was exported may pass."
    )
    if source.read(len(_OPENING)) != _OPENING:
        raise not_ours
    outline = bytearray(_OPENING + source.readline(_ROOM_FOR_PACKS))  # the campaign's own row
    rows, section, longest_outline = defaultdict(list), "", len(outline) + _LONGEST_LINE
    if not outline.endswith(b"\n"):
        raise not_ours
    while line := source.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE or len(outline) > longest_outline:
            raise not_ours
        if line.startswith(b"    {"):
            text = line.rstrip(b",\r\n").decode()
            if with_rows:
                rows[section].append(files.parse_json(text, allowance))
            else:
                files.charge_json(text, allowance)
        else:
            outline += line
            if opening := re.fullmatch(rb'  "(\w+)": \[\n', line):
                section = opening[1].decode()
    return files.parse_json(outline.decode(), allowance) | rows


def _json(row: Row) -> str:
    def plain(value: Any) -> str:
        is_date = isinstance(value, datetime.date)
        return str(value.isoformat()) if is_date else base64.b64encode(value).decode()

    # PostgreSQL reorders the keys of a stored object.
    ordered = {
        k: json.loads(json.dumps(v, sort_keys=True)) if isinstance(v, dict | list) else v
        for k, v in row.items()
    }
    return json.dumps(ordered, ensure_ascii=False, default=plain)


def read(data: dict[str, Any], allowance: files.Allowance | None = None) -> Records:
    """Return the rows, checked. Columns that the file leaves out are charged to `allowance`."""
    if data.get("version") != VERSION or isinstance(data["version"], bool):
        raise Refusal(f"the file is version {data.get('version')!r}; this release reads {VERSION}.")
    if unknown := data.keys() - {"format", "version", "seat", "omitted", *SECTIONS}:
        raise Refusal(f"a campaign file has no {listed(map(ascii, sorted(unknown)), 'or')}.")
    if not isinstance(data.get("campaign"), dict):
        raise Refusal("the file has no “campaign”.")
    data = data | {"campaign": [data["campaign"] | {"id": 1}]}
    records: Records = {}
    for name, section in SECTIONS.items():
        given = data.get(name, [])
        if allowance and isinstance(given, list):
            widths = (len(row) for row in given if isinstance(row, dict))
            allowance.spend(values=sum(max(len(section.fields) - width, 0) for width in widths))
        try:
            records[name] = reader(name).validate_python(given)
            for place, row in enumerate(records[name]):
                records[name][place] = blank_row(name) | row
        except ValidationError as error:
            raise refusal_for(error, name) from error
    check_limits(records)
    if fault := next(_broken_links(records), "") or next(_contradictions(records), ""):
        raise Refusal(f"{fault}.")
    seats = [row["id"] for row in records["players"] if not row["left"]]
    if "seat" in data and (type(data["seat"]) is not int or data["seat"] not in seats):
        raise Refusal("seat: should be the id of a player who hasn't left.")
    if not isinstance(data.get("omitted", []), list):
        raise Refusal("omitted: should be a list.")
    pictures = {row["character"]: row["jpeg"] for row in records["portraits"]}
    for character in records["characters"]:
        character["portrait_tag"] = portrait_tag(pictures.get(character["id"]))
    if records["campaign"][0]["state"] == Campaign.State.DELETED:
        records["campaign"][0]["state"] = Campaign.State.ACTIVE
    return records


def _broken_links(records: Records) -> Iterator[str]:
    ids = {name: {row["id"] for row in rows} for name, rows in records.items()}
    for name, rows in records.items():
        for columns in {("id",), UNIQUE.get(name, ("id",))}:
            if len({tuple(row[column] for column in columns) for row in rows}) < len(rows):
                yield f"{name}: two rows have the same {listed(columns) or 'place'}"
        for link, into in SECTIONS[name].links.items():
            for row in rows:
                if row[link] is not None and row[link] not in ids[into]:
                    yield f"{name}, id {row['id']}: there is no {link} {row[link]}"


def _contradictions(records: Records) -> Iterator[str]:
    if sum(row["role"] == Player.Role.OWNER and not row["left"] for row in records["players"]) != 1:
        yield "players: exactly one must be the owner"
    under_way: dict[str, Callable[[Row], bool]] = {
        "sessions": lambda row: row["state"] == Session.State.LIVE,
        "fights": lambda row: row["state"] == Fight.State.LIVE,
        "ship_combats": lambda row: not row["ending"],
    }
    for name, is_under_way in under_way.items():
        tables = Counter(row.get("table") for row in records[name] if is_under_way(row))
        if max(tables.values(), default=0) > 1:
            yield f"{name}: more than one is under way"
    if records["ship_combats"] and not records["ships"]:
        yield "ship_combats: there is no ship"
    fighting = Counter((row["fight"], row["character"]) for row in records["combatants"])
    if any(count > 1 and character for (_, character), count in fighting.items()):
        yield "combatants: a character is in one fight twice"
    if len(records["pictures"]) > MAX_PICTURES:
        yield f"pictures: that is over a campaign's limit of {MAX_PICTURES}"
    yield from site_schema.contradictions(records)
    rulebook = rulebook_in(records)
    for name, rows in records.items():
        for row in rows:
            if fault := _fault_in(name, row, rulebook):
                yield f"{name}, id {row['id']}: {fault}"


def _fault_in(section: str, row: Row, rulebook: Rulebook) -> str:
    match section:
        case "campaign" | "players" if not row["name"]:
            return "it needs a name"
        case "characters":
            if (
                not row["name"]
                or not row["player"]
                or (row["character_class"] and not row["archetype"])
            ):
                return "it needs a name and a player, and an archetype if it has a class"
            build = Build.of(row, rulebook)
            # A stand-in may keep a level that the campaign's packs no longer have.
            is_only_a_name = build == build.with_choices({"name": build.name, "level": build.level})
            is_excused = is_only_a_name and 1 <= build.level <= MAX_LEVELS
            faults = [] if is_excused else builds.unreadable(build)
            return "; ".join([*faults, *sheet_faults(row, rulebook)])
        case "items" if fault := slug_fault(row["slug"], standard_gear(rulebook)):
            return f"its slug {fault}"
        case "portraits" | "pictures" if not row["jpeg"]:
            return "it holds no picture"
        case "showings" if _given(row, "entry", "picture") != 1:
            return "it must be of one entry or one picture"
        case "sessions" if row["state"] == Session.State.CLOSED and not row["outcome"]:
            return "a closed session needs an outcome"
        case "sessions" if row["state"] == Session.State.PLANNED and not row["starts"]:
            return "a planned session needs a time"
        case "fights" if row["state"] == Fight.State.LIVE and not (row["turn"] and row["first"]):
            return "a live fight needs a turn"
        case "combatants" if _given(row, "character", "book_monster", "own_monster") != 1:
            return "it must be one character or one monster"
        case "steps" if _given(row, "fight", "ship_combat") != 1:
            return "it must be in one fight or one ship combat"
        case "changes" if not _can_be_told(row):
            return "its “before” and “after” don't suit its kind"
    return ""


def _given(row: Row, *columns: str) -> int:
    return sum(bool(row[column]) for column in columns)


def _can_be_told(row: Row) -> bool:
    """Return whether a change from a file can be shown.

    Its facts have a different shape for each kind, so the test is to tell it as a page would.
    """
    facts = {name: row[name] for name in ("kind", "before", "after")}
    try:
        present_event(Change(**facts, session=Session()))
        text = json.dumps(facts, ensure_ascii=False, allow_nan=False).encode()
    except (TypeError, ValueError, AttributeError):
        return False
    return b"\\u0000" not in text.replace(b"\\\\", b"")
