import datetime
from typing import Any

from django import forms
from django.utils import timezone

from ..models import Scene, Session
from ..models.base import MAX_PLAYERS
from ..models.plans import Series
from ..queries.plans import A_DAY, DATES_AHEAD, SCENE_FIELDS, plan_facts, scene_facts
from ..queries.versions import Facts, version_of
from .base import Form, NameField, NotesField, VersionField

FARTHEST = datetime.timedelta(days=3650)
LATER_TOO = "later"


class PlanForm(Form):
    starts = forms.DateTimeField(
        label="Date and time",
        widget=forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        input_formats=["%Y-%m-%d %H:%M"],
        error_messages=dict.fromkeys(("required", "invalid"), "Give both a date and a time."),
    )
    repeat = forms.TypedChoiceField(
        label="How often",
        required=False,
        choices=Series.Rhythm.choices,
        coerce=int,
        initial=0,
        widget=forms.RadioSelect,
        help_text=f"A repeat keeps its next {DATES_AHEAD} dates planned, at the same hour when "
        "the clocks change.",
    )
    seat_cap = forms.IntegerField(
        label="Seats at the table (optional)",
        required=False,
        min_value=1,
        max_value=MAX_PLAYERS,
        help_text="The first players to say yes get them, and the rest join a waiting list.",
        error_messages=dict.fromkeys(
            ("invalid", "min_value", "max_value"),
            f"Give a whole number from 1 to {MAX_PLAYERS}, or leave it empty for no limit.",
        ),
    )
    title = NameField(label="Title (optional)", required=False)
    notes = NotesField(help_text="The players can read these: where to meet, say.")
    seen = VersionField(required=False)

    def __init__(self, data: Any, session: Session | None = None) -> None:
        facts = plan_facts(session) if session else {}
        super().__init__(data, initial=facts | {"seen": version_of(facts)})
        zone = timezone.get_current_timezone_name()
        self.fields["starts"].help_text = f"In {zone}. Everyone sees it in their own time zone."
        if session and session.running_series:
            self._add_series_fields()

    def _add_series_fields(self) -> None:
        self.fields["repeat"].help_text = "Later dates that no longer fit are cancelled."
        self.fields["dates"] = forms.ChoiceField(
            label="Which dates is this change for?",
            required=False,
            choices=[("this", "This date only"), (LATER_TOO, "This and all later dates")],
            initial="this",
            widget=forms.RadioSelect,
        )

    def clean_starts(self) -> datetime.datetime:
        starts: datetime.datetime = self.cleaned_data["starts"]
        if abs(starts - timezone.now()) > FARTHEST:
            raise forms.ValidationError(f"Check the year: {starts.year} seems to be a slip.")
        if starts < timezone.now() - A_DAY and starts != self.initial.get("starts"):
            raise forms.ValidationError("That has passed. To record a game, log it under Sessions.")
        return starts

    def clean_repeat(self) -> int:
        return int(self.cleaned_data["repeat"] or Series.Rhythm.NEVER)

    def facts(self) -> Facts:
        # A script that sends neither of these leaves them as they are.
        given = [name for name in ("seat_cap", "repeat") if name in self.data]
        return {name: self.cleaned_data[name] for name in ("starts", "title", "notes", *given)}

    @property
    def is_for_later_dates_too(self) -> bool:
        return self.cleaned_data.get("dates") == LATER_TOO

    def tell(self, name: str, value: Any) -> str:
        return Series.Rhythm(value).label if name == "repeat" else super().tell(name, value)


def _way(label: str) -> NotesField:
    return NotesField(label=f"If the party {label}", widget=forms.Textarea(attrs={"rows": 2}))


class SceneForm(Form):
    title = NameField(label="The scene", error_messages={"required": "Give the scene a title."})
    wins = _way("wins")
    loses = _way("loses")
    runs = _way("runs")
    stays_out = _way("stays out of it")
    seen = VersionField(required=False)

    def __init__(self, data: Any, scene: Scene | None = None) -> None:
        facts = scene_facts(scene) if scene else {}
        initial, name = facts | {"seen": version_of(facts)}, scene.uid if scene else "new"
        super().__init__(data, initial=initial, auto_id=f"scene-{name}-%s")

    def facts(self) -> Facts:
        return {name: self.cleaned_data[name] for name in SCENE_FIELDS}
