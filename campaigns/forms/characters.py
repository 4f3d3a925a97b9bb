from typing import Any

from django import forms

from rules.engine import book

from ..models import Character
from ..models.base import MAX_COUNT
from ..queries.characters import standing_facts
from ..queries.versions import Facts, version_of
from .base import Form, NameField, VersionField


class HitPointsForm(Form):
    amount = forms.IntegerField(
        min_value=1,
        error_messages={
            "required": "Type how many hit points.",
            "min_value": "Use 1 or more, and choose Damage or Heal.",
        },
    )
    direction = forms.TypedChoiceField(choices=[("-1", "Damage"), ("1", "Heal")], coerce=int)


def _count(label: str, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        help_text=help_text,
        min_value=0,
        max_value=MAX_COUNT,
        error_messages=dict.fromkeys(
            ("required", "min_value", "max_value"), f"Use 0 to {MAX_COUNT}."
        ),
    )


class AdjustForm(Form):
    rest = _count("Rest counter", "Sessions still to sit out.")
    streak = _count("Streak", "Adventures in a row with this character.")
    adventures = _count("Successful adventures", "These earn levels.")
    level = forms.TypedChoiceField(
        coerce=int,
        help_text="Grant one, or take one back. An earned level is offered again.",
    )
    rest_die = forms.IntegerField(
        label="Sides of its own rest die",
        help_text="Empty: the campaign's die.",
        required=False,
        min_value=book.SETTINGS["rest_die"].minimum,
        max_value=book.SETTINGS["rest_die"].maximum,
    )
    off_book = forms.BooleanField(
        label="Allow an off-book build",
        help_text="Any class for its archetype, and any powers and abilities. It will be marked.",
        required=False,
    )
    reason = NameField(
        required=False,
        help_text="Needed for rest, streak and adventures. Players see it in the session log.",
    )
    seen = VersionField(required=False)

    def __init__(self, data: Any, character: Character) -> None:
        self.stored = standing_facts(character)
        super().__init__(data, initial=self.stored | {"seen": version_of(self.stored)})
        levels = character.build.levels
        self.fields["level"].choices = [(n, n) for n in levels]  # type: ignore[attr-defined]

    def facts(self) -> Facts:
        return {name: self.cleaned_data[name] for name in self.stored}
