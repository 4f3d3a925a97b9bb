"""Mistakes in a pack, each named by its entry and its field."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..refusal import Refusal
from ..rulebook import Rulebook
from ..words import counted, listed

MOST_TOLD = 10
MOST_OPTIONS_LISTED = 12
_T = TypeVar("_T")
_PLAINLY = {
    "missing": "is needed",
    "int_type": "should be a whole number",
    "int_from_float": "should be a whole number",
    "bool_type": "should be true or false",
    "string_type": "should be text",
    "tuple_type": "should be a list",
    "list_type": "should be a list",
    "dict_type": "should be an object",
    "dataclass_type": "should be an object",
    "unexpected_keyword_argument": "isn't a field that it can have",
    "string_too_short": "can't be empty",
    "too_short": "can't be empty",
    "too_long": "can have at most {max_length} values",
    "string_too_long": "can have at most {max_length} characters",
    "greater_than_equal": "should be {ge} or more",
    "less_than_equal": "should be {le} or less",
    "literal_error": "should be {expected}",
    "json_invalid": "holds a character or a number that can't be stored",
    "string_pattern_mismatch": "has a character that it can't have. "
    "A slug is small letters, digits and hyphens, and a list's name is plain words",
}


class Fault(NamedTuple):
    section: str
    entry: str  # its slug or, failing that, its place in the section
    field: str  # with a dot before each part of a nested one
    text: str

    def __str__(self) -> str:
        entry = f"“{_shown(self.entry)}”" if self.entry else ""
        place = ", ".join(filter(None, (_shown(self.section), entry, _shown(self.field))))
        return f"{place}: {self.text}" if place else self.text

    def in_plain_words(self, rulebook: Rulebook) -> str:
        """Return the fault for a referee who hasn't seen the file, with names for its slugs."""
        text = re.sub("“([^”]+)”", lambda found: f"“{rulebook.name_of(found[1])}”", self.text)
        text = re.sub(r" \(did you mean .*\)|: use .*", "", text)
        if not self.entry:
            return f"{text[0].upper()}{text[1:]}."
        return f"{rulebook.name_of(self.entry)}: {text}."


class Faulty(Refusal):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(dict.fromkeys(faults))
        told = [str(fault) for fault in self.faults[:MOST_TOLD]]
        if more := len(self.faults[MOST_TOLD:]):
            told.append(f"and {counted(more, 'more mistake')}")
        super().__init__("; ".join(told) + ".")


def refuse_any(faults: Iterable[Fault]) -> None:
    if found := list(faults):
        raise Faulty(found)


def checked(reader: TypeAdapter[_T], value: Any, section: str, entry: str = "") -> _T:
    """Return the value as its type. Nothing is converted, so "5" is not taken for 5."""
    try:
        return reader.validate_json(json.dumps(value), strict=True)
    except ValidationError as error:
        raise Faulty(_faults_in(error, section, entry)) from error


def _faults_in(error: ValidationError, section: str, entry: str) -> Iterator[Fault]:
    every = error.errors(include_url=False)
    for each in every:
        # A list whose every value is refused is reported as empty too, which would mislead.
        if each["type"] == "too_short" and each["input"]:
            continue
        parts = (f"{part + 1}" if isinstance(part, int) else part for part in each["loc"])
        words = _PLAINLY.get(each["type"], "").format(**each.get("ctx", {}))
        text = words or each["msg"].removeprefix("Value error, ")
        yield Fault(section, entry, ".".join(parts).removesuffix(".[key]"), text)


def unknown(word: str, known: Collection[str], what: str) -> str:
    """Return the words for something that isn't among those known, with what may be meant."""
    text = f"there is no {what} “{_shown(word)}”"
    if close := get_close_matches(word[:100], known, 1, 0.75):
        return f"{text} (did you mean “{close[0]}”?)"
    return f"{text}: use {listed(known, 'or')}" if 0 < len(known) <= MOST_OPTIONS_LISTED else text


def _shown(text: str) -> str:
    return "".join(filter(str.isprintable, text[:60]))
