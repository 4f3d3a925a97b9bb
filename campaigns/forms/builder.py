from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from rules.engine import book
from rules.engine.build import CATALOG, Build

from ..models.base import new_uid
from ..presenters.story import tell_value
from .base import Form, NameField, VersionField

WORDS = ("name", "species", "detects", "ability_name")


def _level_field(levels: Sequence[int]) -> forms.TypedChoiceField:
    choices = [(level, level) for level in levels]
    return forms.TypedChoiceField(choices=choices, coerce=int, required=False, empty_value=None)


class BuilderForm(Form):
    """The words and the level. Picks go to the engine as they come, and it keeps what is legal."""

    name = NameField(required=False)
    species = NameField(
        label="Species name",
        required=False,
        help_text="Optional: what your people call themselves.",
    )
    detects = NameField(
        label="What it detects",
        required=False,
        help_text=f"One thing: {book.NAMES.detects[0]}, say.",
    )
    ability_name = NameField(
        label="Your own name for its ability", required=False, help_text="Optional."
    )
    # One key lasts through all the steps, so that a late keystroke is known to be from this form.
    key = forms.CharField(widget=forms.HiddenInput, required=False, max_length=32, initial=new_uid)
    seen = VersionField(required=False)

    def __init__(self, data: QueryDict | None, build: Build, **initial: Any) -> None:
        super().__init__(data, initial=build.as_dict() | initial)
        self.posted = data or QueryDict()
        self.rulebook = build.rulebook
        self.fields |= {
            name: _level_field(self.rulebook.levels) for name in ("level", "switch_level")
        }
        for slug, entry in build.rulebook.characteristics.items():
            self.fields[slug] = forms.ChoiceField(
                label=entry.name,
                required=False,
                choices=[("", "No descriptor"), *((w, w.title()) for w in entry.descriptors)],
                initial=next((w for w in entry.descriptors if w in build.descriptors), ""),
            )

    def descriptors(self) -> list[forms.BoundField]:
        return [self[slug] for slug in book.CHARACTERISTICS]

    def build(self, old: Build) -> Build:
        """Return the build that was sent.

        Words that weren't on the page, or aren't valid, stay as they were.
        """
        self.is_valid()
        clean = self.cleaned_data
        words = {name: clean[name] for name in WORDS if name in clean and name in self.posted}
        build = replace(
            old,
            level=clean.get("level") or old.level,
            descriptors=tuple(filter(None, map(clean.get, book.CHARACTERISTICS))),
            **words,
        )
        for field in CATALOG:
            inputs = [name for name in self.posted if name.partition("-")[0] == field]
            picks = tuple(slug for name in inputs for slug in self.posted.getlist(name))
            build = build.with_picks(field, picks)
        return self._with_fix(build)

    def _with_fix(self, build: Build) -> Build:
        """Apply the button that was offered with an option that couldn't be taken."""
        if level := self.cleaned_data.get("switch_level"):
            return replace(build, level=level)
        archetype, _, class_ = self.posted.get("switch", "").partition(":")
        if class_:
            return replace(build, archetype=archetype or build.archetype, character_class=class_)
        return build

    def tell(self, name: str, value: Any) -> str:
        return tell_value(name, value, self.rulebook)

    def refuse(self, field: str | None, message: str) -> None:
        if field and field not in WORDS:  # A step has no place of its own for a message.
            message = f"{field.removeprefix('character_').title()}: {message}"
            field = None
        super().refuse(field, message)
