"""From packs to the rulebook that they make of the book."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from .. import book
from ..refusal import Refusal
from ..rulebook import BOOK, SECTIONS, Rulebook
from ..words import listed
from . import wording
from .contradictions import contradictions, level_faults, nothing_to_choose
from .faults import Fault, Faulty, checked, refuse_any
from .layers import Layers
from .pack import Pack, Row
from .reading import MAX_PACKS, cover_of

# Every picture that an entry can name.
ICONS = frozenset({*book.EMBLEMS, "backpack", *(e.icon for e in BOOK.entries.values())} - {""})
USUAL_ICONS: dict[type[book.Entry], str] = {
    book.Archetype: "alien-stare",
    book.CharacterClass: "rank-2",
    book.Specialization: "cog",
    book.Talent: "beams-aura",
    book.Weapon: "broadsword",
    book.Protection: "armor-vest",
    book.KitItem: "backpack",
    book.Characteristic: "wisdom",
    book.Area: "cog",
}
_E = TypeVar("_E", bound=book.Entry)


@lru_cache(maxsize=64)
def rulebook_of(packs: tuple[Pack, ...]) -> Rulebook:
    """Return the book with these packs laid over it in order, or refuse them with every mistake."""
    if not packs:
        return BOOK
    if len(packs) > MAX_PACKS:
        raise Refusal(f"that would be over the limit of {MAX_PACKS} packs.")
    if twice := [id for id, times in Counter(pack.id for pack in packs).items() if times > 1]:
        raise Refusal(f"two packs have the id {listed(f'“{id}”' for id in twice)}.")
    layers = Layers()
    for pack in packs:
        layers.lay(pack)
        if pack is not packs[-1]:  # A later pack mustn't hide a mistake by giving that field too.
            _check_entries_of(pack, layers)
    faults = list(level_faults(layers.level_at))
    sections = {name: dict(_entries(name, layers, faults)) for name in SECTIONS}
    refuse_any(faults)
    rulebook = Rulebook(
        key=hashlib.sha256(" ".join(pack.digest for pack in packs).encode()).hexdigest(),
        packs=packs,
        own_names=_names(packs),
        level_at=dict(sorted((int(level), needed) for level, needed in layers.level_at.items())),
        retired=frozenset(layers.retired),
        **sections,
    )
    refuse_any(contradictions(rulebook))
    refuse_any(nothing_to_choose(rulebook))
    return _finished(rulebook)


def _check_entries_of(pack: Pack, layers: Layers) -> None:
    faults: list[Fault] = []
    for section, rows in pack.data().items():
        for row in rows if section in SECTIONS else ():
            try:
                read_entry(section, layers.rows[section][row["slug"]])
            except Faulty as faulty:
                faults += faulty.faults
    refuse_any(faults)


def _entries(section: str, layers: Layers, faults: list[Fault]) -> Iterator[tuple[str, Any]]:
    """Yield each sound entry with its slug. What is wrong with the others goes into `faults`."""
    for slug, row in layers.rows[section].items():
        try:
            is_own = "source" in row
            yield slug, read_entry(section, row) if is_own else BOOK.section(section)[slug]
        except Faulty as faulty:
            faults += faulty.faults


def read_entry(section: str, row: Row) -> book.Entry:
    return checked(reader_of(section), row, section, row["slug"])


@cache
def reader_of(section: str) -> TypeAdapter[book.Entry]:
    return TypeAdapter(book.PackMonster if section == "monsters" else SECTIONS[section])


def _names(packs: tuple[Pack, ...]) -> book.Names:
    names = book.NAMES
    for more in (cover_of(pack.data()).names for pack in packs):
        species = {slug: names.species.get(slug, ()) + own for slug, own in more.species.items()}
        names = book.Names(
            names.given + more.given,
            names.family + more.family,
            names.detects + more.detects,
            names.species | species,
        )
    return names


def _finished(rulebook: Rulebook) -> Rulebook:
    """Return the rulebook with the words, pictures and lists that its packs left out."""
    sections: dict[str, Any] = {
        name: {slug: _filled_in(entry, rulebook) for slug, entry in rulebook.section(name).items()}
        for name in SECTIONS
    }
    return replace(rulebook, **sections)


def _filled_in(entry: _E, rulebook: Rulebook) -> _E:
    if not entry.source:
        return entry
    filled: Any = entry
    if entry.icon not in ICONS:
        is_gun = isinstance(entry, book.Weapon) and entry.range_step
        filled = replace(entry, icon="ray-gun" if is_gun else USUAL_ICONS.get(type(entry), ""))
    match filled:
        case book.Talent():
            filled = wording.talent_with_words(filled, rulebook.effects)
        case book.Specialization():
            filled = wording.specialization_with_words(filled)
        case book.Archetype(ability=book.Talent() as ability):
            filled = replace(filled, ability=_filled_in(ability, rulebook))
        case book.CharacterClass():
            filled = wording.class_with_words(_whole_class(filled, rulebook), rulebook.weapons)
    return filled  # type: ignore[no-any-return]


def _whole_class(class_: book.CharacterClass, rulebook: Rulebook) -> book.CharacterClass:
    """Return the class with all that its pack left out filled in.

    A build lists its weapons together, so each can be an option of only one choice.
    """
    levels, slots, taken = len(class_.hit_points), [], set[str]()
    for slot in class_.weapons:
        if options := tuple(slug for slug in slot.options if slug not in taken):
            slots.append(replace(slot, options=options))
        taken.update(options)
    return replace(
        class_,
        bab=class_.bab or (0,) * levels,
        attacks=class_.attacks or (1,) * levels,
        powers={name: counts for name, counts in class_.powers.items() if any(counts)},
        weapons=tuple(slots),
        talent=class_.talent and _filled_in(class_.talent, rulebook),
    )
