"""The forms of the party panel and the clock."""

from typing import Any

from django import forms

from rules.engine.words import counted

from ..actions.attendance import Part, WalkIn
from ..actions.effects import MAX_MINUTES
from ..queries.party import Absentee
from .base import Form, NameField
from .fights import HitPointsField
from .walk_ins import ROLL_ONE

WALK_IN = "walk-in"
NEW_FOR = "new:"  # and a seat's uid, in place of a character's


class TypedHitPointsForm(Form):
    hp = HitPointsField(required=False)

    def change_from(self, hp: int) -> int:
        sign, number = self.cleaned_data["hp"] or ("+", 0)
        return {"-": -int(number), "+": int(number), "=": int(number) - hp}[sign]


class ClockForm(Form):
    minutes = forms.IntegerField(
        label="Minutes that pass",
        min_value=1,
        max_value=MAX_MINUTES,
        error_messages=dict.fromkeys(
            ("required", "invalid", "min_value", "max_value"),
            f"Use a whole number of minutes, from 1 to {MAX_MINUTES:,}.",
        ),
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="clock-%s")


class ArrivalForm(Form):
    who = forms.ChoiceField(
        label="Who, and as whom",
        error_messages={
            "required": "Choose who has arrived.",
            "invalid_choice": "They are at a table already, or can't play. Choose again.",
        },
    )
    name = NameField(label="The walk-in's name", required=False)
    character = NameField(
        label="The new character's name",
        required=False,
        widget=forms.TextInput(attrs={"placeholder": ROLL_ONE}),
    )
    override = forms.BooleanField(label="Override: they play though resting", required=False)

    def __init__(self, data: Any, absentees: list[Absentee], first: str = "") -> None:
        """Offer the seat whose uid is `first` before the others, and referees' seats last."""
        absentees = sorted(absentees, key=lambda each: each.player.uid != first)
        self.parts: dict[str, Part] = {}
        self.resting: set[str] = set()
        self.options: list[tuple[str, str]] = []
        unlikely: list[tuple[str, str]] = []
        for each in absentees:
            is_unlikely = each.player.is_referee and each.player.uid != first
            (unlikely if is_unlikely else self.options).extend(self._options_of(each))
        self.options += [(WALK_IN, "A walk-in, new to the campaign"), *unlikely]
        super().__init__(data, auto_id="party-arrival-%s")
        self.fields["who"].choices = self.options  # type: ignore[attr-defined]

    def _options_of(self, absentee: Absentee) -> list[tuple[str, str]]:
        """Return the fit first, then a new character, and the resting last."""
        player = absentee.player
        fit, resting = [], []
        for character in absentee.characters:
            self.parts[character.uid] = Part(player, character)
            label = f"{player.name}: {character.name}"
            if character.rest:
                self.resting.add(character.uid)
                rests = counted(character.rest, "more session")
                resting.append((character.uid, f"{label} (rests {rests})"))
            else:
                fit.append((character.uid, label))
        self.parts[NEW_FOR + player.uid] = Part(player, "")
        return [*fit, (NEW_FOR + player.uid, f"{player.name}: a new character"), *resting]

    def clean(self) -> None:
        if self.cleaned_data.get("who") == WALK_IN and self.cleaned_data.get("name") == "":
            self.add_error("name", "Type the walk-in's name.")

    def arrival(self) -> Part | WalkIn:
        clean = self.cleaned_data
        if clean["who"] == WALK_IN:
            return WalkIn(clean["name"], clean["character"])
        part = self.parts[clean["who"]]
        return Part(part.player, part.character or clean["character"], override=clean["override"])
