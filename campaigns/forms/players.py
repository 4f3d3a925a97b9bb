from collections.abc import Sequence
from typing import Any

from django import forms

from ..models import Player
from .base import Form, NameField


class JoinForm(Form):
    name = NameField(label="Your name", help_text="As the group knows you.")


class AddPlayerForm(Form):
    name = NameField(label="Player's name")
    character = NameField(label="Their character (optional)", required=False)


class RenameForm(Form):
    name = NameField(label="New name")

    def __init__(self, data: Any, player: Player) -> None:
        super().__init__(data, initial={"name": player.name}, auto_id="rename-%s")


class NameOnlyForm(Form):
    name = NameField(label="Character's name")
    level = forms.TypedChoiceField(coerce=int, initial=1)

    def __init__(self, data: Any, levels: Sequence[int]) -> None:
        super().__init__(data, auto_id="name-only-%s")
        self.fields["level"].choices = [(n, n) for n in levels]  # type: ignore[attr-defined]
