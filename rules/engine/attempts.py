"""Everything a character can try, with its bonus in a given situation."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from . import ammunition, book, sheet
from .action import Term, Total
from .build import Build
from .kit import RANGED, Gear, Kit
from .rulebook import Rulebook

ATTACKS, TALENTS, EXPERTISE = "Attacks", "Powers and abilities", "Expertise"
DEFENSE, BANISH_DEFENSE, MENTAL_DEFENSE = "Def", "Banish Def", "Mental Def"
# The field that holds each of those, on a monster and on a situation alike.
DEFENSE_FIELDS = {
    DEFENSE: "defense",
    BANISH_DEFENSE: "banish_defense",
    MENTAL_DEFENSE: "mental_defense",
}


@dataclass(frozen=True)
class Situation:
    monster: str = ""
    # Typed values outrank the monster's own.
    defense: int | None = None
    banish_defense: int | None = None
    mental_defense: int | None = None
    modifier: int = 0
    distance: int = 0  # in feet
    surprise: bool = False
    prepared: bool = False
    single: bool = False  # one attack at a time, so as to change target between them
    foe: book.Monster | None = None  # in place of `monster`; it needn't be one of the book's
    hindrances: tuple[Term, ...] = ()  # what the place adds to every action roll, such as a leak

    @property
    def target(self) -> book.Monster | None:
        return self.foe or book.MONSTERS.get(self.monster)

    def under(self, rulebook: Rulebook) -> "Situation":
        """Return the situation with the named monster as these rules have it."""
        if self.foe or not self.monster:
            return self
        return replace(self, foe=rulebook.monsters.get(self.monster))

    def resistance(self, versus: str) -> int | None:
        field = DEFENSE_FIELDS[versus]
        typed: int | None = getattr(self, field)
        return typed if typed is not None or not self.target else getattr(self.target, field)


@dataclass(frozen=True)
class Attempt:
    key: str
    name: str
    group: str
    bonus: Total | None  # None: it needs no roll
    versus: str = ""  # what a target would add, while there is none
    blocked: str = ""  # why it can't be tried
    repeats: int = 1
    weapon: Gear | None = None
    extra_damage: tuple[Term, ...] = ()
    multiplier: int = 1
    talent: book.Talent | None = None
    called: str = ""  # the referee's verdict, in place of a roll
    aimed_at: str = ""  # the target's name, if the result should say it


def attempts(kit: Kit, situation: Situation) -> list[Attempt]:
    numbers, situation = sheet.numbers(kit), situation.under(kit.rulebook)
    every = [
        *(_attack(kit, numbers, item, situation) for item in kit.equipped if item.is_weapon),
        *_talents(kit, numbers, situation),
        *_expertise(kit, numbers),
    ]
    return [against(attempt, situation) for attempt in every]


def against(attempt: Attempt, situation: Situation) -> Attempt:
    bonus, target, versus = attempt.bonus, situation.target, attempt.versus
    if bonus is None:
        return replace(attempt, versus="")
    bonus = bonus.plus(*situation.hindrances, Term("situation", situation.modifier))
    resistance = situation.resistance(versus) if versus else None
    if resistance is not None:
        whose = (
            target.name
            if target and resistance == Situation(foe=target).resistance(versus)
            else "target"
        )
        bonus = Total((*bonus.terms, Term(f"{whose}'s {versus}", resistance)))
    elif target and versus == BANISH_DEFENSE:
        blocked = f"The {target.name} has no Banish Def, so it can't be banished."
        attempt = replace(attempt, blocked=blocked)
    return replace(attempt, bonus=bonus, versus="" if target or resistance is not None else versus)


def naming_target(attempt: Attempt, situation: Situation) -> Attempt:
    """Return the attempt such that its result names the target, if it is made against one."""
    is_aimed = attempt.weapon or (attempt.talent and attempt.talent.versus)
    target = situation.target
    return replace(attempt, aimed_at=target.name) if target and is_aimed else attempt


def _attack(kit: Kit, numbers: sheet.Numbers, weapon: Gear, situation: Situation) -> Attempt:
    bonus, multiplier, blocked = numbers.attack(weapon), 1, ""
    if weapon.kind == RANGED and weapon.range_step:
        extra_steps = max(math.ceil(situation.distance / weapon.range_step) - 1, 0)
        bonus = bonus.plus(Term("range", extra_steps * book.ACTION.range_penalty, ruling=True))
    if situation.surprise and (special := kit.build.specialization_entry):
        bonus = bonus.plus(Term("surprise", special.surprise))
        multiplier = special.surprise_multiplier
    if not kit.rules.ammo or weapon.kind != RANGED:
        weapon = replace(weapon, state=ammunition.READY)
    elif weapon.state in ammunition.STOPPED:
        blocked = ammunition.STOPPED[weapon.state][0]
    return Attempt(
        f"attack-{weapon.key}",
        weapon.name,
        ATTACKS,
        bonus,
        DEFENSE,
        blocked,
        repeats=1 if situation.single else numbers.attacks,
        weapon=weapon,
        extra_damage=tuple(term for term in kit.terms("damage") if term.value),
        multiplier=multiplier,
    )


def talents(build: Build) -> list[book.Talent]:
    rulebook, class_, archetype = build.rulebook, build.class_entry, build.archetype_entry
    every = (
        class_.talent if class_ else None,
        *(rulebook.abilities[slug] for slug in build.abilities),
        *(rulebook.powers[slug] for slug in build.powers),
        archetype.ability if archetype else None,
        *(grant.talent_in(rulebook) for grant in build.grants),
    )
    by_slug: dict[str, book.Talent] = {}
    for talent in filter(None, every):  # A talent may be granted and then learned as well.
        by_slug.setdefault(talent.slug, talent)
    return list(by_slug.values())


def possible_effects(build: Build, companions_abilities: Collection[str] = ()) -> list[book.Effect]:
    """Return the effects of its own talents, of its companions' prayers, and of monsters.

    A power or an archetype's ability works on its user alone. A Crusader's ability has no such
    limit, so a companion could give it.
    """
    rulebook = build.rulebook
    prayers = filter(None, map(rulebook.abilities.get, companions_abilities))
    caused = effects_switched_on_by([*talents(build), *prayers])
    return [
        effect
        for slug, effect in rulebook.effects.items()
        if slug in caused or not (effect.talent or slug in rulebook.hidden)
    ]


def effects_switched_on_by(sources: Collection[book.Talent]) -> set[str]:
    slugs = {slug for each in sources for slug in (each.switches_on, each.critical_switches_on)}
    return slugs - {""}


def _talents(kit: Kit, numbers: sheet.Numbers, situation: Situation) -> Iterator[Attempt]:
    build = kit.build
    archetype = build.archetype_entry
    for talent in talents(build):
        name, bonus = talent.name, numbers.power
        if archetype and talent == archetype.ability:
            name = f"{name} {build.detects}".strip() if archetype.detects else name
            name = f"{build.ability_name} ({name})" if build.ability_name else name
            bonus = numbers.archetype_ability
        yield _talent(talent, name, bonus, build.level, situation)


def _talent(
    talent: book.Talent, name: str, bonus: Total | None, level: int, situation: Situation
) -> Attempt:
    blocked, reach = "", talent.reach + talent.reach_per_level * level
    if reach and situation.distance > reach:
        blocked = f"It reaches only {reach} ft."
    if talent.outer_darkness_immune and situation.target and situation.target.outer_darkness:
        blocked = f"The {situation.target.name} is of the Outer Darkness, which is immune."
    if talent.attacks_a_target and (situation.target or situation.mental_defense is not None):
        talent = replace(talent, is_attack=True)
    if talent.versus == BANISH_DEFENSE and situation.target:
        talent = replace(talent, critical=_critical_banish(situation.target) or talent.critical)
    if not talent.rolled or (talent.preparable and situation.prepared):
        bonus = None
    return Attempt(talent.slug, name, TALENTS, bonus, talent.versus, blocked, talent=talent)


def _critical_banish(monster: book.Monster) -> str:
    """Return what a critical Banish does to this monster, or nothing if it is destroyed."""
    by_special = (book.SPECIALS[slug].critical_banish for slug in monster.specials)
    return monster.critical_banish or next(filter(None, by_special), "")


def _expertise(kit: Kit, numbers: sheet.Numbers) -> Iterator[Attempt]:
    if special := kit.build.specialization_entry:
        yield Attempt(special.slug, special.name, EXPERTISE, numbers.specialty)
    for slug, total in numbers.checks.items():
        yield Attempt(slug, kit.rulebook.areas[slug].name, EXPERTISE, total)
