from typing import Any

from django import forms

from ..exchange import dates, files
from ..exchange.reading import LOG, OWN_FILES, Reading
from ..models import Campaign
from .base import Form, NameField


class UploadForm(Form):
    file = forms.FileField(
        label="A file",
        help_text=f"CSV, TSV, XLSX, or a Star Lite JSON or zip file. "
        f"Up to {files.MAX_BYTES // files.MEGABYTE} MB.",
        required=False,
        allow_empty_file=True,
    )
    cells = forms.CharField(
        label="Or cells pasted from a spreadsheet",
        help_text="Copy them with their header row.",
        required=False,
        strip=False,
        widget=forms.Textarea(attrs={"rows": 5, "wrap": "off"}),
    )

    def clean(self) -> None:
        if bool(self.cleaned_data.get("file")) == bool(self.cleaned_data.get("cells", "").strip()):
            raise forms.ValidationError("Either choose a file or paste some cells.")

    def content(self) -> tuple[str, bytes]:
        if file := self.cleaned_data["file"]:
            return file.name, file.read(files.MAX_BYTES + 1)
        return "", self.cleaned_data["cells"].encode()


class OptionsForm(Form):
    name = NameField(label="Campaign name", required=False)
    kind = forms.ChoiceField(
        label="Who plays",
        help_text="At an open table, rest runs down only when the player is there.",
        choices=Campaign.Kind.choices,
        required=False,
        widget=forms.RadioSelect,
    )
    date_order = forms.ChoiceField(
        choices=[(dates.DAY_FIRST, "Day first"), (dates.MONTH_FIRST, "Month first")],
        required=False,
        widget=forms.RadioSelect,
    )
    renumber = forms.BooleanField(
        label="Number the sessions on from the end of the log", required=False
    )

    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    def keep_what_matters(self, reading: Reading, *, is_new: bool) -> None:
        is_sheet = reading.kind != OWN_FILES
        matters = {
            "name": is_sheet and is_new,
            "kind": is_sheet and is_new,
            "date_order": reading.unclear_date,
            "renumber": reading.kind == LOG and not is_new,
        }
        self.fields[
            "date_order"
        ].label = f"Is the day or the month first in “{reading.unclear_date}”?"
        self.fields = {name: field for name, field in self.fields.items() if matters[name]}
