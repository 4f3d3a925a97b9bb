"""The rules that a table plays by, as one value. `BOOK` has no packs, and is the default."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile
from typing import TypeVar

from . import book
from .house_rules import HouseRules
from .packs.pack import Pack

# Each section of a rulebook that is a table of entries, with the kind of entry that it holds.
SECTIONS: dict[str, type[book.Entry]] = {
    "archetypes": book.Archetype,
    "classes": book.CharacterClass,
    "specializations": book.Specialization,
    "powers": book.Talent,
    "abilities": book.Talent,
    "effects": book.Effect,
    "weapons": book.Weapon,
    "armors": book.Protection,
    "shields": book.Protection,
    "kit": book.KitItem,
    "characteristics": book.Characteristic,
    "areas": book.Area,
    "monsters": book.Monster,
}
_E = TypeVar("_E", bound=book.Entry)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rulebook:
    """The book's rules, with any packs laid over them.

    Two are equal if they have the same `key`, which makes one cheap to remember things by.
    """

    key: str = "book"
    packs: tuple[Pack, ...] = ()
    archetypes: dict[str, book.Archetype]
    classes: dict[str, book.CharacterClass]
    specializations: dict[str, book.Specialization]
    powers: dict[str, book.Talent]
    abilities: dict[str, book.Talent]
    effects: dict[str, book.Effect]
    weapons: dict[str, book.Weapon]
    armors: dict[str, book.Protection]
    shields: dict[str, book.Protection]
    kit: dict[str, book.KitItem]
    characteristics: dict[str, book.Characteristic]
    areas: dict[str, book.Area]
    monsters: dict[str, book.Monster]
    own_names: book.Names | None = None  # the book's, with those that packs add
    level_at: dict[int, int] = field(default_factory=dict)  # for levels past the book's
    retired: frozenset[str] = frozenset()  # the slugs that packs hide

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rulebook) and other.key == self.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Rulebook({self.key})"

    @property
    def names(self) -> book.Names:
        return self.own_names or book.NAMES

    def section(self, name: str) -> Mapping[str, book.Entry]:
        entries: Mapping[str, book.Entry] = getattr(self, name)
        return entries

    @cached_property
    def catalog(self) -> Mapping[str, Mapping[str, book.Entry]]:
        """Return the fields of a build that hold slugs, and what they can hold."""
        return {
            "archetype": self.archetypes,
            "bonus": self.characteristics,
            "character_class": self.classes,
            "powers": self.powers,
            "abilities": self.abilities,
            "specialization": self.specializations,
            "weapons": self.weapons,
            "armor": self.armors,
            "shield": self.shields,
        }

    @cached_property
    def talents(self) -> dict[str, book.Talent]:
        """Return every power and ability, with those that come with a class or an archetype."""
        inborn = [
            *(class_.talent for class_ in self.classes.values()),
            *(archetype.ability for archetype in self.archetypes.values()),
        ]
        talents = self.powers | self.abilities
        for talent in filter(None, inborn):
            talents.setdefault(talent.slug, talent)
        return talents

    @cached_property
    def entries(self) -> dict[str, book.Entry]:
        """Return every entry by slug. An effect that shares its talent's slug gives way to it."""
        others = (self.section(name) for name in SECTIONS if name != "effects")
        tables: list[Mapping[str, book.Entry]] = [self.effects, self.talents, *others]
        return {slug: entry for table in tables for slug, entry in table.items()}

    def name_of(self, slug: str) -> str:
        """Return an entry's name, or the slug itself if these rules don't have it."""
        return self.entries[slug].name if slug in self.entries else slug

    def powers_in(self, list_name: str) -> tuple[str, ...]:
        return tuple(slug for slug, power in self.powers.items() if power.list == list_name)

    def classes_for(self, archetype: str) -> tuple[str, ...]:
        """Return the classes that an archetype names, and then those that name it."""
        naming_it = (slug for slug, each in self.classes.items() if archetype in each.archetypes)
        return tuple(dict.fromkeys((*self.archetypes[archetype].classes, *naming_it)))

    @cached_property
    def hidden(self) -> frozenset[str]:
        """Return the slugs that aren't offered.

        They are the retired, and any archetype or class that is left with no pair.
        """
        pairs = [
            (archetype, class_)
            for archetype in self.archetypes
            for class_ in self.classes_for(archetype)
            if self.retired.isdisjoint((archetype, class_))
        ]
        unpaired = {*self.archetypes, *self.classes}.difference(*pairs)
        return self.retired | unpaired

    def offered(self, entries: Iterable[_E]) -> list[_E]:
        return [entry for entry in entries if entry.slug not in self.hidden]

    @cached_property
    def bestiary(self) -> list[book.Monster]:
        """Return the monsters on offer, in order of name."""
        return sorted(self.offered(self.monsters.values()), key=lambda monster: monster.name)

    @cached_property
    def levels(self) -> tuple[int, ...]:
        """Return every level that some class reaches, and at least the book's."""
        return max([book.LEVELS, *(class_.levels for class_ in self.classes.values())], key=len)

    def levels_of(self, class_slug: str) -> tuple[int, ...]:
        return self.classes[class_slug].levels if class_slug in self.classes else self.levels

    def adventures_for(self, rules: HouseRules) -> dict[int, int]:
        """Return the successful adventures that earn each level that can be earned."""
        needed = {2: rules.level_2_at, 3: rules.level_3_at} | self.level_at
        return {level: needed[level] for level in takewhile(needed.__contains__, count(2))}

    def earned_level(self, rules: HouseRules, adventures: int, class_slug: str = "") -> int:
        thresholds = self.adventures_for(rules).values()
        earned = 1 + len(list(takewhile(lambda needed: adventures >= needed, thresholds)))
        return min(earned, self.levels_of(class_slug)[-1])


BOOK = Rulebook(
    archetypes=book.ARCHETYPES,
    classes=book.CLASSES,
    specializations=book.SPECIALIZATIONS,
    powers=book.POWERS,
    abilities=book.ABILITIES,
    effects=book.EFFECTS,
    weapons=book.WEAPONS,
    armors=book.ARMORS,
    shields=book.SHIELDS,
    kit={},
    characteristics=book.CHARACTERISTICS,
    areas=book.AREAS,
    monsters=book.MONSTERS,
)
