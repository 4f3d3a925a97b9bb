"""The form for one entry of the rules, whatever its kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django import forms

from rules.engine.packs import talent_effects
from rules.engine.packs.editing import Workshop, fitted
from rules.engine.packs.faults import Faulty
from rules.engine.packs.layers import NESTED
from rules.engine.packs.pack import Row
from rules.engine.packs.wording import without_stale_words
from rules.engine.refusal import Refusal
from rules.engine.rulebook import Rulebook

from ...presenters.own_rules import KINDS
from ...queries.versions import Facts, merge, version_of
from ..base import Form, VersionField
from .gear import KitPart, ProtectionPart, WeaponPart
from .parts import FormPart, Group
from .people import ArchetypePart, ClassPart, SpecializationPart
from .talents import EffectPart, PowerPart, TalentPart

# A section that isn't here can only be given other words.
PARTS: dict[str, type[FormPart]] = {
    "archetypes": ArchetypePart,
    "classes": ClassPart,
    "specializations": SpecializationPart,
    "powers": PowerPart,
    "abilities": TalentPart,
    "effects": EffectPart,
    "weapons": WeaponPart,
    "armors": ProtectionPart,
    "shields": ProtectionPart,
    "kit": KitPart,
}
TALENTS = ("powers", "abilities")
OWN = "own_"  # begins the fields of the talent that comes with a class or an archetype
UNNAMED = "Unnamed"


@dataclass(frozen=True)
class ShownGroup:
    group: Group
    fields: list[forms.BoundField]

    @property
    def is_open(self) -> bool:
        in_use = (field for field in self.fields if not field.name.endswith("icon"))
        return any(field.errors for field in self.fields) or any(f.value() for f in in_use)


class EntryForm(Form):
    """The editor of one entry in a campaign's own rules.

    With `slug` it changes that entry. Otherwise it makes one, from `original` if that is given. A
    trial needs no name yet.
    """

    seen = VersionField(required=False)

    def __init__(
        self,
        data: Any,
        workshop: Workshop,
        rulebook: Rulebook,
        section: str,
        *,
        slug: str = "",
        original: str = "",
        is_trial: bool = False,
    ) -> None:
        self.rulebook, self.section, self.slug, self.original = rulebook, section, slug, original
        self.nested, self.saved_slug = NESTED.get(section, ""), slug
        row = self._starting_row(workshop)
        self.main = PARTS.get(section, FormPart)(rulebook, self._unfolded(row, workshop))
        self.own = TalentPart(rulebook, self._own_talent(row, workshop)) if self.nested else None
        facts = self._facts(row, workshop)
        name = f"{row['name']} (variant)" if original else row.get("name")
        super().__init__(data, initial=facts | {"name": name, "seen": version_of(facts)})
        self.fields |= self.main.fields
        self.fields["name"].required = not is_trial
        if self.own:
            self.fields |= {OWN + name: field for name, field in self.own.fields.items()}
            self.fields[f"{OWN}name"].required = False
            self.fields[f"{OWN}name"].label = f"The {self.own_kind}'s name"

    @property
    def own_kind(self) -> str:
        return "power" if self.section == "classes" else "ability"

    @property
    def own_example(self) -> str:
        return "a Crusader's Banish" if self.section == "classes" else "a Militant's Battle Rage"

    def groups(self) -> list[ShownGroup]:
        return [ShownGroup(each, [self[n] for n in each.fields]) for each in self.main.groups]

    def own_groups(self) -> list[ShownGroup]:
        groups = self.own.groups if self.own else []
        return [ShownGroup(each, [self[OWN + n] for n in each.fields]) for each in groups]

    def has_own_talent(self) -> bool:
        has_errors = any(name.startswith(OWN) for name in self.errors)
        return bool(self.own and (self[f"{OWN}name"].value() or has_errors))

    def _starting_row(self, workshop: Workshop) -> Row:
        if not (self.slug or self.original):
            start = PARTS[self.section].START
            return fitted(start, self.rulebook.levels[-1]) if self.section == "classes" else start
        row = workshop.rows(self.section).get(self.slug or self.original)
        if row is None:
            raise Refusal("That entry has been deleted meanwhile. Make it again as a new one.")
        return row

    def _unfolded(self, row: Row, workshop: Workshop) -> Row:
        """Return the row with what other entries say about it."""
        if "slug" in row and self.section in TALENTS:
            return talent_effects.joined(row, workshop)
        if "slug" in row and self.nested:
            return row | {"partners": workshop.partners(self.section, row["slug"])}
        return row

    def _own_talent(self, row: Row, workshop: Workshop) -> Row:
        return talent_effects.joined(row[self.nested], workshop) if row.get(self.nested) else {}

    def _facts(self, row: Row, workshop: Workshop) -> Facts:
        facts = self.main.read(self._unfolded(row, workshop))
        own = self.own.read(self._own_talent(row, workshop)) if self.own else {}
        return facts | {OWN + name: value for name, value in own.items()}

    def clean(self) -> None:
        if self.errors:
            return
        # This is a copy, since an error takes its field out of `cleaned_data`.
        facts = dict(self.cleaned_data)
        for name, text in self.main.complaints(facts):
            self.add_error(name, text)
        own = _of_own_talent(facts)
        if self.own and own["name"]:
            for name, text in self.own.complaints(own):
                self.add_error(OWN + name, text)
        elif (
            self.own
            and not self.own.row
            and self.own.write(own) != self.own.write(self.own.read({}))
        ):
            self.add_error(f"{OWN}name", f"Give the {self.own_kind} a name, or clear its fields.")

    def apply(self, workshop: Workshop) -> str:
        """Make the change in the workshop, and return what it was, in words."""
        row = self._starting_row(workshop)
        facts = self._answers(self._facts(row, workshop))
        name = facts["name"] or UNNAMED
        self._check_name_is_free(name, row, workshop)
        self.saved_slug = self.slug or workshop.new_slug(name)
        partners = self._unfolded(row, workshop).get("partners", [])
        row = self._as_new(row, workshop) if not self.slug else row
        if self.section in TALENTS:
            new = _edited_talent(self.main, facts | {"name": name}, row, workshop)
        else:
            new = _edited(self.main, facts | {"name": name}, row | {"partners": partners})
            partners = new.pop("partners")
        if self.own:
            new[self.nested] = self._edited_own_talent(
                self.own, _of_own_talent(facts), row, workshop
            )
        workshop.put(self.section, new)
        if self.nested:
            workshop.pair(self.section, self.saved_slug, partners)
        return f"{'Changed' if self.slug else 'Made'} the {KINDS[self.section].noun} “{name}”"

    def _answers(self, stored: Facts) -> Facts:
        """Return what was typed, with whatever another referee has changed in the entry since."""
        if not self.is_bound:
            return dict(self.initial)
        typed = {name: self.cleaned_data[name] for name in stored}
        if "price" in typed and "price" not in self.data:  # A script may know nothing of prices.
            typed["price"] = stored["price"]
        return merge(self.cleaned_data["seen"], typed, stored) if self.slug else typed

    def _check_name_is_free(self, name: str, row: Row, workshop: Workshop) -> None:
        taken = {each["name"].casefold() for each in workshop.rows(self.section).values()}
        keeps_its_name = self.slug and name.casefold() == row["name"].casefold()
        if name != UNNAMED and name.casefold() in taken and not keeps_its_name:
            raise Refusal(f"There is one called “{name}” already. Choose another name.", "name")

    def _as_new(self, row: Row, workshop: Workshop) -> Row:
        """Return the row under its new slug. A copied talent gets effects of its own."""
        slug = self.saved_slug
        if self.original and self.section in TALENTS:
            return talent_effects.copied(row, slug, workshop)
        if row.get(self.nested):
            own = talent_effects.copied(row[self.nested], f"{slug}-{self.nested}", workshop)
            row = row | {self.nested: own}
        if self.section == "effects":  # A copy belongs to no talent, so anyone can be put under it.
            row = row | {"talent": ""}
        return row | {"slug": slug}

    def _edited_own_talent(
        self, part: FormPart, facts: Facts, row: Row, workshop: Workshop
    ) -> Row | None:
        had = row.get(self.nested)
        if facts["name"]:
            slug = workshop.new_slug(f"{self.saved_slug.rpartition('.')[2]} {self.nested}")
            return _edited_talent(part, facts, had or {"slug": slug}, workshop)
        if had:
            for effect in talent_effects.effects_of(had, workshop):
                workshop.take_back("effects", effect)
        return None

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        with super().showing_refusals():
            try:
                yield
            except Faulty as faulty:
                for fault in faulty.faults:
                    field = (
                        fault.field.replace(f"{self.nested}.", OWN) if self.nested else fault.field
                    )
                    if fault.entry == self.saved_slug and field in self.fields:
                        self.refuse(field, f"This {fault.text}.")
                    else:
                        self.refuse(None, fault.in_plain_words(self.rulebook))


def _of_own_talent(facts: Facts) -> Facts:
    return {name.removeprefix(OWN): value for name, value in facts.items() if name.startswith(OWN)}


def _edited(part: FormPart, facts: Facts, row: Row) -> Row:
    """Return the row with what the answers change. Whatever the form can't show stays as it is."""
    was, now = part.write(part.read(row)), part.write(facts)
    changes = {name: value for name, value in now.items() if value != was[name]}
    new = row | changes
    return dict.fromkeys(new, "") | without_stale_words(row, new)


def _edited_talent(part: FormPart, facts: Facts, row: Row, workshop: Workshop) -> Row:
    new = _edited(part, facts, talent_effects.joined(row, workshop))
    return talent_effects.put_effect(new, row, workshop)
