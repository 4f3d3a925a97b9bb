"""A character's choices: which ones it has to make, and whether it made them legally."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

from . import book
from .words import counted, listed

# The fields of a build that hold slugs, and what they can hold.
CATALOG: Mapping[str, Mapping[str, book.Entry]] = {
    "archetype": book.ARCHETYPES,
    "bonus": book.CHARACTERISTICS,
    "character_class": book.CLASSES,
    "powers": book.POWERS,
    "abilities": book.ABILITIES,
    "specialization": book.SPECIALIZATIONS,
    "weapons": book.WEAPONS,
    "armor": book.ARMORS,
    "shield": book.SHIELDS,
}
GEAR = ("weapons", "armor", "shield")


@dataclass(frozen=True)
class Build:
    """Any of the choices may still be open."""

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

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Build":
        known = {f.name: values[f.name] for f in fields(cls) if f.name in values}
        frozen: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in known.items()
        }
        return cls(**frozen)

    def as_dict(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in vars(self).items()}

    def picks(self, field: str) -> tuple[str, ...]:
        value: str | tuple[str, ...] = getattr(self, field)
        return value if isinstance(value, tuple) else (value,) if value else ()

    def with_picks(self, field: str, picks: tuple[str, ...]) -> "Build":
        value: Any = picks if isinstance(getattr(self, field), tuple) else "".join(picks[:1])
        return replace(self, **{field: value})


@dataclass(frozen=True)
class Choice:
    """Pick `count` of `options`, into one field of the build."""

    field: str
    label: str
    options: tuple[str, ...]
    count: int = 1
    part: str = ""  # tells apart the choices that share a field
    optional: bool = False  # `count` is then only the most

    @property
    def key(self) -> str:
        return f"{self.field}-{self.part}" if self.part else self.field

    def picked(self, build: Build) -> tuple[str, ...]:
        return tuple(slug for slug in build.picks(self.field) if slug in self.options)

    def open_places(self, build: Build) -> int:
        return self.count - len(self.picked(build))


def choices(build: Build) -> Iterator[Choice]:
    """Everything this build has to choose. Each depends only on those before it."""
    return iter(_choices_for(build.archetype, build.character_class, build.level, build.off_book))


@lru_cache(maxsize=256)  # revising a build asks dozens of times
def _choices_for(archetype: str, class_: str, level: int, off_book: bool) -> tuple[Choice, ...]:
    frame = Build(archetype=archetype, character_class=class_, level=level, off_book=off_book)
    return tuple(_choices(frame))


def _choices(build: Build) -> Iterator[Choice]:
    archetype = book.ARCHETYPES.get(build.archetype)
    class_ = book.CLASSES.get(build.character_class)
    yield Choice("archetype", "Archetype", tuple(book.ARCHETYPES))
    if archetype and archetype.free_bonus:
        yield Choice("bonus", "Best characteristic", tuple(book.CHARACTERISTICS))
    classes = archetype.classes if archetype and not build.off_book else tuple(book.CLASSES)
    yield Choice("character_class", "Class", classes)
    if build.off_book:
        for field in ("powers", "abilities"):
            options = tuple(CATALOG[field])
            yield Choice(field, field.title(), options, len(options), optional=True)
    elif class_:
        yield from _talent_choices(class_, build.level)
    yield Choice("specialization", "Expertise", tuple(book.SPECIALIZATIONS))
    if class_:
        for weapon in class_.weapons:
            yield Choice("weapons", weapon.name, weapon.options, part=weapon.slug)
        if class_.armor:
            yield Choice("armor", "Armor", tuple(book.ARMORS))
    yield Choice("shield", "Shield", tuple(book.SHIELDS))


def _talent_choices(class_: book.CharacterClass, level: int) -> Iterator[Choice]:
    for name, counts in class_.powers.items():
        if count := counts[level - 1]:
            options = tuple(slug for slug, power in book.POWERS.items() if power.list == name)
            yield Choice("powers", f"List {name} powers", options, count, name.lower())
    if class_.abilities and (count := class_.abilities[level - 1]):
        yield Choice("abilities", "Abilities", tuple(book.ABILITIES), count)


def choices_in(build: Build, field: str) -> list[Choice]:
    return [choice for choice in choices(build) if choice.field == field]


def needs_detects(build: Build) -> bool:
    return build.archetype in book.ARCHETYPES and book.ARCHETYPES[build.archetype].detects


def missing(build: Build, *, gear: bool = True) -> dict[str, str]:
    """What is still to choose, in words, by the key of its choice."""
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


def archetypes_for(class_slug: str) -> list[book.Archetype]:
    return [a for a in book.ARCHETYPES.values() if class_slug in a.classes]


def why_not(build: Build, field: str, slug: str) -> str:
    """Why this build has no place for a pick."""
    if field == "character_class":
        who = listed(f"{archetype.name}s" for archetype in archetypes_for(slug))
        return f"only {who} can be {book.CLASSES[slug].name}s"
    if field == "bonus":
        who = listed(f"{a.name}s" for a in book.ARCHETYPES.values() if a.free_bonus)
        return f"only {who} choose their best characteristic"
    if build.character_class not in book.CLASSES:
        return "a class must be chosen first"
    class_ = book.CLASSES[build.character_class]
    if field in GEAR:
        return f"a {class_.name} starts with {class_.starts_with}"
    count = sum(choice.count for choice in choices_in(build, field) if slug in choice.options)
    if field == "powers":
        allowed = counted(count, f"list {book.POWERS[slug].list} power")
    else:
        allowed = counted(count, "ability", "abilities")
    return f"a level {build.level} {class_.name} has {allowed}"


def surplus(build: Build, field: str) -> list[str]:
    """The picks in a field for which the build has no place. Earlier picks come first."""
    kept = {slug for c in choices_in(build, field) for slug in c.picked(build)[: c.count]}
    return [slug for slug in build.picks(field) if slug not in kept]


def unreadable(build: Build) -> list[str]:
    """What makes a build meaningless, even off-book."""
    found = []
    if build.level not in book.LEVELS:
        found.append(f"level must be {listed(map(str, book.LEVELS), 'or')}, not {build.level}")
    for field, known in CATALOG.items():
        label = field.removeprefix("character_")
        for slug in dict.fromkeys(() if field in GEAR else build.picks(field)):
            if slug not in known:
                found.append(f"{label} “{slug}” is unknown: use {listed(known, 'or')}")
            elif build.picks(field).count(slug) > 1:
                found.append(f"{known[slug].name} is listed twice")
    return found


def illegal(build: Build) -> list[str]:
    """The picks that it may not have. Gear is left alone: anything can be found in play."""
    if found := unreadable(build):
        return found
    for field, known in CATALOG.items():
        for slug in () if field in GEAR else surplus(build, field):
            found.append(f"{known[slug].name} is not allowed: {why_not(build, field, slug)}")
    if build.detects and not needs_detects(build):
        found.append("this archetype detects nothing")
    return found


def problems(build: Build) -> list[str]:
    """Why a build isn't both legal and complete."""
    if found := unreadable(build):
        return found
    found, wanted = illegal(build), missing(build, gear=False)
    if build.character_class:
        wanted.pop("character_class", None)  # a class that isn't allowed is reported above
    if wanted:
        found.append(f"still to choose: {listed(wanted.values())}")
    return found
