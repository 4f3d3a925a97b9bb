from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from django import forms

from rules.engine import book
from rules.engine.attempts import Situation
from rules.engine.combat.aiming import Aim
from rules.engine.dice import MAX_DICE, MAX_SIDES
from rules.engine.rulebook import Rulebook

from ..actions.effects import MAX_MINUTES
from ..presenters.attempts import QUICK_DICE
from .base import DiceField, Form, ModifierField, NameField, Ticks

MAX_DISTANCE = 100_000


class FacesField(forms.CharField):
    """What physical dice show."""

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.TextInput(attrs={"autocomplete": "off", "inputmode": "decimal"})
        super().__init__(required=False, widget=widget, **kwargs)

    def clean(self, value: Any) -> list[int]:
        words = (
            super().clean(value).replace(",", " ").replace(".", " ").split()
        )  # all that a number pad has
        for word in words:
            if not word.isdecimal() or len(word) > len(str(MAX_SIDES)):
                raise forms.ValidationError(f"“{word}” won't do. Type whole numbers, such as 4, 6.")
        if len(words) > MAX_DICE:
            raise forms.ValidationError(f"At most {MAX_DICE} dice can be rolled at once.")
        return [int(word) for word in words]


def _secret() -> forms.BooleanField:
    widget = forms.CheckboxInput(attrs={"data-secret": True})
    return forms.BooleanField(
        label="In secret: only referees see it", required=False, widget=widget
    )


class SituationForm(Form):
    monster = forms.ChoiceField(label="Target", required=False)
    defense = ModifierField(label="Or type its Def")
    modifier = ModifierField(label="Modifier")
    distance = forms.IntegerField(
        label="Range in feet", required=False, min_value=0, max_value=MAX_DISTANCE
    )
    banish_defense = ModifierField(label="Or its Banish Def")
    mental_defense = ModifierField(label="Or its Mental Def")
    surprise = forms.BooleanField(label="With surprise", required=False)
    prepared = forms.BooleanField(
        label=f"Prepared for {book.ACTION.preparation_minutes} minutes", required=False
    )
    single = forms.BooleanField(label="One attack at a time", required=False)
    d20s = FacesField(label=f"Real d{book.ACTION.die}")
    other_faces = FacesField(label="Other real dice")
    secret = _secret()
    # In a fight, these take the place of `monster`. They hold combatants' uids.
    target = NameField(required=False)
    patient = NameField(required=False)
    caught = Ticks(required=False)

    # These describe one roll; the rest last until they are changed.
    ONE_ROLL = ("d20s", "other_faces", "surprise", "prepared", "patient", "caught")

    TYPED_TARGET = ("defense", "banish_defense", "mental_defense")

    # These are always on show, beside the Roll buttons. The rest are folded away.
    AT_HAND = ("monster", "d20s", "other_faces")

    def __init__(self, data: Any, rulebook: Rulebook) -> None:
        super().__init__(data)
        monsters = [("", "No target"), *((each.slug, each.name) for each in rulebook.bestiary)]
        self.fields["monster"].choices = monsters  # type: ignore[attr-defined]

    def at_hand(self) -> list[forms.BoundField]:
        return [self[name] for name in self.AT_HAND]

    def has_folded_errors(self) -> bool:
        return any(name in self.fields and name not in self.AT_HAND for name in self.errors)

    def one_target(self, before: Mapping[str, Any]) -> None:
        """Keep one target: a newly picked monster replaces typed Defenses, and vice versa."""
        changed = {name for name in self.fields if self.data.get(name, "") != before.get(name, "")}
        if self.data.get("monster") and "monster" in changed:
            for name in set(self.TYPED_TARGET) - changed:
                self.retype(name, "")
        elif any(self.data.get(name) for name in changed & set(self.TYPED_TARGET)):
            self.retype("monster", "")

    def typed(self, *, without: Sequence[str] = ()) -> dict[str, Any]:
        names = [name for name in self.fields if self.data.get(name) and name not in without]
        return {name: self[name].data if name == "caught" else self.data[name] for name in names}

    def aim(self) -> Aim:
        """Return whom the sheet has picked in a fight, from whatever is valid."""
        self.is_valid()
        picked = self.cleaned_data.get
        return Aim(picked("target", ""), picked("patient", ""), tuple(picked("caught", ())))

    def situation(self) -> Situation:
        """Return the situation that the valid fields describe, ignoring any that are invalid."""
        self.is_valid()
        values = {field.name: self.cleaned_data.get(field.name) for field in fields(Situation)}
        return Situation(**{name: value for name, value in values.items() if value is not None})


class TrayForm(Form):
    expression = DiceField(
        labelled=True,
        label="Dice",
        help_text="Such as 2d6+1, 4d6dl1, 1d6 x 10 or 1d20+4 sneak past.",
    )
    label = NameField(label="What for (optional)", required=False)
    faces = FacesField(label="Real dice (optional)")
    secret = _secret()

    QUICK = QUICK_DICE

    def __init__(self, data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial, auto_id="tray-%s")
        if data and "quick" in data:
            self.retype("expression", data["quick"])


class ModifierForm(Form):
    label = NameField(label="Label")
    to = forms.ChoiceField(label="Applies to", choices=list(book.MODIFIER_TARGETS.items()))
    value = ModifierField(label="Amount", required=True, help_text="For Defense, lower is better.")
    minutes = forms.IntegerField(
        label="Lasts, in minutes", required=False, min_value=1, max_value=MAX_MINUTES
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="modifier-%s")
