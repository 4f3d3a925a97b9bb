"""The builder's steps: every option, and why one can't be taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rules.engine import book
from rules.engine.amend import open_talent_choices
from rules.engine.build import CATALOG, GEAR, Build, Choice, archetypes_for, choices, why_not
from rules.engine.generator import ready_made
from rules.engine.words import counted, listed

from ..queries.builder import Subject
from .attempts import talent_detail
from .builder_options import Draft, Fix, Option
from .builder_terms import Explanation, explain, explain_levels
from .sheet import describe

# The class that can start with any gear.
WARRIOR = book.CLASSES["warrior"]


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
        yield _step(draft, choice)
        if choice.field == "character_class":
            yield _level_step(draft)


def present_new_choices(build: Build, picks: Sequence[str]) -> Iterator[Step]:
    """The places that a new level opens, with the talents not yet known."""
    for choice in open_talent_choices(build):
        talents = book.POWERS | book.ABILITIES
        options = [
            Option.of(talents[slug], talent_detail(talents[slug]), picked=slug in picks)
            for slug in choice.options
            if slug not in choice.picked(build)
        ]
        yield Step(choice.key, choice.label, options, choice.open_places(build))


def present_ready_made() -> Iterator[Option]:
    for slug, entry in book.READY_MADE.items():
        build = ready_made(slug)
        special = book.SPECIALIZATIONS[build.specialization]
        yield Option(
            slug, entry.name, special.icon, entry.summary, f"{describe(build)} · {special.name}"
        )


def _step(draft: Draft, choice: Choice) -> Step:
    build, subject = draft.build, draft.subject
    stored, entries = subject.stored.build, CATALOG[choice.field]
    picks, is_full = choice.picked(build), not choice.open_places(build)
    is_starting_gear = choice.field in GEAR and stored.character_class
    step = Step(
        choice.key,
        f"Starting {choice.label.lower()}" if is_starting_gear else choice.label,
        count=choice.count,
        optional=choice.optional,
        folded=_names(choice.field, picks) if is_full else "",
    )
    if choice.field in subject.settled and is_full and picks == choice.picked(stored):
        others = [slug for slug in choice.options if slug not in picks]
        return replace(
            step,
            options=[draft.option(choice, entries[slug]) for slug in picks],
            is_settled=True,
            closed=Closed(_names(choice.field, others), subject.settled[choice.field]),
        )
    slugs = book.CLASSES if choice.field == "character_class" else choice.options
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
        explanation=explain(choice),
    )


def _barred_class(build: Build, slug: str) -> Option:
    reason, archetype = why_not(build, "character_class", slug), archetypes_for(slug)[0]
    fix = Fix(f"Switch to {archetype.name}", "switch", f"{archetype.slug}:{slug}")
    return replace(Option.of(book.CLASSES[slug]), blocked=_sentence(reason), fix=fix)


def _level_step(draft: Draft) -> Step:
    return Step(
        "level",
        "Level",
        [_level(draft, level) for level in book.LEVELS],
        explanation=explain_levels(draft.subject.rules),
        folded=book.RANKS[str(draft.build.level)].name,
    )


def _level(draft: Draft, level: int) -> Option:
    option = Option.of(book.RANKS[str(level)], picked=level == draft.build.level)
    if level not in draft.subject.levels:
        return replace(option, blocked=_why_not_level(draft.subject, level))
    if option.picked:
        return option
    return replace(option, outcome=draft.outcome(replace(draft.build, level=level)))


def _why_not_level(subject: Subject, level: int) -> str:
    character = subject.character
    if character is None or level < character.level:
        return "Already passed. The referee can change a level."
    adventures = subject.rules.level_2_at if level == 2 else subject.rules.level_3_at
    needed = counted(adventures, "successful adventure")
    return (
        f"Not earned yet: it takes {needed}, and {character.name} has {character.adventures}. "
        "The referee can change a level."
    )


def _later_talents(draft: Draft) -> Iterator[Step]:
    """Yield the choices that only a higher level opens."""
    build = draft.build
    shown = {choice.key for choice in choices(build)}
    for level in book.LEVELS:
        for choice in choices(replace(build, level=level)):
            if choice.key in shown:
                continue
            shown.add(choice.key)
            reason = f"A {book.CLASSES[build.character_class].name} has none until level {level}."
            fix = Fix(f"Switch to level {level}", "switch_level", str(level))
            names = _names(choice.field, choice.options)
            closed = Closed(names, reason, fix if level in draft.subject.levels else None)
            yield Step(choice.key, choice.label, closed=closed, folded=f"From level {level}")


def _no_armor(draft: Draft) -> Iterator[Step]:
    class_ = book.CLASSES.get(draft.build.character_class)
    if class_ and not class_.armor:
        closed = _gear_of_other_classes(draft, "armor", list(book.ARMORS))
        yield Step("armor", "Armor", closed=closed, folded="None to start with")


def _other_weapons(draft: Draft) -> Closed | None:
    starting = book.CLASSES[draft.build.character_class].weapons
    offered = {slug for weapon in starting for slug in weapon.options}
    others = [slug for slug in book.WEAPONS if slug not in offered]
    return _gear_of_other_classes(draft, "weapons", others) if others else None


def _gear_of_other_classes(draft: Draft, field: str, slugs: Sequence[str]) -> Closed:
    reason = f"{_sentence(why_not(draft.build, field, slugs[0]))} You can use any that you find."
    fix = Fix(f"Switch to {WARRIOR.name}", "switch", f":{WARRIOR.slug}")
    may_switch = "character_class" not in draft.subject.settled
    return Closed(_names(field, slugs), reason, fix if may_switch else None)


def _names(field: str, slugs: Sequence[str]) -> str:
    return listed(CATALOG[field][slug].name for slug in slugs)


def _sentence(phrase: str) -> str:
    return f"{phrase[0].upper()}{phrase[1:]}."
