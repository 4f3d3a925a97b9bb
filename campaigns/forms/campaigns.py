from typing import Any

from django import forms

from rules.engine import book
from rules.engine.words import true_minus

from ..models import Campaign
from ..models.base import MAX_SESSION_NUMBER
from ..queries.campaigns import settings_facts
from ..queries.versions import Facts, version_of
from .base import Form, LinesField, NameField, VersionField, key_field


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
    key = key_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].widget.attrs["autofocus"] = True
        self.fields["kind"].help_text = (
            "In a regular group, every session counts towards a character's rest. At an open "
            "table, where people come and go, only the sessions that its player attends do."
        )


class SettingsForm(CampaignFields):
    quirk_table = LinesField(
        label="Quirk table",
        help_text="One quirk to a line. Empty it to get the standard table back.",
        widget=forms.Textarea(attrs={"rows": 10}),
    )
    seen = VersionField(required=False)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        facts = settings_facts(campaign)
        initial = facts | {"seen": version_of(facts)}
        super().__init__(data, initial=initial)
        self.fields[
            "kind"
        ].help_text = "A regular group expects new and rested players at its next session."
        self.fields |= {slug: _setting_field(s) for slug, s in book.SETTINGS.items()}

    def house_rules(self) -> list[forms.BoundField]:
        return [self[slug] for slug in book.SETTINGS]

    def facts(self) -> Facts:
        return {name: value for name, value in self.cleaned_data.items() if name != "seen"}


def _setting_field(setting: book.Setting) -> forms.Field:
    source = "Default" if setting.ruling else "Book"
    if isinstance(setting.default, bool):
        usual = "on" if setting.default else "off"
        return forms.BooleanField(
            label=setting.name, required=False, help_text=f"{source}: {usual}"
        )
    if isinstance(setting.default, str):
        return forms.ChoiceField(
            label=setting.name,
            choices=list(setting.options.items()),
            help_text=f"{source}: {setting.options[setting.default].lower()}",
        )
    return forms.IntegerField(
        label=setting.name,
        min_value=setting.minimum,
        max_value=setting.maximum,
        help_text=f"{source}: {true_minus(setting.default)}",
    )
