"""The numbers of a Colossus, from `fixtures/exploring.toml`."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from pydantic import TypeAdapter


@dataclass(frozen=True)
class Physique:
    """How many rooms there are in each part of a robot."""

    trunk: tuple[int, ...]
    arm: int
    leg: int


@dataclass(frozen=True)
class Size:
    rooms: tuple[int, int]
    loops: int
    locked: int
    hidden: int
    factions: int
    ships: tuple[tuple[int, ...], ...]
    robots: tuple[Physique, ...]


@dataclass(frozen=True)
class Exploring:
    wanderers_die: int
    doors_to_heart: int
    usual_party: tuple[str, ...]
    one_in: dict[str, int]
    credits: str
    hearts_credits: str
    sizes: dict[str, Size]
    dangers: dict[str, tuple[int, int]]


_TEXT = (files("rules") / "fixtures" / "exploring.toml").read_text(encoding="utf-8")
EXPLORING = TypeAdapter(Exploring).validate_python(tomllib.loads(_TEXT)["exploring"])
SIZES, DANGERS = EXPLORING.sizes, EXPLORING.dangers
USUAL_SIZE, USUAL_DANGER = "medium", "fair"
