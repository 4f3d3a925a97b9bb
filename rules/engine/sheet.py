"""The numbers that follow from a build, each with its terms."""

from dataclasses import dataclass

from . import book
from .action import Term, Total
from .build import Build
from .kit import RANGED, Gear, Kit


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

    def attack(self, weapon: Gear) -> Total:
        base = self.ranged if weapon.kind == RANGED else self.melee
        return base.plus(Term(weapon.name, weapon.bonus))


def characteristics(build: Build) -> dict[str, int]:
    values = dict.fromkeys(book.CHARACTERISTICS, 0)
    if archetype := book.ARCHETYPES.get(build.archetype):
        values |= archetype.modifiers
        if build.bonus:
            values[build.bonus] += archetype.free_bonus
    return values


def _characteristic(build: Build, slug: str, *, ruling: bool = False, times: int = 1) -> Term:
    return Term(book.CHARACTERISTICS[slug].name, characteristics(build)[slug] * times, ruling)


def max_hp(build: Build) -> Total:
    class_ = book.CLASSES[build.character_class]
    base = Total((Term(class_.name, class_.hit_points[build.level - 1]),))
    return base.plus(_characteristic(build, "toughness", ruling=True, times=build.level))


def defense(kit: Kit, attack_type: str, *, way: str = "", evil: bool = False) -> Total:
    """`way` is melee or ranged. Without it, only what counts against both."""
    rules = kit.rules
    total = Total((Term("Unarmored", rules.base_defense, ruling=True),))
    total = total.plus(_characteristic(kit.build, "acuity", ruling=True, times=-1))
    for item in kit.equipped:
        plain, matched = item.protection(rules)
        value = item.defense + (matched if item.type == attack_type else plain)
        total = total.plus(Term(item.name, value, ruling=bool(item.slug)))
    against = ["defense", f"defense-{way}"]
    return total.plus(*kit.terms(*against, *(["defense-evil"] if evil else [])))


def numbers(kit: Kit) -> Numbers:
    """The build needs its class; its other choices may be open."""
    build = kit.build
    class_, row = book.CLASSES[build.character_class], build.level - 1
    bab = Total((Term("BAB", class_.bab[row]),)).plus(*kit.terms("bab"))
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
        max_hp=max_hp(build),
        bab=bab,
        attacks=class_.attacks[row],
        melee=melee.plus(*kit.terms("attacks", "melee")),
        ranged=ranged.plus(*kit.terms("attacks", "ranged")),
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
