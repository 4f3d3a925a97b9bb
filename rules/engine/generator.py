"""Builds that the player doesn't have to choose: rolled, or ready-made."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from . import book
from .build import CATALOG, Build, Choice, archetypes_for, choices, choices_in, needs_detects
from .dice import Dice, pick
from .variety import least_used


def ready_made(slug: str) -> Build:
    entry = book.READY_MADE[slug]
    return Build.of(entry.choices | {"name": entry.name})


def roll_name(dice: Dice, names_in_use: Collection[str] = ()) -> str:
    """Return a name that isn't in use, and that shares neither half with one while it can."""
    taken = {name.casefold() for name in names_in_use}
    halves = Counter(word for name in taken for word in name.split())
    given = pick(least_used(book.NAMES.given, halves), dice)
    free = [family for family in book.NAMES.family if f"{given} {family}".casefold() not in taken]
    return f"{given} {pick(least_used(free or book.NAMES.family, halves), dice)}"


def roll_one(build: Build, key: str, dice: Dice, names_in_use: Collection[str] = ()) -> Build:
    """Roll one choice afresh. Later choices may then need revising."""
    if key == "name":
        return replace(build, name=roll_name(dice, [*names_in_use, build.name]))
    if key == "detects":
        return replace(build, detects=pick(book.NAMES.detects, dice))
    for choice in choices(build):
        if choice.key == key:
            others = tuple(s for s in build.picks(choice.field) if s not in choice.options)
            return _fill(build.with_picks(choice.field, others), choice, dice)
    return build


def roll_rest(build: Build, dice: Dice, names_in_use: Collection[str] = ()) -> Build:
    """Fill every open choice, and keep those already made."""
    if not build.archetype:
        class_ = build.character_class or pick(tuple(book.CLASSES), dice)
        archetype = pick(archetypes_for(class_), dice).slug
        species = build.species or pick(book.NAMES.species.get(archetype, ("",)), dice)
        build = replace(build, archetype=archetype, character_class=class_, species=species)
    for field in CATALOG:
        for choice in choices_in(build, field):
            build = _fill(build, choice, dice)
    if needs_detects(build) and not build.detects:
        build = roll_one(build, "detects", dice)
    return build if build.name else roll_one(build, "name", dice, names_in_use)


def _fill(build: Build, choice: Choice, dice: Dice) -> Build:
    for _ in range(0 if choice.optional else choice.open_places(build)):
        held = build.picks(choice.field)
        free = [slug for slug in choice.options if slug not in held]
        build = build.with_picks(choice.field, (*held, pick(free, dice)))
    return build
