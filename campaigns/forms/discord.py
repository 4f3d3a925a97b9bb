from typing import Any

from django import forms

from ..actions.discord import choices_of
from ..models import Campaign
from ..models.topics import ReminderHours, Topic
from ..queries.versions import version_of
from ..queries.webhook_addresses import WHERE_TO_FIND_IT
from .base import Form, VersionField

TOPIC_HINTS = {
    Topic.CHECKS: "Who held and who broke, a few moments after the dice.",
    Topic.RECAPS: "Two minutes after it ends. If you edit the recap, the message changes too.",
    Topic.REMINDERS: "With who sits out, and who hasn't answered.",
    Topic.ROLLS: "Gathered into at most three messages a minute. Never secret ones.",
    Topic.ROSTER: "It is posted once and then edited, so that you can pin it.",
}


class SecretInput(forms.TextInput):
    """A field whose value is never drawn again, and which browsers don't take for a password."""

    def format_value(self, value: Any) -> None:
        return None


class WebhookForm(Form):
    webhook = forms.CharField(
        label="Webhook address",
        error_messages={"required": f"Paste the webhook's address. {WHERE_TO_FIND_IT}"},
        widget=SecretInput(
            attrs={
                "autocomplete": "off",
                "autocapitalize": "none",
                "spellcheck": "false",
                "inputmode": "url",
                "data-unkept": True,
                "placeholder": "https://discord.com/api/webhooks/…",
            }
        ),
    )


class TopicsForm(Form):
    topics = forms.MultipleChoiceField(
        choices=Topic.choices, required=False, widget=forms.CheckboxSelectMultiple
    )
    reminder_hours = forms.TypedChoiceField(
        label="Send the reminder", choices=ReminderHours.choices, coerce=int, required=False
    )
    seen = VersionField(required=False)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        self.stored = choices_of(campaign)
        super().__init__(data, initial=self.stored | {"seen": version_of(self.stored)})

    def clean_reminder_hours(self) -> int:
        return int(self.cleaned_data["reminder_hours"] or self.stored["reminder_hours"])

    def options(self) -> list[tuple[Any, str]]:
        """Return each topic's checkbox, with a word on when it is posted."""
        return [(box, TOPIC_HINTS[topic]) for box, topic in zip(self["topics"], Topic, strict=True)]
