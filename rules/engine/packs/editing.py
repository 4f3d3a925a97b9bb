"""Changing a table's rules. Each function returns new packs, and the table's own comes last."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from dataclasses import MISSING, dataclass, fields
from itertools import count
from typing import Any

from .. import book, bounds
from ..refusal import Refusal
from ..rulebook import SECTIONS
from .layers import NESTED, Layers
from .pack import Pack, Row
from .reading import read_pack
from .wording import DESCRIBES

Packs = tuple[Pack, ...]
BY_LEVEL = ("hit_points", "bab", "attacks", "abilities", "powers")
# For each side of a pairing: its field that names the other side, and that side's section.
_PAIRED = {"archetypes": "classes", "classes": "archetypes"}


@dataclass
class Workshop:
    """A table's own pack, open for changes, with the packs that lie beneath it."""

    beneath: Packs
    data: dict[str, Any]

    @classmethod
    def open(cls, packs: Packs, id: str, name: str) -> "Workshop":
        own = next((pack.data() for pack in packs if pack.id == id), {})
        return cls(tuple(pack for pack in packs if pack.id != id), own | {"id": id, "name": name})

    def packs(self) -> Packs:
        own = read_pack(Pack.of(self.data).data())
        return (*self.beneath, own) if own.has_rules else self.beneath

    def layers(self) -> Layers:
        return Layers.of(self.packs())

    def rows(self, section: str) -> dict[str, Row]:
        """Return the entries as they now stand, without the words that are written for them."""
        return {slug: _unsigned(row) for slug, row in self.layers().rows[section].items()}

    def partners(self, section: str, slug: str) -> list[str]:
        """Return an archetype's classes, or a class's archetypes."""
        other, rows = _PAIRED[section], self.layers().rows
        named = rows[section][slug].get(other, ())
        return [s for s, each in rows[other].items() if s in named or slug in each.get(section, ())]

    def has_changed(self, section: str, slug: str) -> bool:
        return any(row["slug"] == slug for row in self.data.get(section, ()))

    def new_slug(self, name: str) -> str:
        """Return a slug for something new. It leaves room for the endings that its parts add."""
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        room = bounds.MAX_SLUG - len(self.data["id"]) - len(".-999-ability")
        stem = re.sub(r"[^a-z0-9]+", "-", letters)[:room].strip("-") or "entry"
        layers = self.layers()
        taken = {*layers.talent_rows(), *(slug for rows in layers.rows.values() for slug in rows)}
        slugs = (f"{self.data['id']}.{stem}{f'-{n}' if n > 1 else ''}" for n in count(1))
        return next(slug for slug in slugs if slug not in taken)

    def put(self, section: str, row: Row) -> None:
        """Set an entry to this row, keeping only what differs from the rules beneath."""
        base = Layers.of(self.beneath).rows[section].get(row["slug"], {})
        kept = _difference(SECTIONS[section], _unsigned(base), row)
        # A pack beneath may get longer lists later, and they mustn't then be mixed with these.
        if base and section == "classes" and not kept.keys().isdisjoint(BY_LEVEL):
            kept |= {
                name: row.get(name) or _default(book.CharacterClass, name) for name in BY_LEVEL
            }
        rows = {each["slug"]: each for each in self.data.get(section, ())} | {row["slug"]: kept}
        self.data[section] = [each for each in rows.values() if len(each) > 1]

    def pair(self, section: str, slug: str, partners: Collection[str]) -> None:
        """Let an archetype take just these classes, or a class go to just these archetypes."""
        other, rows = _PAIRED[section], self.layers().rows
        naming_it = [each for each in rows[other].values() if slug in each.get(section, ())]
        for partner in naming_it:
            if partner["slug"] not in partners:
                rest = [each for each in partner[section] if each != slug]
                self.put(other, _unsigned(partner) | {section: rest})
        own = _unsigned(rows[section][slug])
        named = [each for each in own.get(other, ()) if each in partners]
        already = {*named, *(partner["slug"] for partner in naming_it)}
        self.put(section, own | {other: named + [each for each in partners if each not in already]})

    def take_back(self, section: str, slug: str) -> None:
        """Delete an entry that the table made, or give up its changes to one that it didn't."""
        row = self.rows(section).get(slug, {})
        nested = row.get(NESTED.get(section, "")) or {}
        talents = {slug, nested.get("slug")} if section != "effects" else set()
        effects = self.layers().rows["effects"]
        self._forget(section, {slug})
        self._forget(
            "effects", {s for s, each in effects.items() if each.get("talent", "") in talents}
        )
        has_a_namesake = any(
            row["slug"] == slug for name in SECTIONS for row in self.data.get(name, ())
        )
        if not has_a_namesake and not Layers.of(self.beneath).section_of(slug):
            self.forget_mentions({slug})

    def _forget(self, section: str, slugs: Collection[str]) -> None:
        self.data[section] = [row for row in self.data.get(section, ()) if row["slug"] not in slugs]

    def forget_mentions(self, slugs: Collection[str]) -> None:
        """Take entries that are no more out of the lists that name them."""

        def without(named: Sequence[str]) -> list[str]:
            return [slug for slug in named if slug not in slugs]

        for key in ("hide", "show"):
            self.data[key] = without(self.data.get(key, ()))
        for section in SECTIONS:
            self._forget(section, slugs)
        for section, other in _PAIRED.items():
            for row in self.data[section]:
                if row.get(other):
                    row[other] = without(row[other])
                if row.get("weapons"):
                    slots = (
                        slot | {"options": without(slot["options"])} for slot in row["weapons"]
                    )
                    row["weapons"] = [slot for slot in slots if slot["options"]]

    def set_hidden(self, slug: str, *, hidden: bool) -> None:
        is_hidden_beneath = slug in Layers.of(self.beneath).retired
        for key in ("hide", "show"):
            self.data[key] = [each for each in self.data.get(key, ()) if each != slug]
        if hidden != is_hidden_beneath:
            self.data["hide" if hidden else "show"].append(slug)

    def follow_new_levels(self, earlier: Packs) -> None:
        """Lengthen the classes that the table has changed, as far as the packs beneath now go.

        `earlier` is what lay beneath before. The table's numbers grow as the pack's do.
        """
        was, now = (Layers.of(packs).rows["classes"] for packs in (earlier, self.beneath))
        for row in self.data.get("classes", ()):
            old, new = was.get(row["slug"]), now.get(row["slug"])
            if old and new and len(old["hit_points"]) == len(row.get("hit_points", ())):
                row |= _lengthened(row, new)

    def set_levels(self, needed: Sequence[int], *, fit_classes: bool) -> None:
        """Set the levels past the book's. `needed` has the adventures that earn each one."""
        beneath, first = Layers.of(self.beneath).level_at, book.LEVELS[-1] + 1
        if len(needed) < len(beneath):
            last = first + len(beneath) - 1
            raise Refusal(f"A pack gives levels up to {last}. Remove that pack to have fewer.")
        wanted = {str(level): adventures for level, adventures in enumerate(needed, first)}
        # The list is stored whole, so that it outlasts a pack beneath.
        self.data["level_at"] = {} if wanted == beneath else wanted
        if fit_classes:
            for row in list(self.layers().rows["classes"].values()):
                if len(row["hit_points"]) >= book.LEVELS[-1]:
                    self.put("classes", fitted(_unsigned(row), first - 1 + len(needed)))


def _lengthened(own: Row, theirs: Row) -> Row:
    """Return the table's lists by level, with the further levels of a pack's."""
    top, levels = len(own["hit_points"]), len(theirs["hit_points"])

    def further(ours: list[int] | None, packs: list[int] | None, least: int = 0) -> list[int]:
        if not (ours or packs):
            return []
        ours, packs = ours or [least] * top, packs or [least] * levels
        return ours + [max(ours[-1] + value - packs[top - 1], least) for value in packs[top:]]

    if levels <= top:
        return {}
    own_lists, their_lists = own.get("powers", {}), theirs.get("powers", {})
    return {
        "hit_points": further(own["hit_points"], theirs["hit_points"], 1),
        "bab": further(own.get("bab"), theirs.get("bab") or [0] * levels, -bounds.MAX_MODIFIER),
        "attacks": further(own.get("attacks"), theirs.get("attacks"), 1),
        "abilities": further(own.get("abilities"), theirs.get("abilities")),
        "powers": {
            name: further(own_lists.get(name), their_lists.get(name))
            for name in own_lists | their_lists
        },
    }


def fitted(row: Row, levels: int) -> Row:
    """Return a class with this many levels. Hit points and BAB go on growing at their own pace."""

    def growing(values: list[int], least: int, most: int) -> list[int]:
        steps, gain = max(len(values) - 1, 1), values[-1] - values[0]
        further = (values[0] + gain * level // steps for level in range(len(values), levels))
        return [*values, *(min(max(value, least), most) for value in further)][:levels]

    def steady(values: list[int]) -> list[int]:
        return (values + values[-1:] * levels)[:levels]

    most = bounds.MAX_MODIFIER
    return row | {
        "hit_points": growing(row["hit_points"], 1, bounds.MAX_HIT_POINTS),
        "bab": growing(row.get("bab") or [0], -most, most),
        "attacks": steady(row.get("attacks", [])),
        "abilities": steady(row.get("abilities", [])),
        "powers": {name: steady(counts) for name, counts in row.get("powers", {}).items()},
    }


def _unsigned(row: Row) -> Row:
    """Return a copy that doesn't say which pack it is from."""
    return {
        name: _unsigned(value)
        if name in NESTED.values() and isinstance(value, dict)
        else deepcopy(value)
        for name, value in row.items()
        if name != "source"
    }


def _default(kind: type[book.Entry], name: str) -> Any:
    """Return a field's default as JSON has it, or None if it has none."""
    [field] = [each for each in fields(kind) if each.name == name]
    if field.default_factory is not MISSING:
        return field.default_factory()
    return [] if field.default == () else None if field.default is MISSING else field.default


def _difference(kind: type[book.Entry], base: Row, row: Row) -> Row:
    return {"slug": row["slug"]} | dict(_changed_fields(kind, base, row))


def _changed_fields(kind: type[book.Entry], base: Row, row: Row) -> Iterator[tuple[str, Any]]:
    for name in base | row:
        if name in DESCRIBES and name not in row:  # It will be written again if it is still stale.
            continue
        was, now = (each.get(name, _default(kind, name)) for each in (base, row))
        if name in NESTED.values() and isinstance(now, dict):
            beneath = was if was and was["slug"] == now["slug"] else {}
            if len(talent := _difference(book.Talent, beneath, now)) > 1:
                yield name, talent
        elif was != now:
            yield name, now
