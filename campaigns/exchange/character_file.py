"""The character file (docs/formats.md)."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from rules.engine import book
from rules.engine import build as builds
from rules.engine.build import CATALOG, GEAR, Build
from rules.engine.dice import parse
from rules.engine.kit import CONVENTIONAL, KINDS, OTHER, STANDARD_GEAR, WORN_SINGLY, Gear, Kit
from rules.engine.refusal import Refusal
from rules.engine.words import listed

from ..models.base import MAX_MODIFIER, MAX_NAME, MAX_NOTES
from ..models.characters import MAX_CREDITS
from ..models.items import MAX_ITEM_NOTE, MAX_ITEMS, MAX_QUANTITY
from ..presenters.sheet import Life, texts_of

VERSION = 1
MAX_BYTES = 20 * 1024 * 1024


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in line):
        raise ValueError("holds a control character")
    return line


Text = Annotated[str, StringConstraints(max_length=MAX_NAME), AfterValidator(_one_line)]
Number = Annotated[int, BeforeValidator(_not_a_truth_value)]


Prose = Annotated[str, StringConstraints(max_length=MAX_NOTES, pattern=r"^[^\x00]*$")]
Modifier = Annotated[Number, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]


def _one_of(options: Iterable[str]) -> AfterValidator:
    def check(text: str) -> str:
        if text.lower() not in options:
            raise ValueError(f"should be {listed(options, 'or')}")
        return text.lower()

    return AfterValidator(check)


def _dice(text: str) -> str:
    try:
        return text and str(parse(text))
    except Refusal as refusal:
        raise ValueError(str(refusal).removesuffix(".")) from refusal


class ItemEntry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    slug: Annotated[str, _one_of(STANDARD_GEAR)] = ""
    name: Text = ""
    quantity: Annotated[Number, Field(ge=0, le=MAX_QUANTITY)] = 1
    equipped: bool = False
    kind: Annotated[str, _one_of(KINDS)] = OTHER
    type: Annotated[str, _one_of(book.ATTACK_TYPES)] = CONVENTIONAL
    damage: Annotated[str, AfterValidator(_dice)] = ""
    range_step: Annotated[Number, Field(ge=0)] = 0
    bonus: Modifier = 0
    bonus_to: Annotated[str, _one_of(book.MODIFIER_TARGETS)] = "bab"
    defense: Modifier = 0
    note: Annotated[str, StringConstraints(max_length=MAX_ITEM_NOTE), AfterValidator(_one_line)] = (
        ""
    )

    @model_validator(mode="after")
    def _is_something(self) -> "ItemEntry":
        if not self.slug and not self.name:
            raise ValueError("needs a name or a slug")
        return self


class CharacterFile(BaseModel):
    model_config = ConfigDict(extra="allow")

    format: Literal["starlite-character"]
    version: Number
    name: Text
    archetype: Text
    character_class: Text = Field(alias="class")
    level: Number
    specialization: Text
    bonus: Text = ""
    detects: Text = ""
    powers: list[Text] = []
    abilities: list[Text] = []
    weapons: list[Text] = []
    armor: Text = ""
    shield: Text = ""
    species: Text = ""
    ability_name: Text = ""
    descriptors: list[Text] = []
    off_book: bool = False
    items: Annotated[list[ItemEntry], Field(max_length=MAX_ITEMS)] = []
    credits: Annotated[Number, Field(ge=0, le=MAX_CREDITS)] = 0
    wounds: Annotated[Number, Field(ge=0)] = 0
    quirks: list[Text] = []
    appearance: Prose = ""
    history: Prose = ""
    goals: Prose = ""
    notes: Prose = ""
    private_notes: Prose = ""

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data

    def build(self) -> Build:
        build = Build.of({name: getattr(self, name) for name in type(self).model_fields})
        for field in CATALOG:
            build = build.with_picks(field, tuple(_slug(field, t) for t in build.picks(field)))
        return build

    def kit(self) -> Kit:
        named = Kit.starting(self.build())
        items = (Gear.of(**item.model_dump()) for item in self.items)
        return replace(named, gear=(*named.gear, *items))

    def life(self, *, private: bool) -> Life:
        return Life(self.wounds, self.credits, self.quirks, texts_of(self, private=private))


@dataclass(frozen=True)
class Found:
    characters: list[CharacterFile]
    is_list: bool
    warnings: list[str]


def read(source: IO[bytes]) -> Found:
    """One character or a list of them. Refuses any that isn't legal."""
    data = _json(source.read(MAX_BYTES + 1))
    is_list = isinstance(data, list)
    characters, warnings = [], []
    for number, item in enumerate(data if is_list else [data], 1):
        where = f"character {number}: " if is_list else ""
        try:
            characters.append(_character(item))
        except Refusal as refusal:
            raise Refusal(f"{where}{refusal}") from refusal
        warnings += [where + warning for warning in _warnings(characters[-1])]
    return Found(characters, is_list, warnings)


def _json(content: bytes) -> Any:
    if len(content) > MAX_BYTES:
        raise Refusal(f"the file is over the limit of {MAX_BYTES // 1024**2} MB.")
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError as error:
        raise Refusal("the file isn't Unicode text. Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Refusal(f"the file isn't valid JSON at {place}: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise Refusal("the file is nested too deeply, or holds too long a number.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise Refusal(f"“{key}” is given twice, with different values.")
    return found


def _character(item: Any) -> CharacterFile:
    if not isinstance(item, dict) or item.get("format") != "starlite-character":
        raise Refusal('this is not a character file: it needs "format": "starlite-character".')
    try:
        character = CharacterFile.model_validate(item)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise Refusal("; ".join(faults) + ".") from error
    if character.version != VERSION:
        raise Refusal(f"the file is version {character.version}; this release reads {VERSION}.")
    build = character.build()
    excused = character.off_book and build.name and build.archetype and build.character_class
    if problems := builds.unreadable(build) if excused else builds.problems(build):
        raise Refusal(f"{build.name or 'this'} is not a legal build: {'; '.join(problems)}.")
    for kind in WORN_SINGLY:
        if len(worn := [gear.name for gear in character.kit().equipped if gear.kind == kind]) > 1:
            raise Refusal(f"only one {kind} can be worn, not {listed(worn)}.")
    return character


def _slug(field: str, text: str) -> str:
    """People write `Mind Mage` for `mind-mage`."""
    wanted = _letters(text)
    for slug, entry in CATALOG[field].items():
        if wanted in (_letters(slug), _letters(entry.name)):
            return slug
    return text


def _letters(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).casefold()


def _warnings(character: CharacterFile) -> Iterator[str]:
    build = character.build()
    if character.model_extra:
        yield f"ignored {listed(f'“{key}”' for key in character.model_extra)}: no such field."
    for field in GEAR:
        for slug in build.picks(field):
            if slug not in STANDARD_GEAR:
                yield f"{field}: “{slug}” isn't in the rules, so it changes no number."
    known = [word for entry in book.CHARACTERISTICS.values() for word in entry.descriptors]
    for word in build.descriptors:
        if word not in known:
            yield f"ignored the descriptor “{word}”: use {listed(known, 'or')}."
