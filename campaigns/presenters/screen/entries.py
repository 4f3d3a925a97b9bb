"""The screen's tables of classes, gear, monsters and whatever else a pack can add to."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rules.engine import book
from rules.engine.house_rules import HouseRules
from rules.engine.kit import standard_gear
from rules.engine.packs.wording import full_account, tell_modifiers
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.words import list_label, signed, true_minus

from ..fights import tell_move
from ..inventory import present_item
from ..sheet import OWN_MARK
from .table import Table, titled

_E = TypeVar("_E", bound=book.Entry)


@dataclass(frozen=True)
class Share:
    """Some of a rulebook's entries."""

    rulebook: Rulebook
    slugs: Collection[str]

    def of(self, entries: Mapping[str, _E]) -> list[_E]:
        return [entry for slug, entry in entries.items() if slug in self.slugs]


def books_share(rulebook: Rulebook) -> Share:
    """Return the book's entries, as the table has them. Hidden ones may still be in play."""
    return Share(rulebook, BOOK.entries.keys())


def _named(entry: book.Entry) -> str:
    return entry.name + OWN_MARK if entry.source else entry.name


def other_gear_table(share: Share, rules: HouseRules) -> Table:
    gear = standard_gear(share.rulebook)
    entries = (share.rulebook.armors, share.rulebook.shields, share.rulebook.kit)
    rows = (
        (_named(entry), present_item(gear[entry.slug], rules).detail or "–")
        for section in entries
        for entry in share.of(section)
    )
    return titled("Armor, shields and kit", rows)


def weapons_table(share: Share) -> Table:
    rows = (
        (_named(w), w.type, true_minus(w.damage), f"{w.range_step} ft" if w.range_step else "melee")
        for w in share.of(share.rulebook.weapons)
    )
    return titled("Weapons†", rows, ("Weapon", "Type", "Damage", "Step"))


def effects_table(share: Share) -> Table:
    effects = share.of(share.rulebook.effects)
    rows = ((_named(e), tell_modifiers(e.modifiers)) for e in effects if e.modifiers)
    return titled("Effects", rows)


def _by_level(values: Iterable[object]) -> str:
    return "/".join(map(str, values))


def classes_table(share: Share) -> Table:
    classes = share.of(share.rulebook.classes)
    if any(c.levels[-1] not in book.LEVELS or (c.powers and c.abilities) for c in classes):
        return titled("Classes, level by level", ((_named(c), _as_text(c)) for c in classes))
    rows = (
        (
            _named(c),
            _by_level(c.hit_points),
            _by_level(map(signed, c.bab)),
            _by_level(c.attacks),
            "; ".join(f"{name}:\u00a0{_by_level(counts)}" for name, counts in c.powers.items())
            or _by_level(c.abilities)
            or "–",
        )
        for c in classes
    )
    head = ("Class", "Hit points", "BAB", "Attacks", "Powers or abilities")
    levels = max((c.levels for c in classes), key=len, default=())
    return titled(f"Classes, at level {_by_level(levels)}", rows, head)


def _as_text(class_: book.CharacterClass) -> str:
    """Return a class's numbers as running text, for when columns would have no room."""
    kinds: dict[str, Sequence[object]] = {
        "Hit points": class_.hit_points,
        "BAB": list(map(signed, class_.bab)),
        "Attacks": class_.attacks,
        "Abilities": class_.abilities,
        **{list_label(name): counts for name, counts in class_.powers.items()},
    }
    return ". ".join(f"{name} {', '.join(map(str, each))}" for name, each in kinds.items() if each)


def archetypes_table(share: Share) -> Table:
    def characteristics(a: book.Archetype) -> str:
        told = [f"{share.rulebook.name_of(c)} {signed(n)}" for c, n in a.modifiers.items()]
        told += [f"Any one {signed(a.free_bonus)}"] if a.free_bonus else []
        return ", ".join(told) or "–"

    rows = (
        (
            _named(a),
            characteristics(a),
            f"{a.ability.name}. {a.ability.effect}" if a.ability else "–",
        )
        for a in share.of(share.rulebook.archetypes)
    )
    return titled("Archetypes", rows, ("Archetype", "Characteristics", "Ability"))


def expertise_table(share: Share) -> Table:
    rulebook = share.rulebook
    rows = (
        (_named(s), f"{area.name} ({rulebook.name_of(area.characteristic)}†)", s.summary)
        for s in share.of(rulebook.specializations)
        for area in [rulebook.areas[s.area]]
    )
    title = (
        f"Expertise: argue it, or roll, {signed(book.ACTION.specialization_bonus)} if specialized"
    )
    return titled(title, rows, ("Specialization", "Area", "For"))


def talents_table(share: Share) -> Table:
    rulebook = share.rulebook
    of_classes = {c.talent.slug: c.talent for c in rulebook.classes.values() if c.talent}
    rows = (
        (
            f"{_named(t)} ({t.list})" if t.list else _named(t),
            _tell_talent(t),
            "; ".join(filter(None, ("touch" if t.heals else t.range, t.lasts))) or "–",
        )
        for t in share.of(of_classes | rulebook.abilities | rulebook.powers)
    )
    title = "Banish, abilities and powers: BAB + Judgement + Banish or Mental Def†"
    return titled(title, rows, ("Name", "Effect", "Range; lasts"))


def _tell_talent(talent: book.Talent) -> str:
    effect = full_account(talent)
    return effect if talent.rolled else f"{effect} Takes {talent.use}."


def monsters_table(share: Share) -> Table:
    def optional(value: int | None) -> str:
        return "–" if value is None else signed(value)

    def notes(m: book.Monster) -> str:
        told = [book.SPECIALS[slug].summary for slug in m.specials]
        if m.surprise_on:
            told.append(f"Surprises on 1–{m.surprise_on}")
        return " ".join(f"{phrase}." for phrase in told) or m.notes

    rows = (
        (
            f"{_named(m)} ◆" if m.outer_darkness else _named(m),
            signed(m.defense),
            true_minus(m.hit_points),
            f"{true_minus(m.damage)} {m.attack}",
            signed(m.bab),
            tell_move(m),
            optional(m.banish_defense),
            optional(m.mental_defense),
            notes(m),
        )
        for m in share.rulebook.offered(share.rulebook.monsters.values())
    )
    head = ("Monster", "Def", "HP", "Attack", "BAB", "Move", "Banish", "Mental", "Special")
    return titled("◆ marks the Outer Darkness, which is immune to Panic", rows, head)
