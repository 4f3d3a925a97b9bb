"""The session form's rows for people who are new to the campaign."""

import re
from collections.abc import Collection

from django import forms

from ..actions.attendance import WalkIn
from ..models.base import MAX_PLAYERS
from .base import Form, NameField
from .names import is_same

PREFIX = "walk-in-"
ROLL_ONE = "Leave empty to roll one"


def keys_sent(form: Form) -> list[str]:
    return [key for key in form.data if re.fullmatch(rf"{PREFIX}[0-9]{{1,4}}", key)][:MAX_PLAYERS]


class WalkInRow:
    """The session form's row for someone who has no seat yet.

    Nobody gets a seat until the session is saved, so a row can be taken off without trace.
    """

    def __init__(self, form: Form, key: str, *, past: bool) -> None:
        self.form, self.key = form, key
        character = NameField(
            label="Their character",
            required=past,
            error_messages={"required": "Type the name of the character that they played."},
        )
        if not past:
            character.widget.attrs["placeholder"] = ROLL_ONE
        form.fields |= {key: NameField(label="New player"), f"{key}-name": character}

    @property
    def player(self) -> forms.BoundField:
        return self.form[self.key]

    @property
    def character(self) -> forms.BoundField:
        return self.form[f"{self.key}-name"]

    @property
    def name(self) -> str:
        return " ".join((self.player.value() or "").split())

    def check(self, taken: Collection[str]) -> None:
        if namesake := next((name for name in taken if is_same(self.name, name)), None):
            self.form.add_error(
                self.key,
                f"There is already a player called {namesake}. Take this row off and add them by "
                "name, or add an initial to tell them apart.",
            )

    def walk_in(self) -> WalkIn:
        return WalkIn(self.form.cleaned_data[self.key], self.form.cleaned_data[self.character.name])
