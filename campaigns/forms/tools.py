from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, cast

from django import forms

from rules.engine import book, tools
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.table_results import wandering_under

from ..models import OwnTable
from ..queries.tables import table_facts
from ..queries.versions import Facts, version_of
from .base import Form, LinesField, ModifierField, NameField, VersionField
from .rolls import FacesField

MAX_SHOTS = 10
MAX_LEVEL = 20


def _number(label: str, initial: int, least: int, most: int, advice: str = "") -> forms.Field:
    return forms.IntegerField(
        label=label, initial=initial, min_value=least, max_value=most, help_text=advice
    )


class ToolForm(Form):
    slug = title = intro = ""
    icon = "dices"
    is_ruling = False
    own: OwnTable | None = None
    make: Callable[..., tools.Tool]
    faces = FacesField(label="Real dice")

    def __init__(self, values: Mapping[str, Any]) -> None:
        """Take this tool's values from `values`, which holds every tool's by its slug."""
        super().__init__(values.get(self.slug), auto_id=f"{self.slug}-%s")
        self.fields["faces"] = self.fields.pop("faces")  # This moves the field to the end.

    @property
    def is_always_secret(self) -> bool:
        return bool(self.own and self.own.secret)

    @property
    def html_id(self) -> str:
        return f"{self.slug}-form"

    def tool(self) -> tools.Tool | None:
        """Return the tool as typed or as it starts, or None if what was typed is refused."""
        if self.is_bound and not self.is_valid():
            return None
        values = self.cleaned_data if self.is_bound else {f.name: f.initial for f in self}
        with self.showing_refusals():
            return self.make(**{name: value for name, value in values.items() if name != "faces"})
        return None


class UrbanForm(ToolForm):
    slug, title = "urban", "Urban surprise"
    intro = "In a city, who is surprised says what sort of meeting it is."
    make = tools.UrbanSurprise
    _USUAL = book.ENCOUNTER["surprise_on"]
    party_surprised_on = _number("Party surprised on 1 to", _USUAL, 0, tools.DIE)
    others_surprised_on = _number("Others surprised on 1 to", _USUAL, 0, tools.DIE)


class LightCheckForm(ToolForm):
    slug, title = "d6", f"Roll a D{tools.DIE}"
    intro = (
        f"A lighter check. The die plus a characteristic must reach {book.TOOLS.light_check_base} "
        "+ the challenge's level − the character's."
    )
    make = tools.RollAD6
    level = _number("Character level", 1, 0, MAX_LEVEL)
    characteristic = ModifierField(label="Characteristic", required=True, initial=1)
    challenge = _number("Challenge level", 3, 0, MAX_LEVEL)


class PoolForm(ToolForm):
    slug, title = "pool", "Dice-pool attack"
    intro = (
        "From the draft game Accretion Disk. The dice must add up to the Defense: the situation "
        "plus the target's attribute. Skill aims a shot, and an attribute adds a die once a round."
    )
    make = tools.DicePool
    situation = _number("Situation", 3, 1, tools.DIE)
    target_attribute = _number("Target's attribute", 3, 0, tools.DIE, "0 if it is stationary.")
    skill = _number("Ranks of skill", 1, 0, MAX_SHOTS)
    shots = _number("Shots", 1, 1, MAX_SHOTS)
    attribute_shot = _number("Attribute on shot", 1, 0, MAX_SHOTS, "0 for none.")


class TableToolForm(ToolForm):
    icon = "list"

    def __init__(
        self, values: Mapping[str, Any], slug: str, table: tools.RandomTable, intro: str = ""
    ) -> None:
        self.slug, self.title = slug, table.table.name
        self.intro = f"{intro} {table.how_to_roll}".strip()
        self.make = lambda: table
        super().__init__(values)


class OwnTableToolForm(ToolForm):
    """The form of a campaign's own table.

    Its lines are read only when they are needed, since a campaign may have hundreds.
    """

    icon = "list"

    def __init__(self, values: Mapping[str, Any], table: OwnTable) -> None:
        self.slug, self.title, self.own = table.uid, table.name, table
        self.make = cache(lambda: table.tool)
        super().__init__(values)

    @property
    def intro(self) -> str:  # type: ignore[override]
        return cast(tools.RandomTable, self.make()).how_to_roll


class WanderingForm(TableToolForm):
    icon, is_ruling = "footprints", True

    def __init__(self, values: Mapping[str, Any], rulebook: Rulebook) -> None:
        intro = "For any ruin. A table of your own with this name takes its place."
        super().__init__(values, "wandering", tools.RandomTable(wandering_under(rulebook)), intro)


def standard_tools(values: Mapping[str, Any], rulebook: Rulebook = BOOK) -> list[ToolForm]:
    intro = (
        "A relic on a chain, written for a fantasy game. To the Chaotic it looks rotten, and they "
        "save or sicken at its touch. To the Neutral it is bronze jewelry. To the Lawful it glows "
        "with life, and grants one power. Two worn together give a permanent Prayer."
    )
    relic = TableToolForm(values, "relic", tools.RandomTable(book.TOOLS.relic), intro)
    return [
        WanderingForm(values, rulebook),
        UrbanForm(values),
        LightCheckForm(values),
        PoolForm(values),
        relic,
    ]


class OwnTableForm(Form):
    name = NameField()
    lines = LinesField(
        label="Results",
        help_text="One to a line. For uneven odds, number them: “1-4 Nothing”, “5 Rats”, “6 Loot”. "
        "Number them 2 to 12 for 2d6, 3 to 18 for 3d6, or 11 to 66 for d66. "
        "Dice in a result are rolled, and its monsters can be fought: “1d6 Sand Rats”.",
        widget=forms.Textarea(attrs={"rows": 10}),
    )
    secret = forms.BooleanField(label="For referees only", required=False)
    seen = VersionField(required=False)

    def __init__(self, data: Any, table: OwnTable | None = None) -> None:
        facts = table_facts(table) if table else {}
        super().__init__(data, initial=facts | {"seen": version_of(facts)})

    def clean_lines(self) -> list[str]:
        lines: list[str] = self.cleaned_data["lines"]
        try:
            tools.read_rows(lines)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return lines

    def facts(self) -> Facts:
        return {k: v for k, v in self.cleaned_data.items() if k != "seen"}
