"""The builder's steps: every option, and why one can't be taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rules.engine import book
from rules.engine.amend import open_talent_choices
from rules.engine.build import GEAR, Build, Choice, archetypes_for, choices, why_not
from rules.engine.generator import ready_made_under
from rules.engine.rulebook import Rulebook
from rules.engine.words import counted, listed, with_article

from ..queries.builder import Subject
from .attempts import talent_detail
from .builder_options import Draft, Fix, Option
from .builder_terms import Explanation, explain, explain_levels
from .sheet import describe


@dataclass(frozen=True)
class Closed:
    """Options that can't be taken, all for the same reason."""

    names: str
    reason: str
    fix: Fix | None = None


@dataclass(frozen=True)
class Step:
    key: str
    label: str
    options: list[Option] = field(default_factory=list)
    count: int = 1
    can_roll: bool = False
    optional: bool = False
    is_settled: bool = False  # its picks can't be changed
    closed: Closed | None = None
    explanation: Explanation = field(default_factory=Explanation)
    folded: str = ""  # the line that stands for it on a phone, once nothing is left to choose

    @property
    def input_type(self) -> str:
        return "checkbox" if self.count > 1 else "radio"

    @property
    def picked(self) -> list[Option]:
        return [option for option in self.options if option.picked]


def present_steps(draft: Draft) -> Iterator[Step]:
    for choice in choices(draft.build):
        if choice.field == "specialization":
            yield from _later_talents(draft)
        if choice.field == "shield":
            yield from _no_armor(draft)
        if choice.offered or choice.picked(draft.build):
            yield _step(draft, choice)
        if choice.field == "character_class":
            yield _level_step(draft)


def present_new_choices(build: Build, picks: Sequence[str]) -> Iterator[Step]:
    """Yield a step for each choice that a new level opens, with the talents not yet known."""
    for choice in open_talent_choices(build):
        talents = build.rulebook.talents
        options = [
            Option.of(talents[slug], talent_detail(talents[slug]), picked=slug in picks)
            for slug in choice.offered
            if slug not in choice.picked(build)
        ]
        yield Step(choice.key, choice.label, options, choice.open_places(build))


def present_ready_made(rulebook: Rulebook) -> Iterator[Option]:
    for slug, build in ready_made_under(rulebook).items():
        entry, special = book.READY_MADE[slug], rulebook.specializations[build.specialization]
        yield Option(
            slug, entry.name, special.icon, entry.summary, f"{describe(build)} · {special.name}"
        )


def _step(draft: Draft, choice: Choice) -> Step:
    build, subject = draft.build, draft.subject
    stored, entries = subject.stored.build, build.rulebook.catalog[choice.field]
    picks, is_full = choice.picked(build), not choice.open_places(build)
    is_starting_gear = choice.field in GEAR and stored.character_class
    step = Step(
        choice.key,
        f"Starting {choice.label.lower()}" if is_starting_gear else choice.label,
        count=choice.count,
        optional=choice.optional,
        folded=_names(build, picks) if is_full else "",
    )
    if choice.field in subject.settled and is_full and picks == choice.picked(stored):
        others = [slug for slug in choice.offered if slug not in picks]
        return replace(
            step,
            options=[draft.option(choice, entries[slug]) for slug in picks],
            is_settled=True,
            closed=Closed(_names(build, others), subject.settled[choice.field]),
        )
    every = entries if choice.field == "character_class" else choice.options
    held = {*picks, *stored.picks(choice.field)}
    slugs = [slug for slug in every if slug in held or slug not in build.rulebook.hidden]
    return replace(
        step,
        options=[
            draft.option(choice, entries[slug])
            if slug in choice.options
            else _barred_class(build, slug)
            for slug in slugs
        ],
        can_roll=not choice.optional and choice.field not in subject.settled,
        closed=_other_weapons(draft) if choice.field == "weapons" else None,
        explanation=explain(choice, build),
    )


def _barred_class(build: Build, slug: str) -> Option:
    rulebook, reason = build.rulebook, why_not(build, "character_class", slug)
    fixes = (
        Fix(f"Switch to {archetype.name}", "switch", f"{archetype.slug}:{slug}")
        for archetype in rulebook.offered(archetypes_for(slug, rulebook))
    )
    option = Option.of(rulebook.classes[slug])
    return replace(option, blocked=_sentence(reason), fix=next(fixes, None))


def _level_step(draft: Draft) -> Step:
    return Step(
        "level",
        "Level",
        [_level(draft, level) for level in draft.build.levels],
        explanation=explain_levels(draft.subject.rules, draft.build),
        folded=_rank(draft.build.level).name,
    )


def _rank(level: int) -> book.Entry:
    if level in book.LEVELS:
        return book.RANKS[str(level)]
    highest = book.RANKS[str(book.LEVELS[-1])]
    return book.Entry(slug=str(level), name=f"Level {level}", icon=highest.icon, source="a pack")


def _level(draft: Draft, level: int) -> Option:
    option = Option.of(_rank(level), picked=level == draft.build.level)
    if level not in draft.subject.levels:
        return replace(option, blocked=_why_not_level(draft.subject, level))
    if option.picked:
        return option
    return replace(option, outcome=draft.outcome(replace(draft.build, level=level)))


def _why_not_level(subject: Subject, level: int) -> str:
    character = subject.character
    if character is None or level < character.level:
        return "Already passed. The referee can change a level."
    adventures = subject.rulebook.adventures_for(subject.rules).get(level)
    if adventures is None:
        return "Only the referee can grant this level."
    needed = counted(adventures, "successful adventure")
    return (
        f"Not earned yet: it takes {needed}, and {character.name} has {character.adventures}. "
        "The referee can change a level."
    )


def _later_talents(draft: Draft) -> Iterator[Step]:
    """Yield the choices that only a higher level opens."""
    build = draft.build
    shown = {choice.key for choice in choices(build)}
    for level in build.levels:
        for choice in choices(replace(build, level=level)):
            if choice.key in shown:
                continue
            shown.add(choice.key)
            who = with_article(build.rulebook.name_of(build.character_class))
            reason = _sentence(f"{who} has none until level {level}")
            fix = Fix(f"Switch to level {level}", "switch_level", str(level))
            names = _names(build, choice.offered)
            closed = Closed(names, reason, fix if level in draft.subject.levels else None)
            yield Step(choice.key, choice.label, closed=closed, folded=f"From level {level}")


def _no_armor(draft: Draft) -> Iterator[Step]:
    class_, rulebook = draft.build.class_entry, draft.build.rulebook
    armors = [armor.slug for armor in rulebook.offered(rulebook.armors.values())]
    if class_ and not class_.armor and armors:
        closed = _gear_of_other_classes(draft, "armor", armors)
        yield Step("armor", "Armor", closed=closed, folded="None to start with")


def _other_weapons(draft: Draft) -> Closed | None:
    rulebook = draft.build.rulebook
    own = _starting_weapons(rulebook.classes[draft.build.character_class])
    others = [
        each.slug for each in rulebook.offered(rulebook.weapons.values()) if each.slug not in own
    ]
    return _gear_of_other_classes(draft, "weapons", others) if others else None


def _starting_weapons(class_: book.CharacterClass) -> set[str]:
    return {slug for weapon in class_.weapons for slug in weapon.options}


def _gear_of_other_classes(draft: Draft, field: str, slugs: Sequence[str]) -> Closed:
    """Return the gear that only other classes can start with.

    The fix is the first class that can start with all of it, if there is one.
    """
    build, rulebook = draft.build, draft.build.rulebook
    reason = f"{_sentence(why_not(build, field, slugs[0]))} You can use any that you find."
    fixes = (
        Fix(f"Switch to {class_.name}", "switch", f":{class_.slug}")
        for class_ in rulebook.offered(rulebook.classes.values())
        if not build.archetype or class_.slug in rulebook.classes_for(build.archetype)
        if (class_.armor if field == "armor" else _starting_weapons(class_).issuperset(slugs))
    )
    may_switch = "character_class" not in draft.subject.settled
    return Closed(_names(build, slugs), reason, next(fixes, None) if may_switch else None)


def _names(build: Build, slugs: Sequence[str]) -> str:
    return listed(map(build.rulebook.name_of, slugs))


def _sentence(phrase: str) -> str:
    return f"{phrase[0].upper()}{phrase[1:]}."
