"""The builder's steps: every option, and why one can't be taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rules.engine import book, sheet
from rules.engine.amend import open_talent_choices
from rules.engine.build import CATALOG, GEAR, Build, Choice, archetypes_for, choices, why_not
from rules.engine.generator import ready_made
from rules.engine.house_rules import HouseRules
from rules.engine.kit import STANDARD_GEAR, Kit
from rules.engine.words import signed

from ..queries.builder import Subject
from .attempts import talent_detail
from .inventory import protection_detail, weapon_detail
from .sheet import describe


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
    optional: bool = False
    settled: str = ""  # why its picks can't be changed

    @property
    def input_type(self) -> str:
        return "checkbox" if self.count > 1 else "radio"


def present_steps(build: Build, subject: Subject) -> Iterator[Step]:
    rules, levels, stored = subject.rules, subject.levels, subject.stored.build
    for choice in choices(build):
        slugs = book.CLASSES if choice.field == "character_class" else choice.options
        options = [_option(build, rules, choice, slug) for slug in slugs]
        unchanged = choice.picked(build) == choice.picked(stored) and not choice.open_places(build)
        settled = subject.settled.get(choice.field, "") if unchanged else ""
        label = (
            f"Starting {choice.label.lower()}"
            if choice.field in GEAR and stored.character_class
            else choice.label
        )
        can_roll = not choice.optional and choice.field not in subject.settled
        yield Step(choice.key, label, options, choice.count, can_roll, choice.optional, settled)
        if choice.field == "character_class":
            options = [_level(build, level, levels) for level in book.LEVELS]
            yield Step("level", "Level", options, can_roll=False)


def present_new_choices(build: Build, picks: Sequence[str]) -> Iterator[Step]:
    """The places that a new level opens, with the talents not yet known."""
    for choice in open_talent_choices(build):
        talents = book.POWERS | book.ABILITIES
        options = [
            Option(slug, talents[slug].name, talent_detail(talents[slug]), slug in picks)
            for slug in choice.options
            if slug not in choice.picked(build)
        ]
        yield Step(choice.key, choice.label, options, choice.open_places(build), can_roll=False)


def present_ready_made() -> Iterator[Option]:
    for slug, entry in book.READY_MADE.items():
        build = ready_made(slug)
        special = book.SPECIALIZATIONS[build.specialization].name
        yield Option(slug, entry.name, f"{describe(build)} · {special}. {entry.summary}", False)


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
    numbers = sheet.numbers(Kit(build))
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
            weapon = STANDARD_GEAR[entry.slug]
            to_hit = signed(sheet.numbers(Kit(build)).attack(weapon).value)
            return f"{to_hit} to hit, {weapon_detail(weapon)}"
        case book.Protection():
            return protection_detail(STANDARD_GEAR[entry.slug], rules)
        case book.Talent():
            return entry.summary
    raise TypeError(entry)
