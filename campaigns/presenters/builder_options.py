"""One option of the builder: what it is, and what taking it would change."""

from dataclasses import dataclass, replace
from functools import cached_property

from rules.engine import book, sheet
from rules.engine.amend import revise
from rules.engine.build import Build, Choice
from rules.engine.compare import Difference, Figures, differences, figures
from rules.engine.kit import Kit, standard_gear, starting_gear
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed, signed, with_article

from ..queries.builder import Subject, kit_with
from .attempts import talent_detail
from .inventory import protection_detail, weapon_detail

# Later choices depend on these, so changing one can drop other picks or bring them back.
FRAMING_FIELDS = ("archetype", "character_class")


@dataclass(frozen=True)
class Shift:
    """A number that would change. `before` is empty if the character doesn't have it yet."""

    label: str
    before: str
    after: str
    is_better: bool


@dataclass(frozen=True)
class Outcome:
    shifts: tuple[Shift, ...] = ()
    drops: str = ""  # the picks that would no longer be allowed


@dataclass(frozen=True)
class Fix:
    """A button that changes an earlier choice, so that an option can be taken."""

    label: str
    name: str
    value: str


@dataclass(frozen=True)
class Option:
    value: str
    name: str
    icon: str
    fiction: str
    detail: str = ""
    picked: bool = False
    outcome: Outcome = Outcome()
    blocked: str = ""  # the reason
    fix: Fix | None = None
    is_own: bool = False  # it comes from a table's own rules

    @classmethod
    def of(cls, entry: book.Entry, detail: str = "", *, picked: bool = False) -> "Option":
        words = entry.slug, entry.name, entry.icon, entry.fiction, detail
        return cls(*words, picked=picked, is_own=bool(entry.source))


@dataclass(frozen=True)
class Draft:
    """A build in the making, which can be asked what another choice would do to it."""

    build: Build
    set_aside: tuple[str, ...]
    subject: Subject

    @cached_property
    def kit(self) -> Kit:
        return kit_with(self.build, self.subject)

    @cached_property
    def numbers(self) -> sheet.Numbers | None:
        return sheet.numbers(self.kit) if self.build.character_class else None

    @cached_property
    def _figures(self) -> Figures:
        return figures(self.kit)

    @property
    def defense_range(self) -> str:
        """Return its Defense as one short text, although it may vary with the type of attack."""
        best, worst = min(self._figures.defense), max(self._figures.defense)
        return signed(best) if best == worst else f"{signed(best)} to {signed(worst)}"

    def option(self, choice: Choice, entry: book.Entry) -> Option:
        if entry.slug in choice.picked(self.build):
            return Option.of(entry, self._detail(entry), picked=True)
        replaced = choice.picked(self.build) if choice.count == 1 else ()
        kept = (slug for slug in self.build.picks(choice.field) if slug not in replaced)
        changed = self.build.with_picks(choice.field, (*kept, entry.slug))
        may_drop = choice.field in FRAMING_FIELDS or choice.count > 1
        outcome = self.outcome(changed) if may_drop else Outcome(self._shifts(changed))
        return replace(Option.of(entry, self._detail(entry)), outcome=outcome)

    def outcome(self, changed: Build) -> Outcome:
        """Revise the build as taking the option would, so that the forecast can't be wrong."""
        revised = revise(self.build, changed, self.set_aside)
        dropped = [name for names, _ in revised.dropped for name in names]
        # A build without its class has no numbers, and listing each of them would say no more.
        loses_class = self.build.character_class and not revised.build.character_class
        return Outcome(() if loses_class else self._shifts(revised.build), listed(dropped))

    def _shifts(self, changed: Build) -> tuple[Shift, ...]:
        if starting_gear(changed) == starting_gear(self.build):
            kit = replace(self.kit, build=changed)
        else:
            kit = kit_with(changed, self.subject)
        found = differences(self._figures, figures(kit))
        return tuple(_shift(difference) for difference in found)

    def _detail(self, entry: book.Entry) -> str:
        rulebook = self.build.rulebook
        match entry:
            case book.Archetype():
                return archetype_detail(entry, rulebook)
            case book.Characteristic():
                bonus = signed(rulebook.archetypes[self.build.archetype].free_bonus)
                return f"{bonus}, which helps {entry.modifies}."
            case book.CharacterClass():
                bab = entry.bab[min(self.build.level, entry.levels[-1]) - 1]
                return f"Base bonus {signed(bab)}. {entry.summary}".strip()
            case book.Specialization():
                return self._specialization_detail(entry)
            case book.Weapon():
                return self._weapon_detail(entry)
            case book.Protection():
                worn = standard_gear(rulebook)[entry.slug]
                return f"{protection_detail(worn, self.subject.rules)}."
            case book.Talent():
                return talent_detail(entry)
        raise TypeError(entry)

    def _specialization_detail(self, entry: book.Specialization) -> str:
        area, bonus = self.build.rulebook.name_of(entry.area), book.ACTION.specialization_bonus
        if self.numbers is None:
            return f"{entry.summary}. {area} rolls gain {signed(bonus)} where it fits."
        usual = self.numbers.checks[entry.area].value
        return f"{entry.summary}. {area} rolls are {signed(usual + bonus)} where it fits."

    def _weapon_detail(self, entry: book.Weapon) -> str:
        assert self.numbers  # Weapons are offered only once there is a class.
        weapon = standard_gear(self.build.rulebook)[entry.slug]
        facts = f"{signed(self.numbers.attack(weapon).value)} to hit, {weapon_detail(weapon)}."
        if not entry.note:
            return facts
        # The book's notes carry on from "It". A pack's may be any words.
        is_books = entry.note in (each.note for each in book.WEAPONS.values())
        return f"{facts} {'It ' if is_books else ''}{entry.note.rstrip('.')}."


def archetype_detail(entry: book.Archetype, rulebook: Rulebook) -> str:
    modifiers = (
        f"{rulebook.name_of(slug)} {signed(n)}" for slug, n in entry.modifiers.items() if n
    )
    classes = [slug for slug in rulebook.classes_for(entry.slug) if slug not in rulebook.hidden]
    takes_any = len(classes) == len(rulebook.offered(rulebook.classes.values()))
    one_of_them = with_article(listed(map(rulebook.name_of, classes), "or"))
    sentences = [
        ", ".join(modifiers),
        f"{signed(entry.free_bonus)} where you like" if entry.free_bonus else "",
        _ability_detail(entry.ability) if entry.ability else "",
        "Any class"
        if takes_any
        else f"Must be {one_of_them}"
        if classes
        else "No class is open to it",
    ]
    return " ".join(f"{sentence.rstrip('.')}." for sentence in sentences if sentence)


def _ability_detail(ability: book.Talent) -> str:
    summary = ability.summary if ability.source else ability.summary.lower()
    return f"{ability.name}: {summary}" if summary else ability.name


def _shift(difference: Difference) -> Shift:
    def tell(value: int | None, absent: str) -> str:
        if value is None:
            return absent
        return signed(value) if difference.is_modifier else str(value)

    before, after = tell(difference.before, ""), tell(difference.after, "none")
    return Shift(difference.label, before, after, difference.is_better)
