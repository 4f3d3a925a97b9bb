"""From parsed JSON to a pack. Its entries are checked later, against the rules beneath it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from .. import bounds
from ..refusal import Refusal
from ..rulebook import SECTIONS
from ..sites.lore import Lore
from .faults import Fault, Faulty, checked, refuse_any, unknown
from .pack import FORMAT, VERSION, Pack

MEGABYTE = 1024**2
MAX_BYTES, MAX_ENTRIES, MAX_PACKS, MAX_ID = MEGABYTE, 500, 20, 30
MAX_ADVENTURES = 999
_Words = Annotated[tuple[bounds.Name, ...], Field(max_length=1_000)]
# A given name and a family name together must fit in a character's name.
_Halves = Annotated[
    tuple[Annotated[bounds.Name, Field(max_length=40)], ...], Field(max_length=1_000)
]


@dataclass(frozen=True)
class MoreNames:
    """What the dice may choose, besides the book's."""

    given: _Halves = ()
    family: _Halves = ()
    detects: _Words = ()
    species: dict[str, _Words] = field(default_factory=dict)  # by archetype


@dataclass(frozen=True)
class Cover:
    """The part of a pack that isn't its entries."""

    id: Annotated[str, Field(max_length=MAX_ID, pattern=rf"^{bounds.WORD}$")]
    name: bounds.Name
    description: bounds.Paragraph = ""
    author: bounds.Line = ""
    level_at: dict[str, Annotated[int, Field(ge=0, le=MAX_ADVENTURES)]] = field(
        default_factory=dict
    )
    hide: bounds.Slugs = ()
    show: bounds.Slugs = ()  # what an earlier pack hides
    names: MoreNames = MoreNames()
    colossi: Lore = field(default_factory=Lore)


_COVER = TypeAdapter(Cover)
KEYS = ("format", "version", *(each.name for each in fields(Cover)), *SECTIONS)


def check_format(data: Any) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Refusal(f'this is not a pack file: it needs "format": "{FORMAT}".')
    if "version" not in data:
        raise Refusal(f'the file needs "version": {VERSION}.')
    if type(data["version"]) is not int or data["version"] != VERSION:
        version = ascii(data["version"])[:20]
        raise Refusal(f"the file is version {version}; this release reads {VERSION}.")


def read_pack(data: Any, also_known: Collection[str] = ()) -> Pack:
    """Return a pack from a file's data, or refuse it if it is misshapen or too large.

    `also_known` are sections that the caller has taken out, for naming what a typo may mean.
    """
    check_format(data)
    data = {key: value for key, value in data.items() if value is not None}
    refuse_any(_misshapen(data, also_known))
    check_count(sum(len(data.get(section, ())) for section in SECTIONS))
    cover = cover_of(data)
    pack = Pack.of(data | {"name": cover.name})
    try:
        size = len(pack.text.encode())
    except UnicodeEncodeError as error:
        raise Refusal("the pack holds a character that can't be stored.") from error
    if size > MAX_BYTES:
        raise too_large()
    return pack


def too_large() -> Refusal:
    return Refusal(f"the pack is over the limit of {MAX_BYTES // MEGABYTE} MB.")


def check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise Refusal(
            f"the pack has {entries:,} entries, which is over the limit of {MAX_ENTRIES}."
        )


def cover_of(data: Mapping[str, Any]) -> Cover:
    cover = checked(_COVER, {key: data[key] for key in data if key not in SECTIONS}, "")
    names = [each.name for each in fields(MoreNames)]
    if strays := [key for key in data.get("names", ()) if key not in names]:
        raise Faulty(Fault("names", "", "", unknown(key, names, "list")) for key in strays)
    return cover


def _misshapen(data: Mapping[str, Any], also_known: Collection[str]) -> Iterator[Fault]:
    for key, rows in data.items():
        if key not in KEYS:
            yield Fault("", "", "", unknown(key, (*KEYS, *also_known), "section"))
        elif key in SECTIONS and not isinstance(rows, list):
            yield Fault(key, "", "", "should be a list")
        elif key in SECTIONS:
            for number, row in enumerate(rows, 1):
                if not isinstance(row, dict):
                    yield Fault(key, f"entry {number}", "", "should be an object")
                elif not isinstance(row.get("slug"), str):
                    yield Fault(
                        key,
                        f"entry {number}",
                        "slug",
                        "is needed" if row.get("slug") is None else "should be text",
                    )
