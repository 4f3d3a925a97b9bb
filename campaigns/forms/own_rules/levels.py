from itertools import pairwise
from typing import Any

from django import forms

from rules.engine import bounds
from rules.engine.house_rules import HouseRules
from rules.engine.packs.contradictions import FIRST_NEW_LEVEL
from rules.engine.packs.editing import Workshop
from rules.engine.packs.reading import MAX_ADVENTURES
from rules.engine.rulebook import Rulebook
from rules.engine.words import counted

from ..base import Form
from .parts import NumbersField


class LevelsForm(Form):
    needed = NumbersField(
        f"Successful adventures for level {FIRST_NEW_LEVEL}, and each after it",
        0,
        MAX_ADVENTURES,
        help_text="Such as 9, 14, 20 for three more levels. Empty means no more levels.",
    )
    fit_classes = forms.BooleanField(
        label="Take every class to the highest level",
        help_text="Hit points and BAB go on growing at each class's own pace, and the rest stays "
        "as it is. You can change any class afterwards.",
        required=False,
        initial=True,
    )

    def __init__(self, data: Any, rulebook: Rulebook, rules: HouseRules) -> None:
        super().__init__(data, initial={"needed": list(rulebook.level_at.values())})
        self.rules = rules

    def clean_needed(self) -> list[int]:
        needed: list[int] = self.cleaned_data["needed"]
        if FIRST_NEW_LEVEL - 1 + len(needed) > bounds.MAX_LEVELS:
            raise forms.ValidationError(f"There can be at most {bounds.MAX_LEVELS} levels.")
        steps = pairwise([self.rules.level_3_at, *needed])
        for level, (earlier, later) in enumerate(steps, FIRST_NEW_LEVEL):
            if later < earlier:
                raise forms.ValidationError(
                    f"Level {level} can't come sooner than level {level - 1}, which takes "
                    f"{counted(earlier, 'adventure')}. Count them from the very first."
                )
        return needed

    def apply(self, workshop: Workshop) -> str:
        needed = self.cleaned_data["needed"]
        workshop.set_levels(needed, fit_classes=self.cleaned_data["fit_classes"])
        return f"Made level {FIRST_NEW_LEVEL - 1 + len(needed)} the highest"
