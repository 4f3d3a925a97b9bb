from typing import Any

from django import forms

from rules.engine.book import SANITY_DIE

from .base import Form


class DiceForm(Form):
    """The physical dice of one sanity check."""

    face = forms.IntegerField(
        label=f"d{SANITY_DIE}", error_messages={"required": f"Type what the d{SANITY_DIE} shows."}
    )
    rest = forms.IntegerField(required=False)

    def __init__(self, data: Any, check_uid: str, rest_die: int) -> None:
        super().__init__(data, auto_id=f"{check_uid}-%s")
        self.fields["rest"].label = f"Rest d{rest_die}, if it breaks"
        self.offer_rest_roll = False
