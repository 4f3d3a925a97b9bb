from typing import Any

from django import forms

from rules.engine import book
from rules.engine.combat.acting import Order
from rules.engine.combat.moves import ALLY, AREA, NOBODY, ways_to_attack
from rules.engine.combat.override import Override
from rules.engine.combat.rounds import DIE, NEITHER
from rules.engine.combat.state import FOES, MAX_AMOUNT, MAX_FIGHTERS, PARTY, Condition, Fighter
from rules.engine.resolve import CRITICAL, FAILURE, SUCCESS

from ..models import Campaign, Fight
from ..queries.aboard import venue_of
from ..queries.fights import own_monsters
from .base import Form, ModifierField, NameField
from .rolls import MAX_DISTANCE, FacesField

WEAPON_TYPES = [(type_, type_.title()) for type_ in book.ATTACK_TYPES]
VERDICTS = [("", "Roll it"), (SUCCESS, "It succeeds"), (FAILURE, "It fails")]


class FightNameForm(Form):
    name = NameField(label="Its name (players see it once it begins)", required=False)


class AboardForm(Form):
    aboard = forms.ChoiceField()

    def __init__(self, data: Any, fight: Fight) -> None:
        super().__init__(data, initial={"aboard": fight.aboard})
        ships = [
            (value, f"{label}, {venue.name}")
            for value, label in Fight.Aboard.choices
            if (venue := venue_of(fight, value))
        ]
        self.has_ships = bool(ships)
        nowhere = Fight.Aboard.NEITHER
        self.fields["aboard"] = forms.ChoiceField(
            label="Where the fight is",
            choices=[(nowhere.value, nowhere.label), *ships],
            help_text="A leak hinders that ship's own crew, and not those who board it.",
            error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose one of these."),
        )


class MonstersForm(Form):
    kind = forms.ChoiceField()
    count = forms.IntegerField(label="How many", initial=1, min_value=1, max_value=MAX_FIGHTERS)
    hit_points = FacesField(label="Hit points", help_text="One number, or one each. Empty: rolled.")
    weapon_type = forms.ChoiceField(label="Any weapons are", choices=WEAPON_TYPES)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data, auto_id="monsters-%s")
        choices: list[Any] = [("", "Choose…")]
        if own := [(monster.uid, monster.name) for monster in own_monsters(campaign)]:
            choices.append(("This campaign's own", own))
        choices.append(("The book's", sorted((s, m.name) for s, m in book.MONSTERS.items())))
        errors = dict.fromkeys(("required", "invalid_choice"), "Choose a monster.")
        self.fields["kind"] = forms.ChoiceField(
            label="Monster", choices=choices, error_messages=errors
        )


class TurnForm(Form):
    first = forms.ChoiceField(
        label="Who goes first",
        required=False,
        choices=[("", "Roll it"), (PARTY, "The party"), (FOES, "The monsters")],
    )
    faces = FacesField(label=f"Real d{DIE}s", help_text="The party's, then the monsters'.")


class BeginForm(TurnForm):
    surprise = forms.ChoiceField(
        label="Who has surprise",
        required=False,
        choices=[
            ("", "Roll it"),
            (PARTY, "The party"),
            (FOES, "The monsters"),
            (NEITHER, "Neither"),
        ],
    )
    faces = FacesField(
        label=f"Real d{DIE}s", help_text="Surprise, then initiative; each time the party's first."
    )
    field_order = ["surprise"]


class ActionForm(Form):
    modifier = ModifierField(label="Modifier")
    distance = forms.IntegerField(
        label="Range in feet", required=False, min_value=0, max_value=MAX_DISTANCE
    )
    d20s = FacesField(label=f"Real d{book.ACTION.die}")
    other_faces = FacesField(label="Other real dice")
    verdict = forms.ChoiceField(
        label="Your call", required=False, choices=[*VERDICTS, (CRITICAL, "A critical")]
    )
    amount = forms.IntegerField(
        label="Set the damage or duration", required=False, min_value=1, max_value=MAX_AMOUNT
    )

    def order(self) -> Order:
        """The pressed button says which move, whom it is aimed at, and if it is an override."""
        data: Any = self.data
        move, _, rest = data.get("move", "").partition(" ")
        aim, _, anyway = rest.partition(" ")
        field = {NOBODY: "", AREA: f"caught-{move}", ALLY: "patient"}.get(aim, "target")
        clean = self.cleaned_data
        return Order(
            data.get("actor", ""),
            move,
            tuple(dict.fromkeys(filter(None, data.getlist(field)))),
            clean["modifier"] or 0,
            clean["distance"] or 0,
            bool(anyway),
            clean["verdict"],
            clean["amount"],
        )


class OverrideForm(Form):
    damage = forms.IntegerField(required=False, min_value=0, max_value=MAX_AMOUNT)
    healing = forms.IntegerField(required=False, min_value=0, max_value=MAX_AMOUNT)
    condition = forms.ChoiceField(
        label="Add a condition",
        required=False,
        choices=[
            ("", "None"),
            *((slug, entry.name) for slug, entry in book.CONDITIONS.items()),
            *((slug, entry.name) for slug, entry in book.EFFECTS.items() if not entry.talent),
        ],
    )
    rounds = forms.IntegerField(
        label="For how many rounds",
        help_text="Empty: until you lift it.",
        required=False,
        min_value=1,
        max_value=MAX_AMOUNT,
    )
    lift = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    weapon_type = forms.ChoiceField(label="Its weapon is", choices=WEAPON_TYPES, required=False)
    action_back = forms.BooleanField(label="Give back this round's action", required=False)

    def __init__(self, data: Any, fighter: Fighter) -> None:
        super().__init__(data, initial={"weapon_type": fighter.weapon_type})
        conditions = [(condition.slug, condition.entry.name) for condition in fighter.conditions]
        self.fields["lift"].choices = conditions  # type: ignore[attr-defined]
        ways = ways_to_attack(fighter.monster) if fighter.monster else []
        unneeded = {
            "lift": not conditions,
            "weapon_type": all(way.type or way.ignores_defense for way in ways),
            "action_back": not fighter.spent and not fighter.extra_spent,
        }
        self.fields = {name: f for name, f in self.fields.items() if not unneeded.get(name)}

    def override(self) -> Override:
        clean = self.cleaned_data
        slug = clean["condition"]
        usual = book.CONDITIONS[slug].rounds if slug in book.CONDITIONS else 0
        return Override(
            (clean["healing"] or 0) - (clean["damage"] or 0),
            Condition(slug, clean["rounds"] or usual) if slug else None,
            clean.get("lift", ()),
            clean.get("weapon_type", ""),
            clean.get("action_back", False),
        )
