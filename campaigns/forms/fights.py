import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from rules.engine import book
from rules.engine.combat.acting import Order
from rules.engine.combat.moves import ALLY, AREA, NOBODY
from rules.engine.combat.override import Override
from rules.engine.combat.rounds import DIE, NEITHER
from rules.engine.combat.spoils import is_armed
from rules.engine.combat.state import FOES, MAX_AMOUNT, MAX_FIGHTERS, PARTY, Condition, Fighter
from rules.engine.loot import read_loot
from rules.engine.refusal import Refusal
from rules.engine.resolve import CRITICAL, FAILURE, SUCCESS
from rules.engine.words import MINUS

from ..models import Campaign, Character, Fight
from ..models.base import MAX_NAME
from ..models.characters import MAX_CREDITS
from ..queries.aboard import venue_of
from ..queries.fights import own_monsters
from .base import Form, LinesField, ModifierField, NameField, Ticks
from .rolls import MAX_DISTANCE, FacesField

MAX_CONDITION = 40  # characters, so that it fits in a row
WEAPON_TYPES = [(type_, type_.title()) for type_ in book.ATTACK_TYPES]
VERDICTS = [("", "Roll it"), (SUCCESS, "It succeeds"), (FAILURE, "It fails")]


class FightNameForm(Form):
    name = NameField(label="Its name (players see it once it begins)", required=False)

    def __init__(self, data: Any = None, fight: Fight | None = None) -> None:
        initial = {"name": fight.name} if fight else {}
        super().__init__(data, initial=initial, auto_id=f"fight-{fight.uid if fight else 'new'}-%s")


class AboardForm(Form):
    aboard = forms.ChoiceField()

    def __init__(self, data: Any, fight: Fight) -> None:
        super().__init__(data, initial={"aboard": fight.aboard}, auto_id="fight-%s")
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
        choices.append(("The book's", [(m.slug, m.name) for m in campaign.rulebook.bestiary]))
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

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="fight-turn-%s")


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

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="fight-act-%s")

    def order(self) -> Order:
        """Return the order that was sent.

        The pressed button says which move, whom it is aimed at, and if it is an override.
        """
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


class HitPointsField(forms.CharField):
    """A wound, a healing or a new total, as a sign and a number."""

    SHAPE = re.compile(rf"([-+=]) ?([0-9]{{1,{len(str(MAX_AMOUNT))}}})")

    def clean(self, value: Any) -> tuple[str, int] | None:
        text = re.sub(f"[{MINUS}–—]", "-", super().clean(value))
        if found := self.SHAPE.fullmatch(text):
            return found[1], int(found[2])
        if text:
            raise forms.ValidationError(
                f"Type a sign and a number up to {MAX_AMOUNT:,}: "
                f"{MINUS}4 wounds, +4 heals, and =4 sets the hit points."
            )
        return None


class OverrideForm(Form):
    """A referee's changes to one fighter.

    Every field is optional, so that a row can send just one of them.
    """

    hp = HitPointsField(required=False)
    damage = forms.IntegerField(required=False, min_value=0, max_value=MAX_AMOUNT)
    healing = forms.IntegerField(required=False, min_value=0, max_value=MAX_AMOUNT)
    condition = NameField(
        label="Add a condition",
        help_text="Any words. Players see them.",
        required=False,
        max_length=MAX_CONDITION,
        widget=forms.TextInput(attrs={"autocomplete": "off", "list": "fight-conditions"}),
    )
    rounds = forms.IntegerField(
        label="Rounds",
        help_text="Empty: until lifted.",
        required=False,
        min_value=1,
        max_value=MAX_AMOUNT,
    )
    lift = Ticks(required=False)
    weapon_type = forms.ChoiceField(label="Its weapon is", choices=WEAPON_TYPES, required=False)
    defense = ModifierField(label="Defense")
    bab = ModifierField(label="BAB")
    action_back = forms.BooleanField(label="Give back this round's action", required=False)

    IN_THE_EDITOR = ("condition", "rounds", "weapon_type", "defense", "bab", "action_back")

    def __init__(self, data: Any, fighter: Fighter) -> None:
        initial = {name: getattr(fighter, name) for name in ("weapon_type", "defense", "bab")}
        super().__init__(data, initial=initial, auto_id=f"change-{fighter.key}-%s")
        self.key, self.rulebook = fighter.key, fighter.rulebook
        unneeded = {
            "weapon_type": not (fighter.monster and is_armed(fighter.monster)),
            "defense": not fighter.is_name_only,
            "bab": not fighter.is_name_only,
            "action_back": not fighter.spent and not fighter.extra_spent,
        }
        self.fields = {name: f for name, f in self.fields.items() if not unneeded.get(name)}

    def clean(self) -> None:
        if self.cleaned_data.get("rounds") and self.cleaned_data.get("condition") == "":
            self.add_error("condition", "Say which condition lasts for those rounds.")

    def editor_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.IN_THE_EDITOR if name in self.fields]

    def override(self) -> Override:
        clean = self.cleaned_data
        sign, amount = clean["hp"] or ("", 0)
        gain = {"+": amount, "-": -amount}.get(sign, 0)
        words = clean["condition"]
        return Override(
            gain + (clean["healing"] or 0) - (clean["damage"] or 0),
            Condition.called(words, clean["rounds"] or 0, self.rulebook) if words else None,
            clean["lift"],
            clean.get("weapon_type", ""),
            clean.get("action_back", False),
            hit_points=amount if sign == "=" else None,
            defense=clean.get("defense"),
            bab=clean.get("bab"),
        )


class PlannedLootForm(Form):
    loot = LinesField(
        label="Things",
        help_text="One to a line, such as “Holy water x 2”. The weapons of the fallen are added.",
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    loot_credits = forms.IntegerField(
        label="Credits", required=False, min_value=0, max_value=MAX_CREDITS
    )

    def __init__(self, data: Any, fight: Fight) -> None:
        initial = {
            "loot": list(map(str, fight.loot_stacks)),
            "loot_credits": fight.loot_credits or None,
        }
        super().__init__(data, initial=initial, auto_id=f"spoils-{fight.uid}-%s")
        self.rulebook = fight.campaign.rulebook

    def clean(self) -> None:
        """Read the loot, and add any credits that were typed among the things to the others."""
        clean = self.cleaned_data
        things, credits = read_loot(";".join(clean.get("loot", ())), self.rulebook)
        clean["loot"] = things
        clean["loot_credits"] = credits = credits + (clean.get("loot_credits") or 0)
        if not 0 <= credits <= MAX_CREDITS:
            self.add_error("loot_credits", f"The credits must come to 0 to {MAX_CREDITS:,}.")
        if len(things) > LinesField.MOST:
            self.add_error("loot", f"At most {LinesField.MOST} kinds of thing fit here.")
        for thing in things:
            if not 1 <= thing.quantity <= MAX_AMOUNT or len(str(thing)) > MAX_NAME:
                advice = f"Use a shorter name, or a count from 1 to {MAX_AMOUNT:,}."
                self.add_error("loot", f"“{thing}” won't do. {advice}")


class NameOnlyForm(Form):
    character = forms.ChoiceField()
    hit_points = forms.IntegerField(
        label="Hit points",
        min_value=1,
        max_value=MAX_AMOUNT,
        error_messages={"required": "Type their hit points."},
    )
    defense = ModifierField(label="Defense", required=True)
    bab = ModifierField(label="BAB", initial=book.NAME_ONLY.bab)

    def __init__(self, data: Any, characters: Sequence[Character], base_defense: int) -> None:
        super().__init__(data, initial={"defense": base_defense}, auto_id="name-only-%s")
        self.has_choices = bool(characters)
        message = "Choose a character who is only a name, and isn't in the fight."
        self.fields["character"] = forms.ChoiceField(
            label="Who",
            choices=[(character.uid, character.name) for character in characters],
            error_messages=dict.fromkeys(("required", "invalid_choice"), message),
        )


class ReactionForm(Form):
    speaker = forms.CharField(required=False, max_length=MAX_NAME)
    faces = FacesField(label=f"Real {book.REACTION.dice}")
    secret = forms.BooleanField(label="In secret", required=False)

    def __init__(self, data: Any = None, *, secret: bool = False) -> None:
        super().__init__(data, initial={"secret": secret}, auto_id="reaction-%s")


def counted_monsters(data: QueryDict) -> list[tuple[str, int]]:
    """Return each `monster` that was sent, with its `count`."""
    count = forms.IntegerField(min_value=0, max_value=MAX_FIGHTERS)
    names, counts = data.getlist("monster")[:MAX_FIGHTERS], data.getlist("count")
    try:
        return [
            (name[:MAX_NAME], count.clean(each)) for name, each in zip(names, counts, strict=True)
        ]
    except (forms.ValidationError, ValueError):
        raise Refusal(f"Say how many monsters, from 1 to {MAX_FIGHTERS}.") from None
