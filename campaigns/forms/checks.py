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

    def __init__(
        self, data: Any, check_uid: str, rest_die: int, *, in_reveal: bool = False
    ) -> None:
        # A page may hold a check's form twice: in its row, and in the dialog over that.
        super().__init__(data, auto_id=f"{'reveal-' if in_reveal else ''}{check_uid}-%s")
        self.check_uid = check_uid
        self.fields["rest"].label = f"Rest d{rest_die}, if it breaks"
        self.offer_rest_roll = False
