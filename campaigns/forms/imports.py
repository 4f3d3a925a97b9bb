import re
from typing import Any

from django import forms

from rules.engine import fold

from ..exchange import dates, files, seats
from ..exchange.reading import ATTENDANCE, LOG, OWN_FILES, Reading
from ..models import Campaign
from .base import Form, NameField

ACCEPTED_FILES = ".xlsx,.xlsm,.xlsb,.xls,.ods,.csv,.tsv,.txt,.md,.wiki,.json,.zip,text/*"


class UploadForm(Form):
    file = forms.FileField(
        label="A file",
        help_text="A spreadsheet (XLSX, XLS, ODS, CSV or TSV), a Markdown or wiki table, or a "
        f"Star Lite JSON or zip file. Up to {files.MAX_BYTES // files.MEGABYTE} MB.",
        widget=forms.FileInput(attrs={"accept": ACCEPTED_FILES}),
        required=False,
        allow_empty_file=True,
    )
    cells = forms.CharField(
        label="Or cells pasted from a spreadsheet or a wiki",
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
    outcome = forms.ChoiceField(
        label="Where the grid doesn't say how a session ended",
        choices=[(fold.SUCCESS, "It was a success"), (fold.FAILURE, "It was a failure")],
        required=False,
        widget=forms.RadioSelect,
    )
    renumber = forms.BooleanField(
        label="Number the sessions on from the end of the log", required=False
    )

    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    def typed(self) -> dict[str, str]:
        """Return the options as they were sent, with any choices of seat."""
        sent = ((name, value.replace("\0", "")) for name, value in self.data.items())
        return {k: v for k, v in sent if k in self.fields or re.fullmatch(r"seat_\d{1,3}", k)}

    def seat_questions(self, reading: Reading) -> list[dict[str, Any]]:
        """Return, for each campaign file, the seats that can be chosen and the one that is."""
        questions = []
        for number, usual in enumerate(reading.seats):
            records, typed = reading.campaigns[number], self.data.get(f"seat_{number}")
            choices = [[str(row["id"]), row["name"]] for row in seats.open_seats(records)]
            chosen = typed if typed in dict(choices) else str(usual)
            name = records["campaign"][0]["name"]
            questions.append({"campaign": name, "choices": choices, "chosen": chosen})
        return questions

    def ask_what_matters(self, reading: dict[str, Any], *, is_new: bool) -> None:
        """Keep only the questions that this preview's file raises."""
        self.is_valid()  # The questions of seats come too late, and were judged with the file.
        is_sheet = reading["kind"] != OWN_FILES
        matters = {
            "name": is_sheet and is_new,
            "kind": is_sheet and is_new,
            "date_order": reading["unclear_date"],
            "outcome": reading["lacks_outcomes"],
            "renumber": reading["kind"] in (LOG, ATTENDANCE) and not is_new,
        }
        label = f"Is the day or the month first in “{reading['unclear_date']}”?"
        self["date_order"].label = label
        self.fields = {name: field for name, field in self.fields.items() if matters[name]}
        self.data = dict(self.data.items())
        for number, question in enumerate(reading["seat_questions"]):
            if len(question["choices"]) > 1:
                self.data[f"seat_{number}"] = question["chosen"]
                self.fields[f"seat_{number}"] = forms.ChoiceField(
                    label=f"Your seat in {question['campaign']}",
                    help_text="Its characters are yours. You own this copy whichever you choose, "
                    "so that you can invite the others.",
                    choices=question["choices"],
                )
