import re
from typing import Any

from django import forms

from ..queries.scratchpad import checksum
from .base import Form

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")  # which pasted text can hold


class _AsTyped(forms.Field):
    """Text that keeps its spaces and blank lines, since it is saved in mid-sentence."""

    def to_python(self, value: Any) -> str:
        return _CONTROLS.sub("", re.sub(r"\r\n?", "\n", value or ""))


class ScratchpadForm(Form):
    text = _AsTyped(
        required=False,
        widget=forms.Textarea(
            attrs={
                "rows": 1,
                "placeholder": "Only you see these.",
                "aria-describedby": "scratchpad-state",
            }
        ),
    )
    # The checksums of the versions that the text grew from, with spaces between them.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, stored: str = "") -> None:
        initial = {"text": stored, "seen": checksum(stored)}
        super().__init__(data, initial=initial, auto_id="scratchpad-%s")
