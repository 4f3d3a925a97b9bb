"""The two ways to give one character something of its own."""

from typing import Any

from django import forms

from rules.engine import bounds
from rules.engine.attempts import talents
from rules.engine.build import Build
from rules.engine.grants import MAX_HP, Grant

from ..base import Form, ModifierField, NameField
from .parts import line, one_of, paragraph


def _reason(example: str) -> forms.Field:
    errors = {"required": "Give a reason. The sheet shows it beside the grant."}
    return NameField(label="Why", help_text=f"Such as “{example}”.", error_messages=errors)


class AdjustmentForm(Form):
    def __init__(self, data: Any, build: Build) -> None:
        super().__init__(data, auto_id="adjust-%s")
        numbers = {slug: entry.name for slug, entry in build.rulebook.characteristics.items()}
        self.fields = {
            "adjusts": one_of("What changes", {MAX_HP: "Maximum hit points"} | numbers),
            "amount": ModifierField(label="By how much", required=True),
            "reason": _reason("Cyborg arm"),
        }

    def clean_amount(self) -> int:
        if not self.cleaned_data["amount"]:
            raise forms.ValidationError("Use a number such as 2 or −1.")
        return int(self.cleaned_data["amount"])

    def grant(self) -> Grant:
        return Grant(key="", **self.cleaned_data)


class GiftForm(Form):
    def __init__(self, data: Any, build: Build) -> None:
        super().__init__(data, auto_id="gift-%s")
        has = {talent.slug for talent in talents(build)}
        others = {s: each.name for s, each in build.rulebook.talents.items() if s not in has}
        by_name = dict(sorted(others.items(), key=lambda pair: pair[1].casefold()))
        self.fields = {
            "talent": one_of("One from the rules", {"": "None: I'll write one"} | by_name),
            "name": line("Or the name of a new one", most=bounds.MAX_NAME),
            "effect": paragraph("What the new one does", "It gets a Roll button."),
            "reason": _reason("Touched the idol"),
        }

    def clean(self) -> None:
        clean = self.cleaned_data
        if not self.errors and bool(clean["talent"]) == bool(clean["name"] or clean["effect"]):
            self.add_error("talent", "Either choose one from the rules, or write a new one.")
        elif not self.errors and clean["effect"] and not clean["name"]:
            self.add_error("name", "Type a name.")

    def grant(self) -> Grant:
        return Grant(key="", **self.cleaned_data)
