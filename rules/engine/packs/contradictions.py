"""What a rulebook can't mean, though each of its values is sound by itself."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise

from .. import book, bounds
from ..dice import parse
from ..house_rules import HouseRules
from ..rulebook import BOOK, SECTIONS, Rulebook
from ..sites.lore import added_by_packs
from ..words import counted, listed
from .faults import Fault, unknown

Complaints = Iterator[tuple[str, str]]  # each with the field that it is about
FIRST_NEW_LEVEL = book.LEVELS[-1] + 1


def contradictions(rulebook: Rulebook) -> Iterator[Fault]:
    for section in SECTIONS:
        for slug, entry in rulebook.section(section).items():
            for field, text in complaints_about(entry, rulebook):
                yield Fault(section, slug, field, text)
    yield from _shared_slugs(rulebook)
    for archetype in rulebook.names.species.keys() - rulebook.archetypes.keys():
        yield Fault("names", "", "species", unknown(archetype, rulebook.archetypes, "archetype"))
    yield from _strangers_in_colossi(rulebook)


def _strangers_in_colossi(rulebook: Rulebook) -> Iterator[Fault]:
    added, skills = added_by_packs(rulebook), [*rulebook.specializations, *rulebook.areas]
    for faction in added.factions:
        for slug in (slug for band in faction.bands for slug in band.monsters):
            if slug not in book.MONSTERS:
                text = unknown(slug, book.MONSTERS, "monster in the book called")
                yield Fault("colossi", faction.name, "monsters", text)
    for hazard in added.hazards:
        if hazard.expertise not in skills:
            text = unknown(hazard.expertise, skills, "specialization")
            yield Fault("colossi", hazard.name, "expertise", text)


def nothing_to_choose(rulebook: Rulebook) -> Iterator[Fault]:
    """Yield a fault for each choice that would have nothing to offer.

    Call it only once every slug is known to lead somewhere.
    """
    if not rulebook.offered(rulebook.classes.values()):
        yield Fault("hide", "", "", "no archetype would be left with a class to take")
    if not rulebook.offered(rulebook.specializations.values()):
        yield Fault("hide", "", "", "no specialization would be left to choose")


def complaints_about(entry: book.Entry, rulebook: Rulebook) -> Complaints:
    match entry:
        case book.Archetype():
            yield from _archetype(entry, rulebook)
        case book.CharacterClass():
            yield from _class(entry, rulebook)
        case book.Talent():
            yield from _talent(entry, rulebook)
        case book.Specialization():
            yield from _among("area", [entry.area], book.AREAS, "area")
        case book.Effect():
            yield from _among("modifiers", entry.modifiers, book.MODIFIER_TARGETS, "modifier")
            talents = BOOK.talents | rulebook.talents  # A pack may take one of the book's away.
            yield from _among("talent", filter(None, [entry.talent]), talents, "talent")
            if entry.slug in book.CONDITIONS:
                yield "slug", "is that of a condition"
        case book.Weapon() | book.Protection():
            yield from _among("type", [entry.type], book.ATTACK_TYPES, "type")
        case book.KitItem():
            yield from _among("bonus_to", [entry.bonus_to], book.MODIFIER_TARGETS, "modifier")
        case book.Monster():
            ways = dict.fromkeys(way.word for way in book.MONSTER_ATTACKS.values())
            yield from _among("attack", entry.attack.split(" or "), ways, "attack")
            yield from _among("specials", entry.specials, book.SPECIALS, "special")


def _among(field: str, slugs: Iterable[str], known: Collection[str], what: str) -> Complaints:
    for slug, times in Counter(iter(slugs)).items():
        if slug not in known:
            yield field, unknown(slug, known, what)
        elif times > 1:
            yield field, f"“{slug}” is listed twice"


def _archetype(archetype: book.Archetype, rulebook: Rulebook) -> Complaints:
    yield from _among("classes", archetype.classes, rulebook.classes, "class")
    yield from _among("modifiers", archetype.modifiers, book.CHARACTERISTICS, "characteristic")
    if archetype.ability:
        yield from (
            (f"ability.{name}", text) for name, text in _talent(archetype.ability, rulebook)
        )
    elif archetype.detects:
        yield "detects", "needs an ability to do the detecting"


def _class(class_: book.CharacterClass, rulebook: Rulebook) -> Complaints:
    yield from _among("archetypes", class_.archetypes, rulebook.archetypes, "archetype")
    by_level = {"bab": class_.bab, "attacks": class_.attacks, "abilities": class_.abilities}
    by_level |= {f"powers.{name}": counts for name, counts in class_.powers.items()}
    for field, values in by_level.items():
        if len(values) not in (0, top := len(class_.hit_points)):
            yield field, f"has {counted(len(values), 'level')}, but hit_points has {top}"
    if max(class_.abilities, default=0) > len(rulebook.abilities):
        yield "abilities", f"asks for more than the {len(rulebook.abilities)} that there are"
    for name, counts in class_.powers.items():
        wanted, there = max(counts, default=0), len(rulebook.powers_in(name)) if name else 0
        if wanted > there:
            text = f"asks for {wanted}, but list “{name}” has {counted(there, 'power')}"
            yield f"powers.{name}", text
    if len({name.lower().replace(" ", "-") for name in class_.powers}) < len(class_.powers):
        yield "powers", "has two lists whose names are too alike"
    if len({slot.slug for slot in class_.weapons}) < len(class_.weapons):
        yield "weapons", "has two choices with the same slug"
    for slot in class_.weapons:
        yield from _among("weapons", slot.options, rulebook.weapons, "weapon")
        if not slot.options:
            yield "weapons", f"“{slot.name}” has no options"
    if class_.talent:
        yield from ((f"talent.{name}", text) for name, text in _talent(class_.talent, rulebook))


def _talent(talent: book.Talent, rulebook: Rulebook) -> Complaints:
    for field in ("switches_on", "critical_switches_on"):
        yield from _among(field, filter(None, [getattr(talent, field)]), rulebook.effects, "effect")
    states = [*book.CONDITIONS, *rulebook.effects]
    for field in ("inflicts", "critical_inflicts"):
        yield from _among(field, filter(None, [getattr(talent, field)]), states, "condition")
    if talent.heals and not talent.dice:
        yield "dice", "is needed, to say how much it heals"
    if talent.heals and (talent.is_attack or talent.inflicts or talent.versus or talent.aim):
        yield "heals", "can't go with an attack, a condition, a target's Defense or an area"
    if talent.instant and talent.rolled:
        yield "instant", "is for a talent that isn't rolled"
    if talent.critical_inflicts and not talent.inflicts:
        yield "critical_inflicts", "needs “inflicts”, for an ordinary success"
    if talent.inflicts_for and not (talent.inflicts and talent.does_damage):
        yield "inflicts_for", "is for a talent that does damage and inflicts something too"
    if talent.duration_dice and is_no_time(talent.duration_dice):
        field = "inflicts_for" if talent.inflicts_for else "dice"
        yield field, "is how long a condition lasts, so it must be at least 1"


def is_no_time(duration: str) -> bool:
    """Return whether a duration is a plain number below 1.

    Dice that may roll low count as 1, but a plain number below that can only be a mistake.
    """
    expression = parse(duration)
    return not expression.dice_count and expression.midpoint < 1


def _shared_slugs(rulebook: Rulebook) -> Iterator[Fault]:
    """Yield a fault for each entry that has a talent's slug.

    A slug is all that a tap on a sheet sends, so a talent can't share one with anything else.
    """
    for section in SECTIONS.keys() - {"powers", "abilities", "effects"}:
        for slug in rulebook.section(section).keys() & rulebook.talents.keys():
            yield Fault(section, slug, "slug", "is that of a power or an ability too")


def level_faults(level_at: Mapping[str, int]) -> Iterator[Fault]:
    allowed = [str(level) for level in range(FIRST_NEW_LEVEL, bounds.MAX_LEVELS + 1)]
    for level in level_at.keys() - set(allowed):
        text = f"takes levels {FIRST_NEW_LEVEL} to {bounds.MAX_LEVELS}, which is the limit"
        yield Fault("level_at", level, "", f"{text}. Earlier levels are house rules")
    given = [level for level in allowed if level in level_at]
    if gaps := [level for level in allowed[: len(given)] if level not in level_at]:
        yield Fault("level_at", "", "", f"skips level {listed(gaps)}")
    for lower, higher in pairwise(given):
        if level_at[higher] < level_at[lower]:
            yield Fault("level_at", higher, "", f"can't come sooner than level {lower}")


def against_house_rules(rulebook: Rulebook, rules: HouseRules) -> Iterator[Fault]:
    if rulebook.level_at.get(FIRST_NEW_LEVEL, rules.level_3_at) < rules.level_3_at:
        earlier = f"level 3, which takes {counted(rules.level_3_at, 'adventure')}"
        yield Fault("level_at", str(FIRST_NEW_LEVEL), "", f"can't come sooner than {earlier}")
