"""The campaign file (docs/formats.md)."""

import base64
import datetime
import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import ValidationError

from rules.engine import build as builds
from rules.engine.build import Build
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from ..access import Viewer
from ..models import Campaign, Change, Fight, Player, Session
from ..models.characters import portrait_tag
from ..presenters.story import present_event
from ..queries.records import SECTIONS, Records, Row, blank_row, check_limits, dump, renumbered
from .campaign_schema import reader
from .values import refusal_for

FORMAT, VERSION = "starlite-campaign", 1
# The rows of each of these sections must differ in these columns.
UNIQUE = {
    "portraits": ("character",),
    "attendance": ("session", "character"),
    "left_out": ("session", "character"),
    "checks": ("session", "character"),
    "answers": ("session", "player"),
    "crew": ("combat", "character"),
    "ships": (),
}


def write(viewer: Viewer) -> bytes:
    """A row to a line, which keeps a long campaign small and easy to compare."""
    records = renumbered(dump(viewer))
    [campaign] = records.pop("campaign")
    del campaign["id"]
    parts = [f'"format": "{FORMAT}"', f'"version": {VERSION}', f'"campaign": {_json(campaign)}']
    for name, rows in records.items():
        lines = ",".join(f"\n    {_json(row)}" for row in rows)
        parts.append(f'"{name}": [{lines}' + ("\n  ]" if rows else "]"))
    return ("{\n  " + ",\n  ".join(parts) + "\n}\n").encode()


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


def read(data: dict[str, Any]) -> Records:
    if data.get("version") != VERSION or isinstance(data["version"], bool):
        raise Refusal(f"the file is version {data.get('version')!r}; this release reads {VERSION}.")
    if unknown := data.keys() - {"format", "version", *SECTIONS}:
        raise Refusal(f"a campaign file has no {listed(map(ascii, sorted(unknown)), 'or')}.")
    if not isinstance(data.get("campaign"), dict):
        raise Refusal("the file has no “campaign”.")
    data = data | {"campaign": [data["campaign"] | {"id": 1}]}
    records: Records = {}
    for name in SECTIONS:
        try:
            records[name] = [
                blank_row(name) | row for row in reader(name).validate_python(data.get(name, []))
            ]
        except ValidationError as error:
            raise refusal_for(error, name) from error
    check_limits(records)
    if fault := next(_broken_links(records), "") or next(_contradictions(records), ""):
        raise Refusal(f"{fault}.")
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
        if sum(map(is_under_way, records[name])) > 1:
            yield f"{name}: more than one is under way"
    if records["ship_combats"] and not records["ships"]:
        yield "ship_combats: there is no ship"
    fighting = Counter((row["fight"], row["character"]) for row in records["combatants"])
    if any(count > 1 and character for (_, character), count in fighting.items()):
        yield "combatants: a character is in one fight twice"
    for name, rows in records.items():
        for row in rows:
            if fault := _fault_in(name, row):
                yield f"{name}, id {row['id']}: {fault}"


def _fault_in(section: str, row: Row) -> str:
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
            return "; ".join(builds.unreadable(Build.of(row)))
        case "portraits" if not row["jpeg"]:
            return "it holds no picture"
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
    """A change's facts have a shape for each kind, so the test is to tell it as a page would."""
    facts = {name: row[name] for name in ("kind", "before", "after")}
    try:
        present_event(Change(**facts, session=Session()))
        text = json.dumps(facts, ensure_ascii=False, allow_nan=False).encode()
    except (TypeError, ValueError, AttributeError):
        return False
    return b"\\u0000" not in text.replace(b"\\\\", b"")
