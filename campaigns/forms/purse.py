"""The forms that pay the party, give it things and split its credits."""

from collections.abc import Sequence
from typing import Any

from django import forms

from rules.engine.loot import Payment, Stack, read_loot, read_payment, read_stack
from rules.engine.rulebook import Rulebook

from ..models import Character
from ..models.base import MAX_NAME
from ..models.characters import MAX_CREDITS
from ..models.items import MAX_QUANTITY
from .base import Form, NameField

SPEND = "spend"  # in place of a character's uid
MOST_TYPED = 1_000  # characters of loot


def _checked(stack: Stack) -> Stack:
    if not 1 <= stack.quantity <= MAX_QUANTITY:
        raise forms.ValidationError(f"A quantity runs from 1 to {MAX_QUANTITY:,}.")
    if len(str(stack)) > MAX_NAME:
        raise forms.ValidationError(f"A name can have at most {MAX_NAME} characters.")
    return stack


def _payment(text: str) -> Payment:
    payment = read_payment(text)
    if payment is None:
        raise forms.ValidationError("Type a whole number of credits, such as 240.")
    if not 1 <= abs(payment.amount) <= MAX_CREDITS:
        raise forms.ValidationError(f"Use 1 to {MAX_CREDITS:,} credits.")
    return payment


class PayForm(Form):
    amount = NameField(error_messages={"required": "Type how many credits."})

    def clean_amount(self) -> Payment:
        payment = _payment(self.cleaned_data["amount"])
        if self.data.get("to") == SPEND:
            return Payment(-abs(payment.amount), payment.reason)
        return payment


class _NamingGear(Form):
    def __init__(self, data: Any, rulebook: Rulebook) -> None:
        super().__init__(data)
        self.rulebook = rulebook


class GiftForm(_NamingGear):
    name = NameField(error_messages={"required": "Type what they get."})

    def clean_name(self) -> Stack:
        text = self.cleaned_data["name"]
        _, credits = read_loot(text)
        if credits:
            raise forms.ValidationError("Credits aren't an item. Pay them with the box above.")
        return _checked(read_stack(text, self.rulebook))


class SplitForm(Form):
    amount = NameField(required=False)
    among = forms.MultipleChoiceField(
        error_messages={
            "required": "Tick at least one character.",
            "invalid_choice": "One of those is no longer in the party. Check the ticks.",
        }
    )

    def __init__(self, data: Any, party: Sequence[Character]) -> None:
        super().__init__(data)
        self.party = {character.uid: character for character in party}
        self.fields["among"].choices = [(uid, uid) for uid in self.party]  # type: ignore[attr-defined]

    def clean_amount(self) -> int | None:
        text = self.cleaned_data["amount"]
        if text and _payment(text).amount < 0:
            raise forms.ValidationError(f"Use 1 to {MAX_CREDITS:,} credits.")
        return _payment(text).amount if text else None

    def clean_among(self) -> list[Character]:
        return [self.party[uid] for uid in self.cleaned_data["among"]]


class LootForm(_NamingGear):
    more = NameField(required=False, max_length=MOST_TYPED)

    def clean_more(self) -> tuple[list[Stack], int]:
        things, credits = read_loot(self.cleaned_data["more"], self.rulebook)
        if credits < 0:
            raise forms.ValidationError("Loot can't take credits away.")
        return [_checked(stack) for stack in things], credits
