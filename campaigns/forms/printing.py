from typing import Any

from django import forms
from django.db.models import QuerySet

from rules.engine.refusal import Refusal

from ..models import Campaign, Character
from ..queries.characters import party
from ..queries.fights import likely_party
from .base import Form

TONIGHT = "tonight"
MAX_PLACE = 1_000_000


class PartyForm(Form):
    """A choice of whose sheets go into one file.

    `first` and `last` count from 1 among those chosen.
    """

    who = forms.ChoiceField(label="Whose sheets", required=False)
    resting = forms.BooleanField(
        label="Include those who are resting", required=False, initial=True
    )
    first = forms.IntegerField(required=False, min_value=1, max_value=MAX_PLACE)
    last = forms.IntegerField(required=False, min_value=1, max_value=MAX_PLACE)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        self.campaign = campaign
        players = dict(party(campaign).values_list("player__uid", "player__name"))
        self.fields["who"].choices = [  # type: ignore[attr-defined]
            ("", "Everyone"),
            (TONIGHT, "Tonight's party"),
            *((uid, f"{name}'s characters") for uid, name in players.items()),
        ]

    def typed(self) -> dict[str, str]:
        return {name: value for name, value in self.data.items() if name in self.fields}

    def chosen(self) -> tuple[QuerySet[Character], range]:
        """Return whom to print, and their places among all who were chosen, counting from 0."""
        if not self.is_valid():
            raise Refusal("Those sheets aren't here any more. Choose again.")
        everyone, asked = self._everyone(), self.cleaned_data
        places = range(everyone.count())[(asked["first"] or 1) - 1 : asked["last"]]
        return everyone[places.start : places.stop], places

    def file_name(self, places: range) -> str:
        if self.cleaned_data["first"]:
            return f"{self.campaign.name} {places.start + 1}-{places.stop}"
        return self.campaign.name

    def _everyone(self) -> QuerySet[Character]:
        who, characters = self.cleaned_data["who"], party(self.campaign)
        if who == TONIGHT:
            return characters.filter(pk__in=[playing.pk for playing in likely_party(self.campaign)])
        if who:
            characters = characters.filter(player__uid=who)
        return characters if self.cleaned_data["resting"] else characters.filter(rest=0)
