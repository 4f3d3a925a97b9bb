from django import forms

from rules.engine import fold

from ..models.base import MAX_SESSION_NUMBER
from ..presenters.board_rows import SORTS, Choices, Section
from .base import Form

STATUSES = {
    "": "Any",
    fold.READY: "Ready",
    fold.OWED: "Check owed",
    fold.RESTING: "Sitting out",
    fold.RETIRED: "Retired",
    fold.DEAD: "Dead",
}
HIT_POINTS = "hp"


class BoardForm(Form):
    """The board's address. A value that makes no sense is marked, and the rest still apply."""

    q = forms.CharField(
        label="Find",
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": "Player, character or class"}),
    )
    status = forms.ChoiceField(label="State", choices=STATUSES, required=False)
    sort = forms.ChoiceField(label="Sort by", choices=SORTS, required=False)
    beside = forms.ChoiceField(
        label="Beside each", choices={"": "History", HIT_POINTS: "Hit points"}, required=False
    )
    until = forms.IntegerField(
        label="Up to session", required=False, min_value=0, max_value=10 * MAX_SESSION_NUMBER
    )
    show = forms.ChoiceField(choices=[(section, section) for section in Section], required=False)

    def choices(self) -> Choices:
        self.is_valid()
        chosen = self.cleaned_data
        return Choices(*(chosen.get(name, "") for name in ("show", "q", "status", "sort")))
