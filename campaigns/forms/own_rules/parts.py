"""What the editor asks about each kind of entry, and how the answers become its row."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.html import format_html

from rules.engine import book, bounds
from rules.engine.packs.compiling import ICONS
from rules.engine.packs.pack import Row
from rules.engine.rulebook import Rulebook
from rules.engine.words import MINUS, true_minus
from rules.icon_sheet import choice_glyph, choices_icons

from ...queries.versions import Facts
from ..base import DiceField, ModifierField, NameField

Fields = dict[str, forms.Field]


@dataclass(frozen=True)
class Group:
    """Fields that are shown together."""

    title: str
    fields: Fields
    help: str = ""
    is_folded: bool = False  # unless one of them has a value or an error
    is_compact: bool = False  # they are short, and several fit on a line


class FormPart:
    """The fields for one kind of entry, and how they are read from its row and written to it.

    By default, each field holds the row's value of the same name.
    """

    START: Row = {}  # the row of an empty one

    def __init__(self, rulebook: Rulebook, row: Row) -> None:
        self.rulebook, self.row = rulebook, row
        self.groups = list(self.make_groups())
        self.fields = {name: field for group in self.groups for name, field in group.fields.items()}

    def make_groups(self) -> Iterable[Group]:
        yield self.words()

    def words(self, **more: forms.Field) -> Group:
        fiction = line("A line of flavour", "Optional. The builder shows it.")
        return Group("", {"name": NameField(), "fiction": fiction, **more})

    def picture(self) -> Group:
        icons = dict.fromkeys(filter(None, [*choices_icons(), self.row.get("icon")]))
        choices = [
            (icon, format_html('{}<span class="hidden">{}</span>', choice_glyph(icon), icon))
            for icon in icons
            if icon in ICONS
        ]
        field = forms.ChoiceField(
            label="Its picture", choices=choices, required=False, widget=forms.RadioSelect
        )
        return Group("Picture", {"icon": field}, is_folded=True)

    def read(self, row: Row) -> Facts:
        return {name: row.get(name) for name in self.fields}

    def write(self, facts: Facts) -> Row:
        texts = (forms.CharField, forms.ChoiceField)
        return {
            name: facts[name] or "" if isinstance(field, texts) else facts[name]
            for name, field in self.fields.items()
        }

    def complaints(self, facts: Facts) -> Iterable[tuple[str, str]]:
        """Yield what is wrong with the answers taken together, each with the field to mend."""
        return ()


def line(label: str, help_text: str = "", most: int = bounds.MAX_LINE) -> forms.Field:
    return NameField(label=label, help_text=help_text, required=False, max_length=most)


def paragraph(label: str, help_text: str = "") -> forms.Field:
    widget = forms.Textarea(attrs={"rows": 2})
    return NameField(
        label=label,
        help_text=help_text,
        required=False,
        max_length=bounds.MAX_PARAGRAPH,
        widget=widget,
    )


def number(label: str, most: int, help_text: str = "", least: int = 0) -> forms.Field:
    return ModifierField(label=label, help_text=help_text, least=least, most=most)


def tick(label: str, help_text: str = "") -> forms.Field:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def one_of(label: str, choices: Mapping[str, str], help_text: str = "") -> forms.Field:
    options = list(choices.items())
    return forms.ChoiceField(
        label=label, choices=options, help_text=help_text, required="" not in choices
    )


def any_of(label: str, entries: Iterable[book.Entry], help_text: str = "") -> forms.Field:
    return forms.MultipleChoiceField(
        label=label,
        choices=[(entry.slug, entry.name) for entry in entries],
        help_text=help_text,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class DiceTextField(DiceField):
    def clean(self, value: Any) -> Any:
        return self.to_python(value) if super().clean(value) else ""


class NumbersField(forms.CharField):
    """A number for each level, such as 7, 14, 21."""

    widget = forms.TextInput(attrs={"autocomplete": "off"})

    def __init__(
        self, label: str, least: int, most: int, required: bool = False, help_text: str = ""
    ) -> None:
        super().__init__(label=label, required=required, help_text=help_text)
        self.least, self.most = least, most

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        words = [word for word in re.split(r"[\s,;/]+", super().clean(value)) if word]
        for word in words:
            is_number = re.fullmatch(rf"[-+{MINUS}]?[0-9]{{1,4}}", word)
            if not is_number or not self.least <= int(word.replace(MINUS, "-")) <= self.most:
                span = true_minus(f"{self.least} to {self.most}")
                raise forms.ValidationError(
                    f"“{word[:20]}” won't do. Use whole numbers from {span}."
                )
        if len(words) > bounds.MAX_LEVELS:
            raise forms.ValidationError(f"There can be at most {bounds.MAX_LEVELS} levels.")
        return [int(word.replace(MINUS, "-")) for word in words]


def modifier_fields(labels: Mapping[str, str]) -> Fields:
    return {f"to_{slug}": ModifierField(label=label) for slug, label in labels.items()}


def read_modifiers(row: Row, slugs: Iterable[str]) -> Facts:
    return {f"to_{slug}": row.get("modifiers", {}).get(slug) for slug in slugs}


def write_modifiers(facts: Facts, slugs: Iterable[str]) -> dict[str, int]:
    return {slug: facts[f"to_{slug}"] for slug in slugs if facts[f"to_{slug}"]}
