"""The pack file (docs/formats.md)."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files as package_files
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter

from rules.engine import book, bounds
from rules.engine.house_rules import check_setting
from rules.engine.packs import reading
from rules.engine.packs.compiling import read_entry
from rules.engine.packs.contradictions import complaints_about
from rules.engine.packs.editing import Packs
from rules.engine.packs.faults import Fault, Faulty, checked, refuse_any, unknown
from rules.engine.packs.layers import fields_of
from rules.engine.packs.pack import Pack, Row
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK, SECTIONS
from rules.engine.tools import read_rows

from ..actions.own_rules import Offer
from ..models import Campaign
from ..models.fights import UNSTORED_FIELDS
from ..queries.pack_extras import Extras, extras_of
from ..queries.rule_changes import workshop_of
from ..queries.versions import Facts
from . import files

MOST_LINES = 200  # in a table, as its form allows
Lines = Annotated[tuple[bounds.Name, ...], Field(max_length=MOST_LINES)]
_T = TypeVar("_T")
_NOT_RULES = ("$schema", "includes", "tables", "quirks", "downtime", "house_rules")


@dataclass(frozen=True, kw_only=True)
class TableEntry:
    slug: bounds.Slug = ""
    name: bounds.Name
    lines: Annotated[Lines, Field(min_length=1)]
    secret: bool = False


_TABLE, _LINES, _ROWS = TypeAdapter(TableEntry), TypeAdapter(Lines), TypeAdapter(list[Row])


def read(content: bytes) -> tuple[Offer, list[str]]:
    """Return what the file holds, and anything to tell about how it was read.

    Its entries aren't checked yet, since they may build on other packs.
    """
    if len(content) > files.MAX_BYTES:
        raise reading.too_large()
    text, encoding = files.decode(content)
    if not text.strip():
        raise Refusal("the file is empty.")
    data = files.parse_json(text)
    includes = data.get("includes") if isinstance(data, dict) else None
    if len(content) > reading.MAX_BYTES * (1 + len(includes if isinstance(includes, list) else ())):
        raise reading.too_large()
    return from_data(data), files.encoding_notices(encoding)


def from_data(data: Any) -> Offer:
    reading.check_format(data)
    data = {key: value for key, value in data.items() if value is not None}
    rules = {key: value for key, value in data.items() if key not in _NOT_RULES}
    whole = reading.read_pack(rules, also_known=_NOT_RULES)
    tables = checked(_ROWS, data.get("tables", []), "tables")
    reading.check_count(len(tables) + sum(len(rules.get(section, ())) for section in SECTIONS))
    monsters = rules.get("monsters", [])
    amended = [row for row in monsters if row["slug"] in book.MONSTERS]
    extras = Extras(
        monsters=[_monster(row, whole) for row in monsters if row["slug"] not in book.MONSTERS],
        tables=[_table(row, number) for number, row in enumerate(tables, 1)],
        quirks=checked(_LINES, data.get("quirks", []), "quirks"),
        downtime=checked(_LINES, data.get("downtime", []), "downtime"),
        house_rules=_house_rules(data.get("house_rules", {})),
    )
    slugs = [row["slug"] for row in monsters]
    refuse_any(Fault("monsters", s, "", "is listed twice") for s in slugs if slugs.count(s) > 1)
    packs: Packs = (Pack.of(whole.data() | {"monsters": amended}),)
    for each in reversed(_each_pack(data.get("includes", []), "includes", _included)):
        packs, extras = each.packs + packs, each.extras.then(extras)
    return Offer(packs, extras)


def _included(data: Any) -> Offer:
    if isinstance(data, dict) and data.get("includes"):
        raise Refusal("an included pack can't include others. List them all together.")
    return from_data(data)


def carried(data: Any) -> Packs:
    """Return the packs that a character's or a campaign's file carries."""
    return tuple(_each_pack(data, "packs", _only_rules))


def _only_rules(data: Any) -> Pack:
    pack = reading.read_pack(data)
    slugs = (row["slug"] for row in pack.data().get("monsters", ()))
    text = "a carried pack can only amend the book's monsters"
    refuse_any(Fault("monsters", slug, "", text) for slug in slugs if slug not in book.MONSTERS)
    return pack


def _each_pack(data: Any, where: str, read_one: Callable[[Any], _T]) -> list[_T]:
    if not isinstance(data, list):
        raise Refusal(f"{where}: should be a list.")
    if len(data) > reading.MAX_PACKS:
        raise Refusal(f"{where}: is over the limit of {reading.MAX_PACKS} packs.")
    found = []
    for number, each in enumerate(data, 1):
        try:
            found.append(read_one(each))
        except Refusal as refusal:
            raise Refusal(f"{where}, pack {number}: {refusal}") from refusal
    return found


def _monster(row: Row, pack: Pack) -> Facts:
    slug, allowed = row["slug"], fields_of(book.Monster)
    if not pack.owns(slug):
        text = f"{unknown(slug, book.MONSTERS, 'monster')}. A new one's starts with “{pack.id}.”"
        raise Faulty([Fault("monsters", slug, "slug", text)])
    strays = (name for name in row if name not in allowed)
    refuse_any(Fault("monsters", slug, name, unknown(name, allowed, "field")) for name in strays)
    monster = read_entry("monsters", {k: v for k, v in row.items() if v is not None})
    refuse_any(Fault("monsters", slug, *complaint) for complaint in complaints_about(monster, BOOK))
    facts = {name: value for name, value in asdict(monster).items() if name not in UNSTORED_FIELDS}
    words = (row.get(name) for name in ("notes", "fiction", "ruling", "critical_banish"))
    return facts | {"specials": list(facts["specials"]), "notes": "\n".join(filter(None, words))}


def _table(row: Row, number: int) -> Facts:
    entry = str(row.get("name") or f"entry {number}")
    allowed = list(TableEntry.__annotations__)
    strays = (name for name in row if name not in allowed)
    refuse_any(Fault("tables", entry, name, unknown(name, allowed, "field")) for name in strays)
    table = checked(_TABLE, row, "tables", entry)
    try:
        read_rows(table.lines)
    except Refusal as refusal:
        raise Faulty([Fault("tables", entry, "lines", str(refusal).rstrip("."))]) from refusal
    return {"name": table.name, "lines": list(table.lines), "secret": table.secret}


def _house_rules(given: Any) -> Facts:
    if not isinstance(given, dict):
        raise Faulty([Fault("house_rules", "", "", "should be an object")])
    refuse_any(_setting_faults(given))
    return given


def _setting_faults(given: Facts) -> Iterator[Fault]:
    kinds = {bool: "true or false", int: "a whole number", str: "text"}
    for slug, value in given.items():
        if slug not in book.SETTINGS:
            yield Fault("house_rules", "", slug, unknown(slug, book.SETTINGS, "setting"))
        elif type(value) is not (kind := type(book.SETTINGS[slug].default)):
            yield Fault("house_rules", "", slug, f"should be {kinds[kind]}")
        else:
            try:
                check_setting(slug, value)
            except Refusal as refusal:
                yield Fault("house_rules", "", slug, str(refusal).rstrip("."))


def write(campaign: Campaign, *, rules_only: bool = False) -> bytes:
    """Return the campaign's own pack, which includes those that it has imported."""
    workshop = workshop_of(campaign)
    data = Pack.of(workshop.data).data()
    extras = Extras() if rules_only else extras_of(campaign)
    monsters = [
        {"slug": f"{data['id']}.monster-{number}"}
        | {k: v for k, v in facts.items() if v is not None and k not in UNSTORED_FIELDS}
        for number, facts in enumerate(extras.monsters, 1)
    ]
    data |= asdict(extras) | {"monsters": [*data.get("monsters", ()), *monsters]}
    data["includes"] = [pack.data() for pack in workshop.beneath]
    content = files.write_json({key: value for key, value in data.items() if value})
    try:
        read(content)
    except Refusal as refusal:
        advice = "" if rules_only else " Export the rules alone, without monsters and tables."
        raise Refusal(f"That file couldn't be imported again, since {refusal}{advice}") from refusal
    return content


@cache
def shipped() -> dict[str, bytes]:
    """Return the packs that come with Star Lite, by id."""
    folder = package_files("rules") / "packs"
    names = sorted(file.name for file in folder.iterdir() if file.name.endswith(".json"))
    return {name.removesuffix(".json"): (folder / name).read_bytes() for name in names}
