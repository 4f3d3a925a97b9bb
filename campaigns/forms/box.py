"""The one box, which takes dice, a table's name or a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms

from rules.engine.dice import Expression, is_meant_as_dice, parse
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from .base import Form, NameField, NotesField
from .rolls import FacesField
from .tools import ToolForm

QUICK_DICE = ("d4", "d6", "2d6", "d20")
SHORTEST_BEGINNING = 2  # of a table's name
MOST_TABLES_NAMED = 5
_NOTE_MARK = re.compile(r"note: *", re.I)
ROLLED_IN_A_FIGHT = ("reaction", "morale")  # which need monsters, so they are not tables
AS_A_NOTE = "For a note, begin with “note:”."


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class NamedTool:
    form: ToolForm
    is_named_in_full: bool


Meaning = Expression | NamedTool | Words


class BoxForm(Form):
    """The box on Tonight, where a referee types what to roll or look up.

    Scripts send `expression` in place of `text`. That, and a quick die, can only be dice.
    """

    text = NotesField()
    label = NameField(required=False)
    faces = FacesField(label="What your real dice show")
    secret = forms.BooleanField(required=False)

    def __init__(self, data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial, auto_id="box-%s")
        if data and "expression" in data:
            self.retype("text", data["expression"])

    def meaning(self, tools: Sequence[ToolForm]) -> Meaning:
        """Return what a valid form asks for, or raise a refusal."""
        text: str = self.cleaned_data["text"]
        if "quick" in self.data or "expression" in self.data:
            return _dice(self.data.get("quick", text))
        meaning = _read(text, tools)
        if isinstance(meaning, Words) and self.cleaned_data["faces"]:
            raise Refusal("That is a note, which takes no real dice. Leave these empty.", "faces")
        return meaning


def _read(text: str, tools: Sequence[ToolForm]) -> Meaning:
    if not text:
        raise Refusal("Type dice such as 2d6+1, a table's name or a note.", "text")
    if mark := _NOTE_MARK.match(text):
        return Words(text[mark.end() :])
    typed = " ".join(text.casefold().split())
    if named := [tool for tool in tools if tool.title.casefold() == typed]:
        return NamedTool(_the_only(named, text), is_named_in_full=True)
    if is_meant_as_dice(text):
        return _dice(text, advice=AS_A_NOTE)
    begun = [tool for tool in tools if tool.title.casefold().startswith(typed)]
    if begun and len(typed) >= SHORTEST_BEGINNING:
        return NamedTool(_the_only(begun, text), is_named_in_full=False)
    if typed in ROLLED_IN_A_FIGHT:
        raise Refusal(f"A referee rolls {typed} under More, in a fight. {AS_A_NOTE}", "text")
    return Words(text)


def _dice(text: str, advice: str = "") -> Expression:
    try:
        return parse(text)
    except Refusal as refusal:
        raise Refusal(f"{refusal} {advice}".strip(), "text") from refusal


def _the_only(tools: Sequence[ToolForm], text: str) -> ToolForm:
    if len(tools) == 1:
        return tools[0]
    names = list(dict.fromkeys(tool.title for tool in tools))
    if len(names) == 1:
        raise Refusal(f"{len(tools)} tables are called “{names[0]}”. Roll it under Tables.", "text")
    if len(names) > MOST_TABLES_NAMED:
        names[MOST_TABLES_NAMED:] = ["another"]
    raise Refusal(f"“{text}” could be {listed(names, 'or')}. Type more of it. {AS_A_NOTE}", "text")
