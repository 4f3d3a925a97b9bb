"""The numbers that follow from a build, each with its terms."""

from dataclasses import dataclass

from . import book
from .action import Term, Total
from .build import Build
from .house_rules import DEFAULT_RULES, HouseRules


@dataclass(frozen=True)
class Numbers:
    max_hp: Total
    bab: Total
    attacks: int
    melee: Total
    ranged: Total
    checks: dict[str, Total]  # by area, without the specialization
    specialty: Total | None  # the check where the specialization applies
    power: Total | None  # Banish, abilities and mental powers
    archetype_ability: Total | None

    def attack(self, weapon: book.Weapon) -> Total:
        return self.ranged if weapon.range_step else self.melee


def characteristics(build: Build) -> dict[str, int]:
    values = dict.fromkeys(book.CHARACTERISTICS, 0)
    if archetype := book.ARCHETYPES.get(build.archetype):
        values |= archetype.modifiers
        if build.bonus:
            values[build.bonus] += archetype.free_bonus
    return values


def _characteristic(build: Build, slug: str, *, ruling: bool = False, times: int = 1) -> Term:
    return Term(book.CHARACTERISTICS[slug].name, characteristics(build)[slug] * times, ruling)


def defense(build: Build, attack_type: str, rules: HouseRules = DEFAULT_RULES) -> Total:
    total = Total((Term("Unarmored", rules.base_defense, ruling=True),))
    total = total.plus(_characteristic(build, "acuity", ruling=True, times=-1))
    for worn, plain, matched in (
        (book.ARMORS.get(build.armor), rules.armor, rules.armor_matched),
        (book.SHIELDS.get(build.shield), rules.shield, rules.shield_matched),
    ):
        if worn:
            value = matched if worn.type == attack_type else plain
            total = total.plus(Term(worn.name, value, ruling=True))
    return total


def numbers(build: Build) -> Numbers:
    """The build needs its class; its other choices may be open."""
    class_, row = book.CLASSES[build.character_class], build.level - 1
    bab = Total((Term("BAB", class_.bab[row]),))
    melee = bab.plus(_characteristic(build, "toughness"))
    ranged = bab.plus(_characteristic(build, "acuity"))
    checks = {
        slug: bab.plus(_characteristic(build, area.characteristic, ruling=True))
        for slug, area in book.AREAS.items()
    }
    specialty = None
    if special := book.SPECIALIZATIONS.get(build.specialization):
        melee = melee.plus(Term(special.name, special.melee))
        ranged = ranged.plus(Term(special.name, special.ranged))
        specialty = checks[special.area].plus(Term(special.name, book.ACTION.specialization_bonus))
    gifted = class_.talent or class_.powers or build.powers or build.abilities
    return Numbers(
        max_hp=Total((Term(class_.name, class_.hit_points[row]),)).plus(
            _characteristic(build, "toughness", ruling=True, times=build.level)
        ),
        bab=bab,
        attacks=class_.attacks[row],
        melee=melee,
        ranged=ranged,
        checks=checks,
        specialty=specialty,
        power=bab.plus(_characteristic(build, "judgement")) if gifted else None,
        archetype_ability=_archetype_ability(build, bab),
    )


def _archetype_ability(build: Build, bab: Total) -> Total | None:
    archetype = book.ARCHETYPES.get(build.archetype)
    if not archetype or not archetype.ability:
        return None
    best = max(archetype.modifiers, key=archetype.modifiers.__getitem__)
    return bab.plus(_characteristic(build, best, ruling=True))
