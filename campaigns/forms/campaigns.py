from typing import Any

from django import forms

from ..models import Campaign
from ..models.base import MAX_SESSION_NUMBER
from ..queries.campaigns import settings_facts
from ..queries.versions import Facts, version_of
from .base import Form, NameField, VersionField


class CampaignFields(Form):
    name = NameField(label="Campaign name")
    kind = forms.ChoiceField(
        label="Who plays",
        choices=Campaign.Kind.choices,
        initial=Campaign.Kind.REGULAR,
        widget=forms.RadioSelect,
    )
    earlier_sessions = forms.IntegerField(
        label="Sessions already played",
        help_text="For a campaign that is under way: the log carries on from this number.",
        required=False,
        min_value=0,
        max_value=MAX_SESSION_NUMBER,
    )

    def clean_earlier_sessions(self) -> int:
        return self.cleaned_data["earlier_sessions"] or 0


class NewCampaignForm(CampaignFields):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].widget.attrs["autofocus"] = True
        self.fields["kind"].help_text = (
            "In a regular group, every session counts towards a character's rest. At an open "
            "table, where people come and go, only the sessions that its player attends do."
        )


class SettingsForm(CampaignFields):
    seen = VersionField(required=False)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        facts = settings_facts(campaign)
        super().__init__(data, initial=facts | {"seen": version_of(facts)})
        self.fields["kind"].help_text = (
            "A regular group expects new and rested players at its next session. How rest runs "
            "down is a house rule."
        )

    def facts(self) -> Facts:
        return {name: value for name, value in self.cleaned_data.items() if name != "seen"}
