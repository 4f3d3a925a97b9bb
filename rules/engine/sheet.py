"""The numbers that follow from a build, each with its terms."""

from dataclasses import dataclass

from . import book
from .action import Term, Total
from .build import Build
from .grants import MAX_HP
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
        return base.plus(weapon.term(weapon.bonus))


def _inborn(build: Build) -> dict[str, int]:
    """Return the characteristics as its archetype gives them."""
    values = dict.fromkeys(book.CHARACTERISTICS, 0)
    if archetype := build.archetype_entry:
        values |= archetype.modifiers
        if build.bonus:
            values[build.bonus] += archetype.free_bonus
    return values


def characteristics(build: Build) -> dict[str, int]:
    values = _inborn(build)
    for grant in build.grants:
        if grant.adjusts in values:
            values[grant.adjusts] += grant.amount
    return values


def characteristic_terms(
    build: Build, slug: str, *, ruling: bool = False, times: int = 1
) -> list[Term]:
    """Return the characteristic, and then each of the referee's adjustments to it."""
    name = build.rulebook.characteristics[slug].name
    return [
        Term(name, _inborn(build)[slug] * times, ruling),
        *(
            Term(f"{name} ({grant.reason})", grant.amount * times, own=True)
            for grant in build.grants
            if grant.adjusts == slug
        ),
    ]


def _term_of(entry: book.Entry, value: int) -> Term:
    return Term(entry.name, value, own=bool(entry.source))


def _class_term(build: Build, field: str, label: str = "") -> Term:
    """Return one of the class's numbers at this level, marked if it isn't the book's.

    A class that a pack has only renamed or lengthened still has the book's numbers.
    """
    class_, row = build.rulebook.classes[build.character_class], build.level - 1
    value = getattr(class_, field)[row]
    books = getattr(book.CLASSES.get(class_.slug), field, ())[row : row + 1]
    return Term(label or class_.name, value, own=books != (value,))


def max_hp(build: Build) -> Total:
    total = Total((_class_term(build, "hit_points"),))
    total = total.plus(*characteristic_terms(build, "toughness", ruling=True, times=build.level))
    granted = (grant for grant in build.grants if grant.adjusts == MAX_HP)
    total = total.plus(*(Term(grant.reason, grant.amount, own=True) for grant in granted))
    return total.plus(Term("Never below 1", max(1 - total.value, 0), ruling=True))


def defense(kit: Kit, attack_type: str, *, way: str = "", evil: bool = False) -> Total:
    """Return the Defense against a type of attack.

    `way` is melee or ranged. Without it, the total has only what counts against both.
    """
    rules = kit.rules
    total = Total((Term("Unarmored", rules.base_defense, ruling=True),))
    total = total.plus(*characteristic_terms(kit.build, "acuity", ruling=True, times=-1))
    for item in kit.equipped:
        plain, matched = item.protection(rules)
        value = item.defense + (matched if item.type == attack_type else plain)
        total = total.plus(item.term(value, ruling=bool(item.slug)))
    against = ["defense", f"defense-{way}"]
    return total.plus(*kit.terms(*against, *(["defense-evil"] if evil else [])))


def numbers(kit: Kit) -> Numbers:
    """Return the numbers on a sheet. The build needs its class; its other choices may be open."""
    build = kit.build
    class_, row = build.rulebook.classes[build.character_class], build.level - 1
    bab = Total((_class_term(build, "bab", "BAB"),)).plus(*kit.terms("bab"))
    melee = bab.plus(*characteristic_terms(build, "toughness"))
    ranged = bab.plus(*characteristic_terms(build, "acuity"))
    checks = {
        slug: bab.plus(*characteristic_terms(build, area.characteristic, ruling=True))
        for slug, area in book.AREAS.items()
    }
    specialty = None
    if special := build.specialization_entry:
        melee = melee.plus(_term_of(special, special.melee))
        ranged = ranged.plus(_term_of(special, special.ranged))
        specialty = checks[special.area].plus(_term_of(special, book.ACTION.specialization_bonus))
    has_a_gift = any(grant.is_talent for grant in build.grants)
    gifted = class_.talent or class_.powers or build.powers or build.abilities or has_a_gift
    return Numbers(
        max_hp=max_hp(build),
        bab=bab,
        attacks=class_.attacks[row],
        melee=melee.plus(*kit.terms("attacks", "melee")),
        ranged=ranged.plus(*kit.terms("attacks", "ranged")),
        checks=checks,
        specialty=specialty,
        power=bab.plus(*characteristic_terms(build, "judgement")) if gifted else None,
        archetype_ability=_archetype_ability(build, bab),
    )


def _archetype_ability(build: Build, bab: Total) -> Total | None:
    if not build.archetype_entry or not build.archetype_entry.ability:
        return None
    inborn = _inborn(build)
    best = max(inborn, key=inborn.__getitem__)
    return bab.plus(*characteristic_terms(build, best, ruling=True))
