"""A site as JSON, as a picture and as a printed adventure (docs/formats.md)."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.template.loader import render_to_string

from rules.engine import book
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.rulebook import BOOK
from rules.engine.sites.colossus import roll_colossus
from rules.engine.sites.measures import USUAL_DANGER, USUAL_SIZE
from rules.engine.sites.site import OPEN, Door, Room, Site

from ..presenters import site_key
from ..presenters.site_map import SIGNS, draw, handout, sign_file
from ..queries.seeded_dice import seeded_dice
from ..queries.sites import Chart
from .paper import site_pdf

FORMATS = ("json", "svg", "pdf")
MAX_SEED = 2**63 - 1
SEEDS_HANDED_OUT = 1_000_000  # so that one is short enough to read out


def colossus_of(seed: int, size: str = USUAL_SIZE, danger: str = USUAL_DANGER) -> Site:
    return roll_colossus(seeded_dice(seed), size, danger)


def as_data(plan: Site) -> dict[str, Any]:
    rooms = [_room_data(room, plan) for room in plan.rooms]
    data = asdict(plan) | {"rooms": rooms, "doors": list(map(_door_data, plan.doors))}
    plain: dict[str, Any] = json.loads(json.dumps(data))
    return plain


def _room_data(room: Room, plan: Site) -> dict[str, Any]:
    values = asdict(room)
    keys = [door.number for door in plan.keys_in(room.number)]
    return {"id": values.pop("number"), **values, "keys": keys}


def _door_data(door: Door) -> dict[str, Any]:
    values = asdict(door)
    ends = {"id": values.pop("number"), "from": values.pop("start"), "to": values.pop("end")}
    return ends | values


def as_json(data: Any) -> bytes:
    return json.dumps(data, ensure_ascii=False, indent=2).encode() + b"\n"


def as_svg(plan: Site, picture: tuple[bytes, int, int] | None = None) -> bytes:
    return _svg(Chart(plan), picture)


def _svg(chart: Chart, picture: tuple[bytes, int, int] | None = None) -> bytes:
    context: dict[str, Any] = {"map": draw(chart, picture=picture and picture[1:])}
    if picture:
        context["picture_address"] = f"data:image/jpeg;base64,{b64encode(picture[0]).decode()}"
    return render_to_string("sites/paper_map.svg", context).encode()


def as_pdf(
    plan: Site,
    paper: str,
    monsters: Sequence[book.Monster],
    rules: HouseRules = DEFAULT_RULES,
    *,
    picture: tuple[bytes, int, int] | None = None,
    notes: dict[int, str] | None = None,
) -> bytes:
    """Return the adventure, and after it the players' map on a page of its own."""
    rooms = [
        _paragraphs(each, (notes or {}).get(each.room.number, ""))
        for each in site_key.keyed(Chart(plan))
    ]
    drawing = draw(Chart(plan), picture=picture and picture[1:])
    page = {
        "facts": [[label, text] for _, label, text in site_key.facts_of(plan) if text],
        "is_drawn_by_hand": picture is not None,
        "is_wide": drawing.width > 1.5 * drawing.height,
        "signs": [[f"{kind}.svg", SIGNS[kind].label] for kind, _ in drawing.signs],
        "rooms": rooms,
        "wanderers": [[f"{span}.", text] for span, text in site_key.wanderers_of(plan)],
        "wandering": site_key.tell_wandering(rules),
        "monsters": [[monster.name, site_key.stat_line(monster)] for monster in monsters],
    }
    bare = Chart(Site(name=plan.name, kind=plan.kind)) if picture else handout(plan)
    maps = {"map.svg": as_svg(plan, picture), "handout.svg": _svg(bare, picture)}
    maps |= {f"{kind}.svg": sign_file(kind) for kind, _ in drawing.signs}
    return site_pdf(plan.name, paper, page, maps)


def _paragraphs(keyed: site_key.KeyedRoom, note: str) -> dict[str, Any]:
    room = keyed.room
    parts = [
        [f"{keyed.monsters}.", f"{room.doing} {keyed.odds}"] if room.monsters else None,
        ["Hazard.", room.hazard] if room.hazard else None,
        ["Wonder.", room.wonder] if room.wonder else None,
        [f"{room.hiding_place or 'Salvage'}:", " ".join(keyed.finds)] if room.has_salvage else None,
        *(
            [
                f"{door.key_place or 'Here'}:",
                f"{door.key or 'The key'}, for door {door.start}–{door.end}.",
            ]
            for door in keyed.keys
        ),
        *(
            [f"Door to {way.to.number}, {way.door.kind}.", f"{way.door.text} {way.where_key_is}"]
            for way in keyed.ways
            if (way.door.kind != OPEN or way.door.text) and way.door.start == room.number
        ),
        ["Note.", note] if note else None,
    ]
    heading = f"{room.number} {room.name}"
    return {"heading": heading, "text": room.text, "parts": list(filter(None, parts))}


def colossus_data(seed: int, size: str, danger: str) -> dict[str, Any]:
    return {"seed": seed, "size": size} | as_data(colossus_of(seed, size, danger))


def colossus_file(seed: int, size: str, danger: str, format: str, paper: str) -> bytes:
    if format == "json":
        return as_json(colossus_data(seed, size, danger))
    plan = colossus_of(seed, size, danger)
    if format == "svg":
        return as_svg(plan)
    return as_pdf(plan, paper, site_key.monsters_in_site(plan, BOOK))
