"""The tables from which a Colossus is rolled. They are in `fixtures/colossi/`."""

import tomllib
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, TypeAdapter, with_config

from .. import bounds
from ..rulebook import Rulebook

_EXACT = ConfigDict(extra="forbid")
Sentence = Annotated[bounds.Line, Field(min_length=1)]
Sentences = Annotated[tuple[Sentence, ...], Field(min_length=1, max_length=100)]
ShortName = Annotated[bounds.Name, Field(max_length=40)]
_PartOfAShip = Literal["bow", "midships", "wing", "stern"]
_PartOfARobot = Literal["head", "chest", "belly", "shoulder", "arm", "hand", "thigh", "leg", "foot"]
Zone = Literal[_PartOfAShip, _PartOfARobot]


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class RoomKind:
    name: ShortName
    texts: Sentences
    hiding_places: Sentences = ("In a locker",)  # where its salvage may lie
    zones: tuple[Zone, ...] = ()  # with none, it can be anywhere
    is_entrance: bool = False


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Charge:
    """What a Colossus was built to guard."""

    text: Sentence
    hearts: Sentences  # what its Heart is like


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Calamity:
    """What went wrong aboard a Colossus."""

    text: Sentence
    traces: Sentences  # how that shows in a room


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Errand:
    """A reason to go, and the prize that it sends the party to the Heart for."""

    text: Sentence
    prize: bounds.Name
    found: Sentence  # where in the Heart it is
    note: bounds.Line = ""


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Band:
    """Creatures that are met together. The first monster is there even in the smallest band."""

    monsters: Annotated[bounds.Slugs, Field(min_length=1, max_length=3)]
    doings: Sentences
    leads: bool = False  # Its first monster is the faction's one leader, who is met at most once.


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Faction:
    """Occupants who belong together."""

    name: bounds.Name
    aims: Sentences
    signs: Sentences  # how they show in a room where they aren't
    bands: Annotated[tuple[Band, ...], Field(min_length=1, max_length=20)]


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class HazardKind:
    name: ShortName
    sign: Sentence
    effect: Sentence
    expertise: bounds.Slug  # a specialization, or an area


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Find:
    """A piece of salvage."""

    name: bounds.Name
    note: Sentence
    price: Annotated[int, Field(ge=0, le=1_000_000)]  # It sells for half, like anything else.


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Lock:
    text: Sentence
    key: bounds.Name
    found: Sentence  # where the key lies


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Lore:
    """The tables that sites are rolled from. A pack's has only the rows that it adds."""

    names: tuple[ShortName, ...] = ()
    titles: tuple[ShortName, ...] = ()  # which go before a number: Warden Nine
    charges: tuple[Charge, ...] = ()
    calamities: tuple[Calamity, ...] = ()
    errands: tuple[Errand, ...] = ()
    factions: tuple[Faction, ...] = ()
    feuds: tuple[Sentence, ...] = ()  # how two factions stand to each other
    omens: tuple[Sentence, ...] = ()  # for the wanderers' table: things that aren't creatures
    rooms: tuple[RoomKind, ...] = ()
    details: tuple[Sentence, ...] = ()
    hazards: tuple[HazardKind, ...] = ()
    wonders: tuple[Sentence, ...] = ()
    salvage: tuple[Find, ...] = ()
    locks: tuple[Lock, ...] = ()
    hidden_doors: tuple[Sentence, ...] = ()

    def __add__(self, more: "Lore") -> "Lore":
        tables = (table.name for table in fields(self))
        return Lore(**{name: getattr(self, name) + getattr(more, name) for name in tables})


@cache
def our_lore() -> Lore:
    """Return the app's own tables. They are long, so they are read only when first needed."""
    folder = files("rules") / "fixtures" / "colossi"
    tables = {
        name: rows
        for file in folder.iterdir()
        for name, rows in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }
    return _reader().validate_python(tables)


@lru_cache(maxsize=64)
def lore_of(rulebook: Rulebook) -> Lore:
    """Return the app's tables, with the rows that these rules' packs add."""
    return our_lore() + added_by_packs(rulebook)


def added_by_packs(rulebook: Rulebook) -> Lore:
    tables = filter(None, (pack.data().get("colossi") for pack in rulebook.packs))
    return sum(map(_reader().validate_python, tables), Lore())


@cache
def _reader() -> TypeAdapter[Lore]:
    return TypeAdapter(Lore)
