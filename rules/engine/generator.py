"""Builds that the player doesn't have to choose: rolled, or ready-made."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from . import book
from .amend import revise
from .build import (
    CATALOG,
    Build,
    Choice,
    archetypes_for,
    choices,
    choices_in,
    hidden_picks,
    missing,
    needs_detects,
    problems,
)
from .dice import Dice, pick
from .rulebook import BOOK, Rulebook
from .variety import least_used


def ready_made(slug: str, rulebook: Rulebook = BOOK) -> Build:
    entry = book.READY_MADE[slug]
    return Build.of(entry.choices | {"name": entry.name}, rulebook)


@lru_cache(maxsize=64)
def ready_made_under(rulebook: Rulebook) -> dict[str, Build]:
    """Return the ready-made characters that these rules allow just as they are, by slug."""
    every = {slug: ready_made(slug, rulebook) for slug in book.READY_MADE}
    return {
        slug: build
        for slug, build in every.items()
        if not (problems(build) or missing(build) or hidden_picks(build))
        if revise(build, build).build == build
    }


def roll_name(dice: Dice, names_in_use: Collection[str] = (), rulebook: Rulebook = BOOK) -> str:
    """Return a name that isn't in use, and that shares neither half with one while it can."""
    names = rulebook.names
    taken = {name.casefold() for name in names_in_use}
    halves = Counter(word for name in taken for word in name.split())
    given = pick(least_used(names.given, halves), dice)
    free = [family for family in names.family if f"{given} {family}".casefold() not in taken]
    return f"{given} {pick(least_used(free or names.family, halves), dice)}"


def roll_one(build: Build, key: str, dice: Dice, names_in_use: Collection[str] = ()) -> Build:
    """Roll one choice afresh. Later choices may then need revising."""
    if key == "name":
        name = roll_name(dice, [*names_in_use, build.name], build.rulebook)
        return replace(build, name=name)
    if key == "detects":
        return replace(build, detects=pick(build.rulebook.names.detects, dice))
    for choice in choices(build):
        if choice.key == key:
            others = tuple(s for s in build.picks(choice.field) if s not in choice.options)
            return _fill(build.with_picks(choice.field, others), choice, dice)
    return build


def roll_rest(build: Build, dice: Dice, names_in_use: Collection[str] = ()) -> Build:
    """Fill every open choice, and keep those already made."""
    rulebook = build.rulebook
    if not build.archetype:
        class_ = build.character_class
        if not rulebook.offered(archetypes_for(class_, rulebook)):
            class_ = pick(_classes_to_roll(build), dice)
        archetype = pick(rulebook.offered(archetypes_for(class_, rulebook)), dice).slug
        species = build.species or pick(rulebook.names.species.get(archetype) or ("",), dice)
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
        is_class = choice.field == "character_class"
        options = _classes_to_roll(build) if is_class else choice.offered
        free = [slug for slug in options if slug not in held]
        build = build.with_picks(choice.field, (*held, pick(free, dice)))
    return replace(build, level=min(build.level, build.levels[-1]))


def _classes_to_roll(build: Build) -> list[str]:
    """Return the classes on offer to it, which reach its level if any do."""
    [choice] = choices_in(build, "character_class")
    reaching = [slug for slug in choice.offered if build.level in build.rulebook.levels_of(slug)]
    return reaching or list(choice.offered)
