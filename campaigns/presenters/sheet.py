"""A build as a sheet, for the page, the builder's preview and the files."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.engine import book, sheet
from rules.engine.action import Total, odds
from rules.engine.build import Build, missing
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.words import percent, signed, true_minus

from .emblem import Emblem, emblem


@dataclass(frozen=True)
class Stat:
    slug: str
    name: str
    value: int
    source: str  # where the value comes from
    descriptor: str


@dataclass(frozen=True)
class Action:
    name: str
    bonus: Total | None  # None: it needs no roll
    detail: str = ""
    versus: str = ""  # what the target adds

    @property
    def chance(self) -> str:
        if self.bonus is None:
            return "no roll"
        against = f" against {self.versus} 0" if self.versus else ""
        return f"{percent(odds(self.bonus.value).success)}%{against}"


@dataclass(frozen=True)
class Sheet:
    build: Build
    description: str
    emblem: Emblem
    stats: list[Stat]
    defense: dict[str, Total]
    numbers: sheet.Numbers | None  # None until it has a class
    actions: dict[str, list[Action]]  # by heading; none is empty
    gear: list[str]
    missing: dict[str, str]
    move: int
    off_book: bool


def present_build(
    build: Build, rules: HouseRules = DEFAULT_RULES, *, off_book: bool = False
) -> Sheet:
    numbers = sheet.numbers(build) if build.character_class else None
    actions = {}
    if numbers:
        actions = {
            "Attacks": list(_attacks(build, numbers)),
            "Powers and abilities": list(_talents(build, numbers)),
            "Expertise": list(_expertise(build, numbers)),
        }
    return Sheet(
        build=build,
        description=describe(build),
        emblem=emblem(build.name, build.character_class),
        stats=list(_stats(build)),
        defense={kind: sheet.defense(build, kind, rules) for kind in book.ATTACK_TYPES},
        numbers=numbers,
        actions={heading: rows for heading, rows in actions.items() if rows},
        gear=list(_gear(build)),
        missing=missing(build),
        move=book.MOVE,
        off_book=off_book,
    )


def class_and_level(character_class: str, level: int) -> str:
    return f"{book.CLASSES[character_class].name if character_class else 'Level'} {level}"


def describe(build: Build) -> str:
    archetype = book.ARCHETYPES[build.archetype].name if build.archetype else ""
    kind = f"{build.species} ({archetype})" if build.species and archetype else archetype
    return " · ".join(filter(None, [kind, class_and_level(build.character_class, build.level)]))


def _stats(build: Build) -> Iterator[Stat]:
    for slug, value in sheet.characteristics(build).items():
        entry = book.CHARACTERISTICS[slug]
        source = book.ARCHETYPES[build.archetype].name if value else ""
        descriptor = next((word for word in entry.descriptors if word in build.descriptors), "")
        yield Stat(slug, entry.name, value, source, descriptor)


def weapon_detail(weapon: book.Weapon) -> str:
    reach = f"range step {weapon.range_step} ft" if weapon.range_step else "melee"
    return f"{true_minus(weapon.damage)} {weapon.type}, {reach}"


def _attacks(build: Build, numbers: sheet.Numbers) -> Iterator[Action]:
    weapons = [book.WEAPONS[slug] for slug in dict.fromkeys(build.weapons) if slug in book.WEAPONS]
    surprise = ""
    if (special := book.SPECIALIZATIONS.get(build.specialization)) and special.surprise:
        surprise = (
            f". With surprise: {signed(special.surprise)}, damage × {special.surprise_multiplier}"
        )
    for weapon in weapons:
        yield Action(weapon.name, numbers.attack(weapon), weapon_detail(weapon) + surprise, "Def")
    if all(weapon.range_step for weapon in weapons):
        yield Action("Any melee weapon", numbers.melee, versus="Def")
    if not any(weapon.range_step for weapon in weapons):
        yield Action("Any gun", numbers.ranged, versus="Def")


def talent_detail(talent: book.Talent) -> str:
    facts = {"Takes": talent.use, "Range:": talent.range, "Lasts:": talent.lasts}
    return " ".join([talent.effect, *(f"{name} {text}." for name, text in facts.items() if text)])


def _talents(build: Build, numbers: sheet.Numbers) -> Iterator[Action]:
    for talent in (
        book.CLASSES[build.character_class].talent,
        *(book.ABILITIES[slug] for slug in build.abilities),
        *(book.POWERS[slug] for slug in build.powers),
    ):
        if talent:
            bonus = numbers.power if talent.rolled else None
            yield Action(talent.name, bonus, talent_detail(talent), talent.versus)
    archetype = book.ARCHETYPES.get(build.archetype)
    if archetype and (ability := archetype.ability):
        name = f"{ability.name} {build.detects}".strip() if archetype.detects else ability.name
        name = f"{build.ability_name} ({name})" if build.ability_name else name
        yield Action(name, numbers.archetype_ability, talent_detail(ability))


def _expertise(build: Build, numbers: sheet.Numbers) -> Iterator[Action]:
    if special := book.SPECIALIZATIONS.get(build.specialization):
        detail = f"No roll is needed if you can argue that {book.AREAS[special.area].name} applies."
        yield Action(special.name, numbers.specialty, detail)
    for slug, total in numbers.checks.items():
        yield Action(book.AREAS[slug].name, total)


def _gear(build: Build) -> Iterator[str]:
    unknown = "{} (not in the rules, so it changes no number)"
    for slug in build.weapons:
        if weapon := book.WEAPONS.get(slug):
            yield f"{weapon.name} ({weapon.note})" if weapon.note else weapon.name
        else:
            yield unknown.format(slug)
    for slug, known, kind in (
        (build.armor, book.ARMORS, "armor"),
        (build.shield, book.SHIELDS, "shield"),
    ):
        if slug in known:
            yield f"{known[slug].name} ({known[slug].type} {kind})"
        elif slug:
            yield unknown.format(slug)
