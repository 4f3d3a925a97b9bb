from collections.abc import Callable
from typing import Any

from django import forms

from rules.engine import book
from rules.engine.house_rules import HouseRules

from ..models import Campaign
from ..presenters.house_rules import tell_setting
from ..queries.campaigns import settings_facts
from ..queries.versions import Facts, version_of
from .base import Form, LinesField, ModifierField, VersionField

# Scripts that were written before these settings existed don't send them.
MAY_BE_LEFT_OUT = ("wander_every", "wander_on", "starting_credits")


def _table(label: str) -> LinesField:
    advice = "One to a line. Empty it to get the standard table back."
    return LinesField(label=label, help_text=advice, widget=forms.Textarea(attrs={"rows": 8}))


class HouseRulesForm(Form):
    quirk_table = _table("Quirk table")
    downtime_table = _table("Downtime events")
    seen = VersionField(required=False)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        self.stored = settings_facts(campaign)
        super().__init__(data, initial=self.stored | {"seen": version_of(self.stored)})
        self.fields |= {slug: _setting_field(s) for slug, s in book.SETTINGS.items()}
        for slug in MAY_BE_LEFT_OUT:
            if self.is_bound and slug not in self.data:
                self.retype(slug, str(self.stored[slug]))

    def settings(self) -> list[forms.BoundField]:
        return [self[slug] for slug in book.SETTINGS]

    def facts(self) -> Facts:
        return {name: value for name, value in self.cleaned_data.items() if name != "seen"}

    def rules(self) -> HouseRules:
        """Return the house rules as typed, with the stored value for any that is invalid."""
        return HouseRules.of(self.stored | (self.facts() if self.is_bound else {}))


def _setting_field(setting: book.Setting) -> forms.Field:
    source = "Default" if setting.ruling else "Book"
    shown: Any = {
        "label": setting.name,
        "help_text": f"{source}: {tell_setting(setting, setting.default)}",
    }
    if isinstance(setting.default, bool):
        return forms.BooleanField(required=False, **shown)
    if isinstance(setting.default, str):
        return forms.ChoiceField(choices=list(setting.options.items()), **shown)
    return ModifierField(required=True, least=setting.minimum, most=setting.maximum, **shown)


def optional_setting_field(setting: book.Setting, today: object, unchanged: str) -> forms.Field:
    """Return a field for one past session's rule, which gives None when it is left empty."""
    shown: Any = {"label": setting.name, "help_text": f"Today: {tell_setting(setting, today)}"}
    if isinstance(setting.default, bool):
        choices = [("", unchanged), ("True", "On"), ("False", "Off")]
        coerce: Callable[[Any], Any] = {"True": True, "False": False}.get
    elif isinstance(setting.default, str):
        choices, coerce = [("", unchanged), *setting.options.items()], str
    else:
        number = ModifierField(least=setting.minimum, most=setting.maximum, **shown)
        number.widget.attrs |= {"placeholder": unchanged, "class": ""}
        return number
    return forms.TypedChoiceField(
        required=False, choices=choices, coerce=coerce, empty_value=None, **shown
    )
