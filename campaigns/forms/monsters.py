from dataclasses import asdict
from typing import Any

from django import forms

from rules.engine import book
from rules.engine.combat.state import MAX_AMOUNT
from rules.engine.stat_line import MAX_ATTACKS, MAX_LENGTH

from ..queries.versions import Facts, version_of
from .base import DiceField, Form, ModifierField, NameField, NotesField, VersionField

MAX_MOVE = 999
WORDS = dict.fromkeys(way.word for way in book.MONSTER_ATTACKS.values())


class StatLineForm(Form):
    line = NotesField(
        label="A Swords & Wizardry stat line",
        help_text="Such as: Ghoul: HD 2; AC 6[13]; Atk 2 claws (1d3); Move 9",
        max_length=MAX_LENGTH,
        required=True,
        error_messages={"required": "Paste a stat line."},
        widget=forms.Textarea(attrs={"rows": 2}),
    )


class MonsterForm(Form):
    name = NameField()
    defense = ModifierField(label="Defense", required=True, initial=0)
    hit_points = DiceField(label="Hit points", initial="1d6")
    damage = DiceField(initial="1d6")
    bab = ModifierField(label="BAB", required=True, initial=book.ENCOUNTER["converted_bab"] + 1)
    attacks = forms.IntegerField(
        label="Attacks a round", initial=1, min_value=1, max_value=MAX_ATTACKS
    )
    move = forms.IntegerField(initial=book.MOVE, min_value=0, max_value=MAX_MOVE)
    flying = forms.IntegerField(
        label="Flying Move", required=False, min_value=0, max_value=MAX_MOVE
    )
    banish_defense = ModifierField(label="Banish Def", help_text="Empty: can't be banished.")
    mental_defense = ModifierField(label="Mental Def")
    surprise_on = forms.IntegerField(
        label="Surprises on 1 to",
        help_text=f"Empty: {book.ENCOUNTER['surprise_on']}.",
        required=False,
        min_value=0,
        max_value=book.ENCOUNTER["die"],
    )
    attack = forms.MultipleChoiceField(
        label="Attacks with",
        choices=[(word, word.capitalize()) for word in WORDS],
        initial=["weapon"],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one."},
    )
    specials = forms.MultipleChoiceField(
        required=False,
        choices=[(slug, special.name) for slug, special in book.SPECIALS.items()],
        widget=forms.CheckboxSelectMultiple,
        help_text="Each works as it does for the book's monsters.",
    )
    outer_darkness = forms.BooleanField(label="Of the Outer Darkness", required=False)
    notes = NotesField(help_text="You see these as the fight begins.", max_length=MAX_LENGTH)
    seen = VersionField(required=False)
    # The stat line travels with the form, so that a refused save still explains the values.
    converted = NotesField(max_length=MAX_LENGTH, widget=forms.HiddenInput)

    WIDE = ("attack", "specials", "outer_darkness", "notes")

    def __init__(self, data: Any, facts: Facts) -> None:
        words = {"attack": facts["attack"].split(" or ")} if "attack" in facts else {}
        super().__init__(data, initial=facts | words | {"seen": version_of(facts)})

    def clean(self) -> None:
        for name in ("hit_points", "damage"):
            dice = self.cleaned_data.get(name)
            if dice and max(dice.total(lambda _: 1), dice.total(int)) > MAX_AMOUNT:
                self.add_error(name, f"This can come to at most {MAX_AMOUNT:,}.")

    def facts(self) -> Facts:
        facts = {k: v for k, v in self.cleaned_data.items() if k not in ("seen", "converted")}
        dice = {name: str(facts[name]) for name in ("hit_points", "damage")}
        return facts | dice | {"attack": " or ".join(facts["attack"])}


def copy_of(monster: book.Monster) -> Facts:
    return asdict(monster) | {"name": f"{monster.name} (variant)"}
