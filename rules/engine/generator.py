"""Builds that the player doesn't have to choose: rolled, or ready-made."""

from dataclasses import replace

from . import book
from .build import CATALOG, Build, Choice, archetypes_for, choices, choices_in, needs_detects
from .dice import Dice, pick


def ready_made(slug: str) -> Build:
    entry = book.READY_MADE[slug]
    return Build.of(entry.choices | {"name": entry.name})


def roll_name(dice: Dice) -> str:
    return f"{pick(book.NAMES.given, dice)} {pick(book.NAMES.family, dice)}"


def roll_one(build: Build, key: str, dice: Dice) -> Build:
    """Roll one choice afresh. Later choices may then need revising."""
    if key == "name":
        return replace(build, name=roll_name(dice))
    if key == "detects":
        return replace(build, detects=pick(book.NAMES.detects, dice))
    for choice in choices(build):
        if choice.key == key:
            others = tuple(s for s in build.picks(choice.field) if s not in choice.options)
            return _fill(build.with_picks(choice.field, others), choice, dice)
    return build


def roll_rest(build: Build, dice: Dice) -> Build:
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
    return build if build.name else roll_one(build, "name", dice)


def _fill(build: Build, choice: Choice, dice: Dice) -> Build:
    for _ in range(0 if choice.optional else choice.open_places(build)):
        held = build.picks(choice.field)
        free = [slug for slug in choice.options if slug not in held]
        build = build.with_picks(choice.field, (*held, pick(free, dice)))
    return build
