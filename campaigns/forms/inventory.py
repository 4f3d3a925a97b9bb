from typing import Any

from django import forms

from rules.engine import book
from rules.engine.kit import (
    CONVENTIONAL,
    KINDS,
    MELEE,
    RANGED,
    WORN_SINGLY,
    Gear,
    names_of_gear,
)
from rules.engine.rulebook import Rulebook

from ..models import Campaign, Character, Item
from ..models.characters import MAX_CREDITS
from ..models.items import MAX_ITEM_NOTE, MAX_QUANTITY
from ..queries.inventory import design_named, item_facts
from ..queries.versions import Facts, version_of
from .base import DiceField, Form, ModifierField, NameField, VersionField
from .rolls import MAX_DISTANCE


def _quantity() -> forms.IntegerField:
    return forms.IntegerField(initial=1, min_value=1, max_value=MAX_QUANTITY)


class CreditsForm(Form):
    amount = forms.IntegerField(
        min_value=1,
        max_value=MAX_CREDITS,
        error_messages={
            "required": "Type how many credits.",
            "min_value": "Use 1 or more, and choose Gain or Spend.",
        },
    )
    direction = forms.TypedChoiceField(choices=[("1", "Gain"), ("-1", "Spend")], coerce=int)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, auto_id="credits-%s")


class QuickItemForm(Form):
    """The name of an item to add. A name that the rules know brings its numbers with it."""

    name = NameField(label="Item", widget=forms.TextInput(attrs={"list": "standard-gear"}))
    quantity = _quantity()

    def __init__(self, data: Any, rulebook: Rulebook) -> None:
        super().__init__(data, auto_id="item-%s")
        self.rulebook, self.suggestions = rulebook, names_of_gear(rulebook)

    def state(self) -> tuple[object, ...]:
        return *super().state(), self.suggestions

    def design(self) -> Facts:
        return design_named(self.cleaned_data["name"], self.rulebook)


class ItemForm(Form):
    name = NameField()
    kind = forms.ChoiceField(choices=list(KINDS.items()))
    type = forms.ChoiceField(
        label="Attack type",
        choices=[(t, t.title()) for t in book.ATTACK_TYPES],
        initial=CONVENTIONAL,
    )
    damage = DiceField(required=False, help_text="Such as 1d6+1.")
    range_step = forms.IntegerField(
        label="Range step in feet", required=False, min_value=0, max_value=MAX_DISTANCE
    )
    bonus = ModifierField(help_text="For a weapon, to hit with it.")
    bonus_to = forms.ChoiceField(
        label="The bonus applies to", choices=list(book.MODIFIER_TARGETS.items())
    )
    defense = ModifierField(help_text="Lower is better, so protection is negative.")
    note = NameField(required=False, max_length=MAX_ITEM_NOTE)
    quantity = _quantity()
    seen = VersionField(required=False)

    def __init__(self, data: Any, item: Item | None = None) -> None:
        facts = item_facts(item) if item else {}
        super().__init__(
            data, initial={k: v for k, v in facts.items() if v} | {"seen": version_of(facts)}
        )
        if item:
            del self.fields["quantity"]  # It changes only by deltas.
        if item and item.slug:
            self._only_what_adds_to(item)

    def _only_what_adds_to(self, item: Item) -> None:
        standard = Gear.of(item.slug, item.holder.rulebook)
        for name in ("kind", "type", "range_step", "bonus_to" if standard.is_weapon else "damage"):
            del self.fields[name]
        self.fields["name"].required = False
        self.fields["defense"].label = "Defense, on top of the standard item's"
        for name in {"name", "damage"} & self.fields.keys():
            self.fields[name].widget.attrs["placeholder"] = getattr(standard, name)

    def clean(self) -> None:
        clean = self.cleaned_data
        if clean.get("kind") in (MELEE, RANGED) and "damage" in clean and not clean["damage"]:
            self.add_error("damage", "Give the weapon its damage, such as 1d6.")
        if clean.get("kind") in WORN_SINGLY and clean.get("defense", 0) is None:
            self.add_error("defense", "Say how much it protects, such as −2.")

    def design(self) -> Facts:
        clean = {k: v for k, v in self.cleaned_data.items() if k not in ("quantity", "seen")}
        if "damage" in clean:
            clean["damage"] = str(clean["damage"] or "")
        return {name: 0 if value is None else value for name, value in clean.items()}


class GiveForm(Form):
    quantity = _quantity()

    def __init__(self, data: Any, receivers: list[Character | Campaign]) -> None:
        super().__init__(data, auto_id="give-%s")
        self.receivers = {receiver.uid: receiver for receiver in receivers}
        choices = [(uid, _label(receiver)) for uid, receiver in self.receivers.items()]
        self.fields["receiver"] = forms.ChoiceField(label="Who gets it", choices=choices)


def _label(receiver: Character | Campaign) -> str:
    if isinstance(receiver, Campaign):
        return "The party stash"
    return f"{receiver.name} ({receiver.player.name})" if receiver.player else receiver.name


class QuantityForm(Form):
    change = forms.IntegerField(min_value=-MAX_QUANTITY, max_value=MAX_QUANTITY)
