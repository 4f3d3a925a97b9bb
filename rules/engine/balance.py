"""How a character with one entry of a table's rules compares with the book's classes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from . import book
from .attempts import effects_switched_on_by
from .build import CATALOG, Build, archetypes_for, choices_in, needs_detects
from .combat.duel import Routine, fighter_with, routine, share_won
from .combat.state import Fighter
from .dice import Dice, parse
from .grants import Grant
from .house_rules import HouseRules
from .kit import WORN_SINGLY, Effect, Gear, Kit
from .rulebook import BOOK, Rulebook
from .words import listed

# Everyone is measured against this monster, which is plain and has Defense 0.
YARDSTICK = book.MONSTERS["utani-ape-man"]
DUELS = 300
BUDGET = 400_000  # dice, for all the duels of one comparison
# A class that wins or loses this share of its duels against every one of the book's stands out.
LOPSIDED = 0.75
GEAR_SECTIONS = ("weapons", "armors", "shields", "kit")


@dataclass(frozen=True)
class Showing:
    name: str
    level: int
    attack: str  # the name of its best one
    chance_to_hit: float
    damage: float  # a round, on average
    rounds_survived: float | None  # None if it can't be hit
    sample_wins: float | None = None  # the share of duels against it that the sample won


@dataclass(frozen=True)
class Comparison:
    sample: Showing
    rivals: tuple[Showing, ...]


def sample(section: str, slug: str, level: int, rulebook: Rulebook, rules: HouseRules) -> Kit:
    """Return an ordinary character that has this entry, with its first choice of all else."""
    class_ = _class_for(section, slug, rulebook)
    takers = [archetype.slug for archetype in archetypes_for(class_, rulebook)]
    build = Build(
        name="Sample",
        level=min(level, rulebook.levels_of(class_)[-1]),
        archetype=slug if section == "archetypes" else next(iter(takers), "human"),
        character_class=class_,
        specialization=slug if section == "specializations" else "space",
        rulebook=rulebook,
    )
    if section in ("powers", "abilities"):
        build = replace(build, grants=(Grant(key="sample", reason="Sample", talent=slug),))
    kit = Kit.starting(_with_best_picks(build), rules)
    if section in GEAR_SECTIONS:
        new = Gear.of(slug, rulebook, equipped=True, key=slug)
        ousted = [g for g in kit.gear if g.is_weapon] if new.is_weapon else []
        ousted += [g for g in kit.gear if g.kind == new.kind and g.kind in WORN_SINGLY]
        kit = replace(kit, gear=(*(item for item in kit.gear if item not in ousted), new))
    return replace(
        kit, effects=tuple(Effect.of(key, rulebook) for key in _shown_on(section, slug, rulebook))
    )


def _class_for(section: str, slug: str, rulebook: Rulebook) -> str:
    if section == "classes":
        return slug
    if section == "archetypes":
        return next(iter(rulebook.classes_for(slug)), "warrior")
    if section == "powers":
        users = (s for s, c in rulebook.classes.items() if rulebook.powers[slug].list in c.powers)
        return next(users, "mind-mage")
    return "crusader" if section == "abilities" else "warrior"


def _shown_on(section: str, slug: str, rulebook: Rulebook) -> list[str]:
    """Return the effects that are on while an effect, or a talent that causes one, is tried."""
    if section in ("powers", "abilities"):
        talent = replace(rulebook.talents[slug], critical_switches_on="")
        return sorted(effects_switched_on_by([talent]))
    return [slug] if section == "effects" else []


def _with_best_picks(build: Build) -> Build:
    """Take the powers and weapons that hit hardest, so that each class does its best."""
    rulebook = build.rulebook
    for field in CATALOG:
        for choice in (
            choices_in(build, field) if field not in ("archetype", "character_class") else ()
        ):
            options = sorted(choice.offered, key=lambda slug: -_punch(rulebook.entries[slug]))
            best = options[: max(choice.open_places(build), 0)]
            build = build.with_picks(field, (*build.picks(field), *best))
    return replace(build, detects=rulebook.names.detects[0]) if needs_detects(build) else build


def _punch(entry: book.Entry) -> float:
    if isinstance(entry, book.Talent) and entry.does_damage:
        return parse(entry.dice).midpoint
    return parse(entry.damage).midpoint if isinstance(entry, book.Weapon) else 0


def compare(
    section: str, slug: str, rulebook: Rulebook, rules: HouseRules, dice: Dice
) -> Iterator[Comparison]:
    """Yield a comparison for each level. Past the book's last, its classes stay at that one."""
    levels = rulebook.levels_of(_class_for(section, slug, rulebook))
    budget = BUDGET // len(levels) // len(book.CLASSES)
    for level in levels:
        ours = fighter_with(sample(section, slug, level, rulebook, rules))
        rivals = []
        for class_ in book.CLASSES:
            # The table's own version stands in for the book's where only that goes high enough.
            is_longer = level not in book.LEVELS and level in rulebook.levels_of(class_)
            rival = fighter_with(
                sample("classes", class_, level, rulebook if is_longer else BOOK, rules)
            )
            wins = share_won(ours, rival, dice, DUELS, budget)
            rivals.append(replace(_showing(rival), sample_wins=wins))
        yield Comparison(_showing(ours), tuple(rivals))


def _showing(fighter: Fighter) -> Showing:
    assert fighter.kit
    build, foe = fighter.kit.build, Fighter("foe", YARDSTICK.name, 1, 1, monster=YARDSTICK)
    attack, harm = routine(fighter, foe), _average(routine(foe, fighter))
    return Showing(
        name=build.rulebook.name_of(build.character_class),
        level=build.level,
        attack=attack.blow.name if attack else "",
        chance_to_hit=float(attack.blow.chance) if attack else 0,
        damage=_average(attack),
        rounds_survived=fighter.hp / harm if harm else None,
    )


def _average(attack: Routine | None) -> float:
    return attack.blow.worth * max(attack.blow.cost, 1) * attack.times if attack else 0


def warnings(comparisons: list[Comparison]) -> Iterator[str]:
    """Yield a sentence for each way in which the sample lies outside all that the book has."""
    fair = [c for c in comparisons if all(rival.level == c.sample.level for rival in c.rivals)]
    outliers: dict[str, Callable[[Comparison], bool]] = {
        "It beats every one of the book's classes in most duels": lambda c: all(
            (rival.sample_wins or 0) >= LOPSIDED for rival in c.rivals
        ),
        "It loses most duels to every one of the book's classes": lambda c: all(
            (rival.sample_wins or 0) <= 1 - LOPSIDED for rival in c.rivals
        ),
        "It does over half as much damage again as the best of them": lambda c: (
            c.sample.damage > 1.5 * max(rival.damage for rival in c.rivals)
        ),
        "It lasts over half as long again as the toughest of them": lambda c: (
            _lasting(c.sample) > 1.5 * max(map(_lasting, c.rivals))
        ),
    }
    for sentence, is_so in outliers.items():
        if levels := [str(c.sample.level) for c in fair if is_so(c)]:
            yield f"{sentence}, at {'levels' if levels[1:] else 'level'} {listed(levels)}."
    if not any(comparison.sample.attack for comparison in comparisons):
        yield "It starts with no weapon or power that does damage."


def _lasting(showing: Showing) -> float:
    return math.inf if showing.rounds_survived is None else showing.rounds_survived
