"""A campaign's rules as the editor lists them, and a pack as its import describes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.engine import book
from rules.engine.house_rules import HouseRules
from rules.engine.kit import standard_gear
from rules.engine.packs import versions
from rules.engine.packs.editing import Workshop
from rules.engine.packs.pack import Pack
from rules.engine.packs.wording import DESCRIBES, tell_modifiers
from rules.engine.rulebook import Rulebook
from rules.engine.sites.lore import added_by_packs
from rules.engine.words import a_few, counted, listed, signed

from ..models import Campaign
from ..queries.pack_extras import Extras
from .builder_options import archetype_detail
from .fights import tell_stats
from .house_rules import tell_setting
from .inventory import present_item

MOST_NAMED = 8
# What to call a field of an entry, where its own name wouldn't do.
_ASPECTS = {"bab": "BAB", "icon": "picture", "is_attack": "damage", "talent": "its own power"}
_ASPECTS |= dict.fromkeys((*DESCRIBES, "fiction", "note", "critical", "ruling", "prompt"), "words")


@dataclass(frozen=True)
class Kind:
    noun: str
    heading: str
    about: str
    can_add: bool = True
    can_hide: bool = True


KINDS = {
    "classes": Kind("class", "Classes", "Hit points, attacks and starting gear, level by level."),
    "archetypes": Kind("archetype", "Archetypes", "Humans and aliens, each with its ability."),
    "powers": Kind("power", "Powers", "Picked from a class's lists, and kept for good."),
    "abilities": Kind("ability", "Abilities", "Like powers, but swapped between adventures."),
    "specializations": Kind("specialization", "Specializations", "What a character did before."),
    "effects": Kind("effect", "Effects", "Modifiers that last a while, such as a poison."),
    "weapons": Kind("weapon", "Weapons", "Anyone can use one. A class says which it starts with."),
    "armors": Kind("armor", "Armor", "One is worn at a time."),
    "shields": Kind("shield", "Shields", "One is carried at a time."),
    "kit": Kind("piece of kit", "Kit", "Other gear. Players add it to a sheet by its name."),
    "characteristics": Kind(
        "characteristic", "Characteristics", "Call them what you like.", False, False
    ),
    "areas": Kind("area", "Areas", "Call the Areas of Expertise what you like.", False, False),
    "monsters": Kind("monster", "Monsters", "Rename or hide the book's.", can_add=False),
}


@dataclass(frozen=True)
class Listed:
    entry: book.Entry
    detail: str
    origin: str  # empty for the book's own
    is_retired: bool

    @property
    def comes_with_a_talent(self) -> bool:
        """Return whether this is a talent's effect.

        Such an effect is hidden or deleted along with its talent, and not by itself.
        """
        return isinstance(self.entry, book.Effect) and bool(self.entry.talent)


def present_entries(campaign: Campaign, workshop: Workshop, section: str) -> list[Listed]:
    """Return a section's entries, with those that packs added first."""
    rulebook, prefix = campaign.rulebook, f"{workshop.data['id']}."
    entries = sorted(rulebook.section(section).values(), key=lambda entry: "." not in entry.slug)

    def origin(entry: book.Entry) -> str:
        if entry.slug.startswith(prefix):
            return "yours"
        return "changed" if workshop.has_changed(section, entry.slug) else entry.source

    return [
        Listed(
            entry,
            tell_entry(entry, rulebook, campaign.rules),
            origin(entry),
            entry.slug in rulebook.retired,
        )
        for entry in entries
    ]


def tell_entry(entry: book.Entry, rulebook: Rulebook, rules: HouseRules) -> str:
    match entry:
        case book.CharacterClass():
            numbers = (
                f"Hit points {_span(entry.hit_points)}, BAB {_span(list(map(signed, entry.bab)))}"
            )
            return f"{numbers}, {counted(len(entry.levels), 'level')}. {entry.summary}"
        case book.Archetype():
            return archetype_detail(entry, rulebook)
        case book.Talent():
            return " · ".join(filter(None, [entry.list and f"List {entry.list}", entry.summary]))
        case book.Specialization():
            return f"{rulebook.name_of(entry.area)} · {entry.summary}"
        case book.Effect():
            cause = f"from {rulebook.name_of(entry.talent)}" if entry.talent else ""
            return " · ".join(
                filter(None, [tell_modifiers(entry.modifiers) or entry.prompt, cause])
            )
        case book.Monster():
            return tell_stats(entry)
        case book.Weapon() | book.Protection() | book.KitItem():
            return present_item(standard_gear(rulebook)[entry.slug], rules).detail
    return entry.fiction


def _span(values: Sequence[object]) -> str:
    return str(values[0]) if values[0] == values[-1] else f"{values[0]} to {values[-1]}"


def tell_contents(pack: Pack) -> str:
    data = pack.data()
    parts, amended = [], 0
    for section, kind in KINDS.items():
        rows = data.get(section, [])
        new = sum(pack.owns(row["slug"]) for row in rows)
        parts += [counted(new, kind.noun, _plural(section))] if new else []
        amended += len(rows) - new
    parts += [f"changes to {counted(amended, 'other entry', 'other entries')}"] if amended else []
    parts += [f"levels up to {max(map(int, data['level_at']))}"] if data.get("level_at") else []
    return listed(parts) or "no entries"


def is_retired(pack: Pack) -> bool:
    return pack == versions.retired(pack) and "hide" in pack.data()


def _plural(section: str) -> str:
    return {"kit": "pieces of kit"}.get(section, KINDS[section].heading.lower())


def tell_rule_changes(old: Rulebook, new: Rulebook) -> Iterator[str]:
    """Yield a sentence for each kind of difference between two rulebooks."""
    for section in KINDS:
        was, now = old.section(section), new.section(section)
        groups = {
            "New": [entry.name for slug, entry in now.items() if slug not in was],
            "Changed": [
                f"{entry.name} ({listed(aspects)})"
                for slug, entry in now.items()
                if slug in was and (aspects := _aspects_changed(was[slug], entry))
            ],
            "Removed": [entry.name for slug, entry in was.items() if slug not in now],
        }
        for verb, names in groups.items():
            if names:
                yield f"{verb} {_plural(section)}: {_a_few(names)}."
    if hidden := new.retired - old.retired:
        yield f"Hidden: {_a_few(sorted(map(new.name_of, hidden)))}."
    if shown := (old.retired - new.retired) & new.entries.keys():
        yield f"Offered again: {_a_few(sorted(map(new.name_of, shown)))}."
    if new.level_at != old.level_at:
        levels = [f"level {level} at {needed}" for level, needed in new.level_at.items()]
        yield (
            f"Successful adventures: {listed(levels)}." if levels else "No levels past the book's."
        )
    if new.names != old.names:
        yield "Other names for random characters."
    if added_by_packs(new) != added_by_packs(old):
        yield "Other rooms and tables for Colossi."


def _aspects_changed(was: book.Entry, now: book.Entry) -> list[str]:
    moved = [name for name, value in vars(now).items() if value != getattr(was, name)]
    words = (_ASPECTS.get(name, name.replace("_", " ")) for name in moved if name != "source")
    return list(dict.fromkeys(words))


def present_extras(campaign: Campaign, extras: Extras) -> dict[str, str]:
    """Return a sentence about each thing that an import would copy in, by its name."""
    told = {}
    existing = {
        "monsters": campaign.monsters.filter(deleted=None).values_list("name", flat=True),
        "tables": campaign.tables.values_list("name", flat=True),
    }
    for name, own in existing.items():
        if names := [facts["name"] for facts in getattr(extras, name)]:
            taken = {each.casefold() for each in own}
            replaced = [each for each in names if each.casefold() in taken]
            told[name] = f"{name.capitalize()}: {_a_few(names)}."
            told[name] += f" This replaces your own {_a_few(replaced)}." if replaced else ""
    tables = {
        "quirks": ("quirk", campaign.quirk_table),
        "downtime": ("downtime event", campaign.downtime_table),
    }
    for name, (noun, own_table) in tables.items():
        if lines := getattr(extras, name):
            where = "added to your table" if own_table else "in place of the standard table"
            told[name] = f"{counted(len(lines), noun)}, {where}."
    settings = [
        f"{book.SETTINGS[slug].name}: {tell_setting(book.SETTINGS[slug], value)}"
        for slug, value in extras.house_rules.items()
    ]
    return told | ({"house_rules": f"House rules. {'; '.join(settings)}."} if settings else {})


def _a_few(names: Sequence[str]) -> str:
    return a_few(names, MOST_NAMED)
