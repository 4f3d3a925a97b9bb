"""Forms for a site as a whole."""

from typing import Any

from django import forms

from rules.engine.refusal import Refusal
from rules.engine.sites.measures import DANGERS, SIZES, USUAL_DANGER, USUAL_SIZE
from rules.engine.sites.site import ROBOT, SHIP
from rules.engine.tools import read_rows
from rules.engine.words import listed

from ..actions.sites import site_facts
from ..exchange.site_files import MAX_SEED
from ..presenters.site_key import FACT_LABELS
from ..queries.sites import Loaded
from ..queries.versions import Facts, version_of
from .base import Form, NameField, NotesField, VersionField

MAX_TEXT = 5_000
MOST_WANDERERS = 100


def prose(label: str, help_text: str = "", rows: int = 2) -> NotesField:
    widget = forms.Textarea(attrs={"rows": rows})
    return NotesField(label=label, help_text=help_text, max_length=MAX_TEXT, widget=widget)


class _Choice(forms.ChoiceField):
    """A choice that takes its initial value when it is left out, so that one tap is enough."""

    def __init__(self, label: str, choices: dict[str, str], initial: str) -> None:
        options = listed(filter(None, choices), "or")
        super().__init__(
            label=label,
            choices=list(choices.items()),
            initial=initial,
            required=False,
            error_messages={"invalid_choice": f"{label} must be {options}."},
        )

    def clean(self, value: Any) -> str:
        return str(super().clean((value or "").lower()) or self.initial)


def _size_field() -> _Choice:
    labels = {name: f"{name.title()} ({s.rooms[0]}–{s.rooms[1]})" for name, s in SIZES.items()}
    return _Choice("Size", labels, USUAL_SIZE)


def _danger_field() -> _Choice:
    labels = {name: f"{name.title()}, {low}–{high}% wins" for name, (low, high) in DANGERS.items()}
    return _Choice("Danger", labels, USUAL_DANGER)


class ColossusForm(Form):
    size = _size_field()
    danger = _danger_field()
    kind = _Choice("Hull", {"": "Either", SHIP: "Ship", ROBOT: "Robot"}, "")


class PublicColossusForm(Form):
    size = _size_field()
    danger = _danger_field()
    seed = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=MAX_SEED,
        widget=forms.TextInput(attrs={"inputmode": "numeric", "class": "short"}),
        error_messages=dict.fromkeys(
            ("invalid", "min_value", "max_value"),
            f"A seed is a whole number from 0 to {MAX_SEED:,}.",
        ),
    )


class DangerForm(Form):
    danger = _danger_field()


class EmptySiteForm(Form):
    name = NameField(label="Its name")


class MapForm(Form):
    picture = forms.FileField(
        label="Your map",
        help_text="Only referees see it. Players see the rooms that you pin, as they find them.",
        widget=forms.FileInput(attrs={"accept": "image/*"}),
        error_messages={"required": "Choose a picture.", "empty": "That file is empty."},
    )


class SiteForm(Form):
    name = NameField()
    guarded = prose(FACT_LABELS["guarded"])
    went_wrong = prose(FACT_LABELS["went_wrong"])
    reason = prose(FACT_LABELS["reason"])
    occupants = prose(FACT_LABELS["occupants"], rows=4)
    wanderers = prose("Wanderers", "One to a line, such as “1d4 Mooniacs, arguing”.", rows=7)
    entrance = forms.TypedChoiceField(coerce=int)
    heart = forms.TypedChoiceField(label="Goal", coerce=int)
    seen = VersionField(required=False)

    def __init__(self, data: Any, loaded: Loaded) -> None:
        facts = site_facts(loaded.site)
        shown = {"wanderers": "\n".join(facts["wanderers"]), "seen": version_of(facts)}
        super().__init__(data, initial=facts | shown)
        rooms = [(number, f"{number} {room.name}") for number, room in loaded.rooms.items()]
        for name in ("entrance", "heart"):
            self.fields[name].choices = [(0, "None"), *rooms]  # type: ignore[attr-defined]

    def clean_wanderers(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["wanderers"].splitlines()]
        lines = list(filter(None, lines))
        if len(lines) > MOST_WANDERERS:
            raise forms.ValidationError(f"At most {MOST_WANDERERS} lines fit here.")
        try:
            if lines:
                read_rows(lines)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return lines

    def facts(self) -> Facts:
        return {name: value for name, value in self.cleaned_data.items() if name != "seen"}
