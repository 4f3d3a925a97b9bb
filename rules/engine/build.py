"""A character's choices: which ones it has to make, and whether it made them legally."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

from . import book
from .grants import Grant
from .rulebook import BOOK, Rulebook
from .words import counted, list_label, listed, plural, with_article

# The fields of a build that hold slugs, and what they can hold by the book.
CATALOG = BOOK.catalog
GEAR = ("weapons", "armor", "shield")


@dataclass(frozen=True)
class Build:
    """A character's choices, any of which may still be open.

    A slug means nothing without its rules, so a build carries them. They are not among its choices.
    """

    name: str = ""
    level: int = 1
    archetype: str = ""
    bonus: str = ""
    character_class: str = ""
    powers: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    specialization: str = ""
    weapons: tuple[str, ...] = ()
    armor: str = ""
    shield: str = ""
    species: str = ""
    detects: str = ""
    ability_name: str = ""
    descriptors: tuple[str, ...] = ()
    off_book: bool = False  # any class for any archetype, and any powers and abilities
    rulebook: Rulebook = BOOK
    grants: tuple[Grant, ...] = ()

    @classmethod
    def of(
        cls, values: Mapping[str, Any], rulebook: Rulebook = BOOK, grants: tuple[Grant, ...] = ()
    ) -> "Build":
        known = {name: values[name] for name in CHOICE_FIELDS if name in values}
        frozen: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in known.items()
        }
        return cls(**frozen, rulebook=rulebook, grants=grants)

    def with_choices(self, values: Mapping[str, Any]) -> "Build":
        """Return a build with just these choices, under this one's rules."""
        return Build.of(values, self.rulebook, self.grants)

    def as_dict(self) -> dict[str, Any]:
        """Return the choices."""
        values = {name: getattr(self, name) for name in CHOICE_FIELDS}
        return {k: list(v) if isinstance(v, tuple) else v for k, v in values.items()}

    @property
    def class_entry(self) -> book.CharacterClass | None:
        return self.rulebook.classes.get(self.character_class)

    @property
    def archetype_entry(self) -> book.Archetype | None:
        return self.rulebook.archetypes.get(self.archetype)

    @property
    def specialization_entry(self) -> book.Specialization | None:
        return self.rulebook.specializations.get(self.specialization)

    @property
    def levels(self) -> tuple[int, ...]:
        """Return the levels that it could have."""
        return self.rulebook.levels_of(self.character_class)

    def picks(self, field: str) -> tuple[str, ...]:
        value: str | tuple[str, ...] = getattr(self, field)
        return value if isinstance(value, tuple) else (value,) if value else ()

    def with_picks(self, field: str, picks: tuple[str, ...]) -> "Build":
        value: Any = picks if isinstance(getattr(self, field), tuple) else "".join(picks[:1])
        return replace(self, **{field: value})


CHOICE_FIELDS = tuple(f.name for f in fields(Build) if f.name not in ("rulebook", "grants"))


@dataclass(frozen=True)
class Choice:
    """A choice of `count` of `options`, which go into one field of the build."""

    field: str
    label: str
    options: tuple[str, ...]
    count: int = 1
    part: str = ""  # tells apart the choices that share a field
    optional: bool = False  # `count` is then only the most
    hidden: frozenset[str] = frozenset()  # the options that may be kept, but not newly picked

    @property
    def offered(self) -> tuple[str, ...]:
        return tuple(slug for slug in self.options if slug not in self.hidden)

    @property
    def key(self) -> str:
        return f"{self.field}-{self.part}" if self.part else self.field

    def picked(self, build: Build) -> tuple[str, ...]:
        return tuple(slug for slug in build.picks(self.field) if slug in self.options)

    def open_places(self, build: Build) -> int:
        picked = self.picked(build)
        to_be_had = len(self.options) - len(self.hidden.difference(picked))
        return min(self.count, to_be_had) - len(picked)


def choices(build: Build) -> Iterator[Choice]:
    """Return everything that this build has to choose. Each depends only on those before it."""
    frame = (build.archetype, build.character_class, build.level, build.off_book)
    return iter(_choices_for(build.rulebook, *frame))


@lru_cache(maxsize=256)  # Revising a build asks for these dozens of times.
def _choices_for(
    rulebook: Rulebook, archetype: str, class_: str, level: int, off_book: bool
) -> tuple[Choice, ...]:
    frame = Build("", level, archetype, "", class_, off_book=off_book, rulebook=rulebook)
    return tuple(
        replace(choice, hidden=rulebook.hidden.intersection(choice.options))
        for choice in _choices(frame)
    )


def _choices(build: Build) -> Iterator[Choice]:
    rulebook, archetype, class_ = build.rulebook, build.archetype_entry, build.class_entry
    yield Choice("archetype", "Archetype", tuple(rulebook.archetypes))
    if archetype and archetype.free_bonus:
        yield Choice("bonus", "Best characteristic", tuple(rulebook.characteristics))
    is_limited = archetype and not build.off_book
    classes = rulebook.classes_for(build.archetype) if is_limited else tuple(rulebook.classes)
    yield Choice("character_class", "Class", classes)
    if build.off_book:
        for field in ("powers", "abilities"):
            options = tuple(rulebook.catalog[field])
            yield Choice(field, field.title(), options, len(options), optional=True)
    elif class_:
        yield from _talent_choices(rulebook, class_, min(build.level, class_.levels[-1]))
    yield Choice("specialization", "Expertise", tuple(rulebook.specializations))
    if class_:
        for weapon in class_.weapons:
            yield Choice("weapons", weapon.name, weapon.options, part=weapon.slug)
        if class_.armor:
            yield Choice("armor", "Armor", tuple(rulebook.armors))
    yield Choice("shield", "Shield", tuple(rulebook.shields))


def _talent_choices(
    rulebook: Rulebook, class_: book.CharacterClass, level: int
) -> Iterator[Choice]:
    for name, counts in class_.powers.items():
        if count := counts[level - 1]:
            part = name.lower().replace(" ", "-")
            yield Choice("powers", list_label(name), rulebook.powers_in(name), count, part)
    if class_.abilities and (count := class_.abilities[level - 1]):
        yield Choice("abilities", "Abilities", tuple(rulebook.abilities), count)


def choices_in(build: Build, field: str) -> list[Choice]:
    return [choice for choice in choices(build) if choice.field == field]


def needs_detects(build: Build) -> bool:
    return bool(build.archetype_entry and build.archetype_entry.detects)


def missing(build: Build, *, gear: bool = True) -> dict[str, str]:
    """Return what is still to choose, in words, by the key of its choice."""
    wanted = {}
    for choice in choices(build):
        places = choice.open_places(build)
        if places > 0 and not choice.optional and (gear or choice.field not in GEAR):
            label = choice.label[0].lower() + choice.label[1:]
            wanted[choice.key] = f"{label} ({places} more)" if choice.count > 1 else label
    if needs_detects(build) and not build.detects:
        wanted["detects"] = "what it detects"
    if not build.name:
        wanted["name"] = "name"
    return wanted


def archetypes_for(class_slug: str, rulebook: Rulebook = BOOK) -> list[book.Archetype]:
    every = rulebook.archetypes.values()
    return [each for each in every if class_slug in rulebook.classes_for(each.slug)]


def hidden_picks(build: Build, held: Build | None = None) -> list[str]:
    """Return the names of its picks that are no longer offered, but for those already `held`."""
    return [
        entries[slug].name
        for field, entries in build.rulebook.catalog.items()
        for slug in build.picks(field)
        if slug in build.rulebook.hidden and slug in entries
        if not (held and slug in held.picks(field))
    ]


def why_not(build: Build, field: str, slug: str) -> str:
    """Return why this build has no place for a pick."""
    rulebook, class_ = build.rulebook, build.class_entry
    if field == "character_class":
        who, name = archetypes_for(slug, rulebook), rulebook.classes[slug].name
        return f"{_only(who)} can be {plural(name)}"
    if field == "bonus":
        who = [archetype for archetype in rulebook.archetypes.values() if archetype.free_bonus]
        return f"{_only(who)} choose their best characteristic"
    if class_ is None:
        return "a class must be chosen first"
    if field in GEAR:
        return f"{with_article(class_.name)} starts with {class_.starts_with}"
    count = sum(choice.count for choice in choices_in(build, field) if slug in choice.options)
    if field == "powers":
        allowed = counted(count, f"list {rulebook.powers[slug].list} power")
    else:
        allowed = counted(count, "ability", "abilities")
    return f"a level {build.level} {class_.name} has {allowed}"


def _only(archetypes: list[book.Archetype]) -> str:
    return f"only {listed(plural(each.name) for each in archetypes)}" if archetypes else "none"


def surplus(build: Build, field: str) -> list[str]:
    """Return the picks in a field for which the build has no place. Earlier picks come first."""
    kept = {slug for c in choices_in(build, field) for slug in c.picked(build)[: c.count]}
    return [slug for slug in build.picks(field) if slug not in kept]


def unreadable(build: Build) -> list[str]:
    """Return what makes a build meaningless, even off-book."""
    found = []
    if build.level not in build.levels:
        found.append(f"level must be {listed(map(str, build.levels), 'or')}, not {build.level}")
    for field, known in build.rulebook.catalog.items():
        if field in GEAR:
            continue
        label = field.removeprefix("character_")
        for slug in dict.fromkeys(build.picks(field)):
            if slug not in known:
                found.append(f"{label} “{slug}” is unknown: use {listed(known, 'or')}")
            elif build.picks(field).count(slug) > 1:
                found.append(f"{known[slug].name} is listed twice")
    return found


def illegal(build: Build) -> list[str]:
    """Return a reason for each pick that the build may not have.

    Gear is left alone, since anything can be found in play.
    """
    if found := unreadable(build):
        return found
    for field, known in build.rulebook.catalog.items():
        if field in GEAR:
            continue
        for slug in surplus(build, field):
            found.append(f"{known[slug].name} is not allowed: {why_not(build, field, slug)}")
    if build.detects and not needs_detects(build):
        found.append("this archetype detects nothing")
    return found


def problems(build: Build) -> list[str]:
    """Return why a build isn't both legal and complete."""
    if found := unreadable(build):
        return found
    found, wanted = illegal(build), missing(build, gear=False)
    if build.character_class:
        wanted.pop("character_class", None)  # A class that isn't allowed is reported above.
    if wanted:
        found.append(f"still to choose: {listed(wanted.values())}")
    return found
