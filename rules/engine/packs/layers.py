"""Laying packs over the book, one on another, while their entries are still plain rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields

from .. import book
from ..rulebook import SECTIONS
from .faults import Fault, refuse_any, unknown
from .pack import Pack, Row
from .reading import cover_of
from .wording import without_stale_words

NESTED = {"archetypes": "ability", "classes": "talent"}  # the field that holds a talent of its own
ONLY_RENAMED = ("characteristics", "areas")
WORDS = ("slug", "name", "icon", "fiction")


@dataclass
class Layers:
    rows: dict[str, dict[str, Row]] = field(
        default_factory=lambda: {section: book.rows_of(section) for section in SECTIONS}
    )
    level_at: dict[str, int] = field(default_factory=dict)
    retired: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, packs: Iterable[Pack]) -> "Layers":
        layers = cls()
        for pack in packs:
            layers.lay(pack)
        return layers

    def lay(self, pack: Pack) -> None:
        refuse_any(self._lay(pack))

    def section_of(self, slug: str) -> str:
        """Return where an entry is, or nothing. An effect gives way to a talent of its slug."""
        sections = [name for name, rows in self.rows.items() if slug in rows]
        return min(sections, key=lambda name: name == "effects", default="")

    def talent_rows(self) -> dict[str, Row]:
        inborn = [
            row[nested]
            for section, nested in NESTED.items()
            for row in self.rows[section].values()
            if row.get(nested)
        ]
        return {row["slug"]: row for row in inborn} | self.rows["powers"] | self.rows["abilities"]

    def _lay(self, pack: Pack) -> Iterator[Fault]:
        data = pack.data()
        # Classes come last, since one may borrow a power or an ability as its own talent.
        for section in sorted(SECTIONS, key=NESTED.__contains__):
            seen = set()
            for row in data.get(section, ()):
                if row["slug"] in seen:
                    yield Fault(section, row["slug"], "", "is listed twice")
                seen.add(row["slug"])
                faults = list(self._misplaced(pack, section, row))
                yield from faults
                if not faults:
                    self._lay_row(pack, section, row)
        cover = cover_of(data)
        self.level_at |= cover.level_at
        yield from self._not_for_hiding("hide", cover.hide)
        yield from self._not_for_hiding("show", cover.show)
        for slug in set(cover.hide) & set(cover.show):
            yield Fault("show", slug, "", "is hidden as well")
        self.retired = self.retired.difference(cover.show).union(cover.hide)

    def _misplaced(self, pack: Pack, section: str, row: Row) -> Iterator[Fault]:
        slug = row["slug"]
        allowed = WORDS if section in ONLY_RENAMED else fields_of(SECTIONS[section])
        for text, name in _strays(row, allowed):
            yield Fault(section, slug, name, text)
        if slug not in self.rows[section]:
            if section in ONLY_RENAMED:
                yield Fault(section, slug, "slug", "these can be renamed, but none can be added")
            elif not pack.owns(slug):
                yield Fault(section, slug, "slug", _not_its_own(pack, slug, self.rows[section]))
            elif section != "effects" and self.section_of(slug) not in ("", "effects"):
                yield Fault(section, slug, "slug", f"is used in {self.section_of(slug)} too")
        if (nested := NESTED.get(section)) and row.get(nested) is not None:
            for name, text in self._misplaced_talent(pack, row[nested]):
                yield Fault(section, slug, f"{nested}.{name}".rstrip("."), text)
        slots = row.get("weapons")
        for slot in slots if isinstance(slots, list) else ():
            for text, name in _strays(slot, fields_of(book.StartingWeapon)):
                yield Fault(section, slug, f"weapons.{name}", text)

    def _misplaced_talent(self, pack: Pack, row: object) -> Iterator[tuple[str, str]]:
        if not isinstance(row, dict):
            yield "", "should be an object"
            return
        yield from ((name, text) for text, name in _strays(row, fields_of(book.Talent)))
        slug, known = row.get("slug", f"{pack.id}."), self.talent_rows()
        if not isinstance(slug, str):
            yield "slug", "should be text"
        elif slug not in known and not pack.owns(slug):
            yield "slug", _not_its_own(pack, slug, known)

    def _lay_row(self, pack: Pack, section: str, given: Row) -> None:
        base = self.rows[section].get(given["slug"], {})
        row = amended(base, given, pack.name)
        if (nested := NESTED.get(section)) and given.get(nested) is not None:
            had = base.get(nested) or {}
            owner = given["slug"].rpartition(".")[2]
            slug = given[nested].get("slug", had.get("slug", f"{pack.id}.{owner}-{nested}"))
            beneath = had if had.get("slug") == slug else self.talent_rows().get(slug, {})
            row[nested] = amended(beneath, given[nested] | {"slug": slug}, pack.name)
        self.rows[section][given["slug"]] = row
        if base and section in ("powers", "abilities"):
            self._update_borrowers(base, row)

    def _update_borrowers(self, was: Row, now: Row) -> None:
        """Update the copy of a power in each class or archetype that has it just as it was."""
        for section, nested in NESTED.items():
            for owner in self.rows[section].values():
                if owner.get(nested) == was:
                    owner[nested] = now

    def _not_for_hiding(self, key: str, slugs: Iterable[str]) -> Iterator[Fault]:
        for slug in slugs:
            section = self.section_of(slug)
            if section in ONLY_RENAMED:
                yield Fault(key, slug, "", f"{section} can be renamed, but not hidden")
            elif not section and slug in self.talent_rows():
                yield Fault(key, slug, "", "comes with a class or an archetype, so hide that")
            elif not section:
                every = [each for rows in self.rows.values() for each in rows]
                yield Fault(key, "", "", unknown(slug, every, "entry"))


def amended(base: Row, given: Row, source: str) -> Row:
    """Return the row with the given fields in place of its own. A null takes a field away."""
    row = {name: value for name, value in (base | given).items() if value is not None}
    if row == base:
        return base
    return without_stale_words(base, row, typed=given) | {"source": source}


def fields_of(kind: type[book.Entry]) -> tuple[str, ...]:
    """Return the fields that a pack may give."""
    return tuple(each.name for each in fields(kind) if each.name != "source")


def _strays(row: object, allowed: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Yield a complaint, and the name, for each field that has no place in the row."""
    for name in row if isinstance(row, dict) else ():
        if name not in allowed:
            yield unknown(name, allowed, "field"), name


def _not_its_own(pack: Pack, slug: str, known: dict[str, Row]) -> str:
    advice = f"A new entry's slug starts with “{pack.id}.”"
    return f"{unknown(slug, list(known), 'entry to amend called')}. {advice}"
