import datetime
from typing import Any

from django import forms
from django.utils import timezone

from ..models import Scene, Session
from ..queries.plans import A_DAY, SCENE_FIELDS, plan_facts, scene_facts
from ..queries.versions import Facts, version_of
from .base import Form, NameField, NotesField, VersionField

FARTHEST = datetime.timedelta(days=3650)


class PlanForm(Form):
    starts = forms.DateTimeField(
        label="Date and time",
        widget=forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        input_formats=["%Y-%m-%d %H:%M"],
        error_messages=dict.fromkeys(("required", "invalid"), "Give both a date and a time."),
    )
    title = NameField(label="Title (optional)", required=False)
    notes = NotesField(help_text="The players can read these: where to meet, say.")
    seen = VersionField(required=False)

    def __init__(self, data: Any, session: Session | None = None) -> None:
        facts = plan_facts(session) if session else {}
        super().__init__(data, initial=facts | {"seen": version_of(facts)})
        zone = timezone.get_current_timezone_name()
        self.fields["starts"].help_text = f"In {zone}. Everyone sees it in their own time zone."

    def clean_starts(self) -> datetime.datetime:
        starts: datetime.datetime = self.cleaned_data["starts"]
        if abs(starts - timezone.now()) > FARTHEST:
            raise forms.ValidationError(f"Check the year: {starts.year} seems to be a slip.")
        if starts < timezone.now() - A_DAY and starts != self.initial.get("starts"):
            raise forms.ValidationError("That has passed. To record a game, log it under Sessions.")
        return starts

    def facts(self) -> Facts:
        return {name: self.cleaned_data[name] for name in ("starts", "title", "notes")}


def _way(label: str) -> NotesField:
    return NotesField(label=f"If the party {label}", widget=forms.Textarea(attrs={"rows": 2}))


class SceneForm(Form):
    title = NameField(label="The scene")
    wins = _way("wins")
    loses = _way("loses")
    runs = _way("runs")
    stays_out = _way("stays out of it")
    seen = VersionField(required=False)

    def __init__(self, data: Any, scene: Scene | None = None) -> None:
        facts = scene_facts(scene) if scene else {}
        super().__init__(data, initial=facts | {"seen": version_of(facts)})

    def facts(self) -> Facts:
        return {name: self.cleaned_data[name] for name in SCENE_FIELDS}
