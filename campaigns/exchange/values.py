"""The kinds of value that the character file and the campaign file share."""

import base64
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from rules.engine import ammunition, book, bounds
from rules.engine.combat.state import MAX_AMOUNT
from rules.engine.dice import parse_unlabelled
from rules.engine.grants import MAX_GRANTS, Grant
from rules.engine.kit import KINDS
from rules.engine.packs.faults import checked
from rules.engine.refusal import Refusal
from rules.engine.rulebook import Rulebook
from rules.engine.words import listed

from ..models.base import MAX_MODIFIER, MAX_NAME, MAX_NOTES
from . import pictures, portraits

MOST_FAULTS = 10  # that a refusal lists


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def one_line(text: str) -> str:
    line = " ".join(text.split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in line):
        raise ValueError("holds a control character")
    return line


def passes(check: Callable[[Any], Any]) -> AfterValidator:
    """Return a pydantic validator for a function that raises `Refusal`."""

    def validate(value: Any) -> Any:
        try:
            return check(value)
        except Refusal as refusal:
            raise ValueError(str(refusal).removesuffix(".")) from refusal

    return AfterValidator(validate)


def one_of(options: Collection[str], *, or_empty: bool = False) -> AfterValidator:
    def check(text: str) -> str:
        if text.lower() not in options and (text or not or_empty):
            raise ValueError(f"should be {listed(options, 'or')}")
        return text.lower()

    return AfterValidator(check)


def between(least: int, most: int) -> Any:
    return Annotated[int, Field(ge=least, le=most), BeforeValidator(_not_a_truth_value)]


def _jpeg(stored_form: Callable[[bytes], bytes]) -> AfterValidator:
    return passes(lambda text: stored_form(base64.b64decode(str(text))) if text != "" else b"")


Text = Annotated[str, StringConstraints(max_length=MAX_NAME), AfterValidator(one_line)]
Number = Annotated[int, BeforeValidator(_not_a_truth_value)]
Prose = Annotated[str, StringConstraints(max_length=MAX_NOTES, pattern=r"^[^\x00]*$")]
Modifier = Annotated[
    int, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER), BeforeValidator(_not_a_truth_value)
]
DiceText = Annotated[str, passes(lambda text: text and str(parse_unlabelled(text)))]
Phrases = Annotated[list[Text], Field(max_length=1_000)]
_Base64 = Annotated[Any, Field(json_schema_extra={"type": "string"})]
Picture = Annotated[_Base64, _jpeg(portraits.stored_form)]
LargePicture = Annotated[_Base64, _jpeg(pictures.stored_form)]
Target = Annotated[str, one_of(book.MODIFIER_TARGETS)]
AttackType = Annotated[str, one_of(book.ATTACK_TYPES)]
GearKind = Annotated[str, one_of(KINDS)]
# Whether a slug is known depends on the file's packs, so that is checked once they are read.
_Slug = Annotated[
    str, StringConstraints(max_length=bounds.MAX_SLUG, to_lower=True), AfterValidator(one_line)
]
GearSlug = _Slug
ClassSlug = _Slug
GunState = Annotated[str, one_of([*ammunition.NEWS, ammunition.RELOADED], or_empty=True)]
RestDie = Annotated[Number, Field(ge=1, le=book.SETTINGS["rest_die"].maximum)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class EffectEntry(Strict):
    key: Text
    label: Text = ""
    to: Annotated[str, one_of(book.MODIFIER_TARGETS, or_empty=True)] = ""
    value: Modifier = 0
    on: bool = True
    minutes: Annotated[int, Field(ge=0, le=MAX_AMOUNT)] = 0


def _grant(data: Any) -> dict[str, Any]:
    return asdict(checked(_GRANT, data, ""))


_GRANT = TypeAdapter(Grant)
Grants = Annotated[list[Annotated[dict[str, Any], passes(_grant)]], Field(max_length=MAX_GRANTS)]


def slug_fault(slug: str, known: Collection[str]) -> str:
    """Return what is wrong with a slug that may be empty, or nothing."""
    return f"should be {listed(known, 'or')}" if slug and slug not in known else ""


def sheet_faults(facts: Mapping[str, Any], rulebook: Rulebook) -> Iterator[str]:
    """Yield whatever a character names, beside its build and its items, that its rules lack."""
    if fault := slug_fault(facts["intended_class"], rulebook.classes):
        yield f"intended_class: {fault}"
    for number, effect in enumerate(facts["effects"]):
        if effect["key"] not in rulebook.effects and not (effect["label"] and effect["to"]):
            keys = listed(rulebook.effects, "or")
            yield f"effects.{number}: needs a label and a “to”, or a key: {keys}"
    for number, grant in enumerate(facts["grants"]):
        if fault := Grant(**grant).fault(rulebook):
            yield f"grants.{number}: {fault}"
    if len({grant["key"] for grant in facts["grants"]}) < len(facts["grants"]):
        yield "grants: two have the same key"


def refusal_for(error: ValidationError, where: str = "") -> Refusal:
    faults = []
    for fault in error.errors(include_input=False, include_url=False)[:MOST_FAULTS]:
        place = ".".join(map(str, (where, *fault["loc"]))).lstrip(".")
        faults.append(f"{place}: {fault['msg'].removeprefix('Value error, ')}")
    return Refusal("; ".join(faults).encode(errors="replace").decode() + ".")
