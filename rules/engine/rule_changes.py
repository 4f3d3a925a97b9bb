"""What other rules would do to a character that exists."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from . import book, sheet
from .amend import revise, without_unused_words
from .attempts import Situation, attempts, effects_switched_on_by, talents
from .build import GEAR, Build, missing, surplus
from .kit import Gear, Kit, standard_gear
from .packs.wording import tell_effect, tell_modifiers
from .rulebook import SECTIONS, Rulebook
from .words import listed, signed, true_minus


def slugs_in_use(kit: Kit) -> set[str]:
    """Return every entry that this character's sheet draws on."""
    build, own_talents = kit.build, talents(kit.build)
    picks = (slug for field in kit.rulebook.catalog for slug in build.picks(field))
    caused = {slug for each in own_talents for slug in (each.inflicts, each.critical_inflicts)}
    slugs = {
        *(*picks, *caused, *effects_switched_on_by(own_talents)),
        *(talent.slug for talent in own_talents),
        *(item.slug for item in kit.gear),
        *(effect.key for effect in kit.effects),
    }
    return slugs & kit.rulebook.entries.keys()


def toucher(old: Rulebook, new: Rulebook) -> Callable[[Kit, str], bool]:
    """Return a quick test of whether this change of rules could matter to a character.

    The test also takes the class that a name-only character is meant to have.
    """
    changed = {
        slug
        for name in SECTIONS
        for slug in old.section(name).keys() | new.section(name).keys()
        if old.section(name).get(slug) != new.section(name).get(slug)
    }
    talents_to_pick = {*old.powers, *old.abilities, *new.powers, *new.abilities}
    moves_talents = not changed.isdisjoint(talents_to_pick)
    moves_anyone = (old.level_at, old.levels, old.hidden) != (new.level_at, new.levels, new.hidden)

    def touches(kit: Kit, intended_class: str) -> bool:
        class_ = kit.build.class_entry
        picks_talents = class_ and (class_.powers or class_.abilities)
        uses_it = not changed.isdisjoint({*slugs_in_use(kit), intended_class})
        return bool(moves_anyone or uses_it or (moves_talents and picks_talents))

    return touches


def lacks(kit: Kit, rulebook: Rulebook) -> list[str]:
    """Return what this character has and those rules have no place for, each as a phrase."""
    build, name_of = kit.build, kit.rulebook.name_of
    gone = {
        slug
        for field, known in rulebook.catalog.items()
        for slug in (() if field in GEAR else build.picks(field))
        if slug not in known
    }
    gone |= {item.slug for item in kit.gear if item.slug} - standard_gear(rulebook).keys()
    gone |= {effect.key for effect in kit.effects if effect.entry} - rulebook.effects.keys()
    gone |= {grant.talent for grant in build.grants if grant.talent} - rulebook.talents.keys()
    if gone := gone & kit.rulebook.entries.keys():
        return sorted(map(name_of, gone))
    moved = replace(build, rulebook=rulebook)
    if build.level not in moved.levels:
        return [f"level {build.level}"]
    if surplus(moved, "character_class"):
        return [f"{name_of(build.character_class)} as {name_of(build.archetype)}"]
    return []


@dataclass(frozen=True)
class Refitted:
    build: Build
    set_aside: tuple[str, ...]


def refitted(build: Build, set_aside: tuple[str, ...], rulebook: Rulebook) -> Refitted:
    """Return the build under other rules. Picks are set aside, or brought back, as room allows."""
    moved = replace(build, rulebook=rulebook)
    if not build.character_class:
        return Refitted(moved, set_aside)
    revised = revise(build, moved, set_aside)
    return Refitted(without_unused_words(revised.build), revised.set_aside)


def differences(old: Kit, new: Kit) -> list[str]:
    """Return a phrase for each thing on the sheet that would move. A new name is none."""
    if not old.build.character_class:
        return []
    was, now = dict(_figures(old)), dict(_figures(new))
    moved = []
    for key in was | now:
        if key not in now:
            moved.append(f"loses {was[key][0]}")
        elif key not in was:
            moved.append(f"gains {now[key][0]}")
        elif was[key][1] != now[key][1]:
            moved.append(f"{now[key][0]} {was[key][1]} → {now[key][1]}")
    still_open = missing(old.build)
    if opened := [words for key, words in missing(new.build).items() if key not in still_open]:
        moved.append(f"has to choose {listed(opened)}")
    return moved


def _figures(kit: Kit) -> Iterator[tuple[Any, tuple[str, str]]]:
    """Yield each figure's key, then its name and its value in words."""
    numbers, rulebook = sheet.numbers(kit), kit.rulebook
    for slug, value in sheet.characteristics(kit.build).items():
        yield slug, (rulebook.name_of(slug), signed(value))
    yield "hp", ("hit points", str(numbers.max_hp.value))
    yield "bab", ("BAB", signed(numbers.bab.value))
    yield "attacks", ("attacks a round", str(numbers.attacks))
    yield "melee", ("melee", signed(numbers.melee.value))
    yield "ranged", ("ranged", signed(numbers.ranged.value))
    defenses = (signed(sheet.defense(kit, kind).value) for kind in book.ATTACK_TYPES)
    yield "defense", ("Defense", "/".join(defenses))
    if special := kit.build.specialization_entry:
        surprise = f"{signed(special.surprise)}, × {special.surprise_multiplier}"
        yield "surprise", ("with surprise", surprise)
        yield "area", (f"{special.name}'s area", book.AREAS[special.area].name)
    for item in kit.gear:
        if item.slug and item.quantity:
            yield ("item", item.key), (item.name, _tell_gear(item, kit))
    for attempt in attempts(kit, Situation()):
        if attempt.talent:
            yield ("talent", attempt.key), (attempt.name, _tell_talent(attempt.talent, rulebook))
    for effect in kit.effects:
        yield ("effect", effect.key), (effect.name, tell_modifiers(effect.modifiers))


def _tell_gear(item: Gear, kit: Kit) -> str:
    if item.is_weapon:
        reach = f"{item.range_step} ft" if item.range_step else "melee"
        return f"({true_minus(item.damage)} {item.type}, {reach})"
    plain, matched = item.protection(kit.rules)
    if plain or matched:
        return f"({signed(plain)}, or {signed(matched)} against {item.type})"
    return f"({tell_modifiers({item.bonus_to: item.bonus})})"


def _tell_talent(talent: book.Talent, rulebook: Rulebook) -> str:
    def state(slug: str) -> str:
        effect = rulebook.effects.get(slug)
        if effect is None:
            return book.CONDITIONS[slug].name.lower() if slug else ""
        return tell_effect(effect)

    def growing(base: int, per_level: int, unit: str) -> str:
        if per_level:
            return f"{base} + {per_level} {unit} a level"
        return f"{base} {unit}" if base else ""

    use = "rolled" if talent.rolled else "an action" if talent.instant else "prepared"
    facts = [
        true_minus(talent.dice)
        + (" healing" if talent.heals else " damage" if talent.does_damage else ""),
        *map(state, (talent.inflicts, talent.critical_inflicts)),
        *map(state, (talent.switches_on, talent.critical_switches_on)),
        talent.inflicts_for and f"for {talent.inflicts_for} rounds",
        "rolled or prepared" if talent.rolled and talent.preparable else use,
        talent.versus and f"against {talent.versus}",
        {"kind": "all of a kind", "area": "an area"}.get(talent.aim, ""),
        growing(talent.reach, talent.reach_per_level, "ft"),
        growing(talent.minutes, talent.minutes_per_level, "min"),
        "not the Outer Darkness" if talent.outer_darkness_immune else "",
    ]
    return f"({', '.join(filter(None, facts))})"
