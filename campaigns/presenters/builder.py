"""The builder's steps: every option, and why one can't be taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rules.engine import book, sheet
from rules.engine.build import CATALOG, Build, Choice, archetypes_for, choices, why_not
from rules.engine.house_rules import HouseRules
from rules.engine.words import signed

from .sheet import weapon_detail


@dataclass(frozen=True)
class Option:
    value: str
    name: str
    detail: str
    picked: bool
    blocked: str = ""  # the reason
    fix: book.Archetype | None = None  # the archetype that would allow it


@dataclass(frozen=True)
class Step:
    key: str
    label: str
    options: list[Option]
    count: int = 1
    can_roll: bool = True


def present_steps(build: Build, rules: HouseRules, levels: Sequence[int]) -> Iterator[Step]:
    for choice in choices(build):
        slugs = book.CLASSES if choice.field == "character_class" else choice.options
        options = [_option(build, rules, choice, slug) for slug in slugs]
        yield Step(choice.key, choice.label, options, choice.count)
        if choice.field == "character_class":
            options = [_level(build, level, levels) for level in book.LEVELS]
            yield Step("level", "Level", options, can_roll=False)


def _level(build: Build, level: int, levels: Sequence[int]) -> Option:
    blocked = ""
    if level not in levels:
        blocked = "Not earned yet." if level > levels[0] else "Already passed."
        blocked += " The referee can change a level."
    detail = _class_numbers(replace(build, level=level)) if build.character_class else ""
    return Option(str(level), f"Level {level}", detail, level == build.level, blocked)


def _option(build: Build, rules: HouseRules, choice: Choice, slug: str) -> Option:
    entry = CATALOG[choice.field][slug]
    if slug not in choice.options:
        reason = why_not(build, choice.field, slug)
        blocked = f"{reason[0].upper()}{reason[1:]}."
        return Option(slug, entry.name, "", False, blocked, archetypes_for(slug)[0])
    return Option(slug, entry.name, _detail(build, rules, entry), slug in choice.picked(build))


def _class_numbers(build: Build) -> str:
    numbers = sheet.numbers(build)
    return f"{numbers.max_hp.value} hit points, BAB {signed(numbers.bab.value)}."


def _detail(build: Build, rules: HouseRules, entry: book.Entry) -> str:
    match entry:
        case book.Archetype(ability=book.Talent() as ability):
            changes = (
                f"{book.CHARACTERISTICS[slug].name} {signed(value)}"
                for slug, value in entry.modifiers.items()
            )
            return f"{', '.join(changes)}. {ability.name}{' one thing' * entry.detects}."
        case book.Archetype():
            return f"{signed(entry.free_bonus)} where you like. Any class."
        case book.Characteristic():
            return f"Helps {entry.modifies}"
        case book.CharacterClass():
            return f"{_class_numbers(replace(build, character_class=entry.slug))} {entry.summary}"
        case book.Specialization():
            return f"{book.AREAS[entry.area].name}. {entry.summary}"
        case book.Weapon():
            to_hit = signed(sheet.numbers(build).attack(entry).value)
            return f"{to_hit} to hit, {weapon_detail(entry)}"
        case book.Protection():
            plain, matched = (rules.shield, rules.shield_matched)
            if entry.slug in book.ARMORS:
                plain, matched = (rules.armor, rules.armor_matched)
            return f"Defense {signed(plain)}, or {signed(matched)} against {entry.type}"
        case book.Talent():
            return entry.summary
    raise TypeError(entry)
