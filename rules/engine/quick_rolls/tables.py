"""The tables behind the quick rolls. They are in `fixtures/quick_rolls/`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from pydantic import ConfigDict, TypeAdapter, with_config

from .. import bounds

_EXACT = ConfigDict(extra="forbid")
Sentences = tuple[bounds.Line, ...]


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Trade:
    name: bounds.Name
    mettle: str
    offer: bounds.Line  # what someone in this trade can do for the party


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Mettle:
    """How well a person fights."""

    hit_dice: int
    defense: int
    damage: bounds.SomeDice
    attack: str
    specials: bounds.Slugs = ()


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Task:
    name: bounds.Name
    text: bounds.Line
    catch: bounds.Line


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Rumour:
    name: bounds.Name
    text: bounds.Line
    truth: bounds.Line


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Hull:
    text: bounds.Line
    bonus: int
    repairs: int


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Body:
    name: bounds.Name
    text: bounds.Line
    hit_dice: tuple[int, ...]
    defense: int
    attack: str
    damage: bounds.SomeDice = "1d6"
    move: int
    flying: int | None = None


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Strain:
    """What sets a monster apart from others of its shape."""

    name: bounds.Name
    text: bounds.Line
    special: str = ""
    outer_darkness: bool = False
    surprise_on: int | None = None


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Tables:
    trades: tuple[Trade, ...]
    mettles: dict[str, Mettle]
    manners: Sentences
    wants: Sentences

    tasks: tuple[Task, ...]
    patrons: Sentences
    fees: tuple[int, ...]
    sweeteners: Sentences

    rumours: tuple[Rumour, ...]
    tellers: Sentences

    port_names: tuple[bounds.Name, ...]
    places: Sentences
    customs: Sentences
    troubles: Sentences
    bargains: Sentences

    ship_names: tuple[bounds.Name, ...]
    hulls: tuple[Hull, ...]
    captains: Sentences
    purposes: Sentences
    weaknesses: Sentences

    bodies: tuple[Body, ...]
    strains: tuple[Strain, ...]
    habits: Sentences
    banes: Sentences
    banish_defenses: tuple[int, ...]


@cache
def our_tables() -> Tables:
    """Return the tables. They are long, so they are read only when first needed."""
    folder = files("rules") / "fixtures" / "quick_rolls"
    tables = {
        name: rows
        for file in folder.iterdir()
        for name, rows in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }
    return TypeAdapter(Tables).validate_python(tables)
