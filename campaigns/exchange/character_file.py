"""The character file (docs/formats.md)."""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import IO, Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    StringConstraints,
    ValidationError,
    model_validator,
)

from rules.engine import book
from rules.engine import build as builds
from rules.engine.amend import revise
from rules.engine.build import CATALOG, GEAR, Build
from rules.engine.grants import Grant
from rules.engine.house_rules import DEFAULT_RULES, HouseRules
from rules.engine.kit import (
    CONVENTIONAL,
    OTHER,
    WORN_SINGLY,
    Gear,
    Kit,
    standard_gear,
    starting_gear,
)
from rules.engine.packs.compiling import rulebook_of
from rules.engine.packs.editing import Packs
from rules.engine.packs.faults import Faulty
from rules.engine.packs.versions import with_packs
from rules.engine.refusal import Refusal
from rules.engine.rulebook import BOOK, Rulebook
from rules.engine.sheet import max_hp
from rules.engine.words import listed

from ..actions.imports import NewCharacter
from ..models import Character
from ..models.characters import BUILD_FIELDS, MAX_CREDITS, MAX_EFFECTS, TEXT_FIELDS, portrait_tag
from ..models.items import DESIGN, MAX_ITEM_NOTE, MAX_ITEMS, MAX_QUANTITY
from ..presenters.emblem import emblem_of
from ..presenters.sheet import Particulars, texts_of
from ..queries.fitting import packs_needed_by
from . import files, pack_file, values
from .columns import letters
from .files import MAX_BYTES
from .values import DiceText, EffectEntry, Modifier, Number, Phrases, Picture, Prose, Strict, Text

FORMAT, VERSION = "starlite-character", 1
MAX_CHARACTERS = 2_000
ITEM_FIELDS = (*DESIGN, "quantity", "equipped", "state")
# What the file and the stored character hold under the same name, beside the build.
PLAIN_FIELDS = (
    *TEXT_FIELDS,
    "credits",
    "wounds",
    "epitaph",
    "set_aside",
    "rest_die",
    "intended_class",
    "emblem",
    "colour",
    "grants",
)


class ItemEntry(Strict):
    slug: values.GearSlug = ""
    name: Text = ""
    quantity: Annotated[Number, Field(ge=0, le=MAX_QUANTITY)] = 1
    equipped: bool = False
    kind: values.GearKind = OTHER
    type: values.AttackType = CONVENTIONAL
    damage: DiceText = ""
    range_step: Annotated[Number, Field(ge=0, le=MAX_QUANTITY)] = 0
    bonus: Modifier = 0
    bonus_to: values.Target = "bab"
    state: values.GunState = ""
    defense: Modifier = 0
    note: Annotated[
        str, StringConstraints(max_length=MAX_ITEM_NOTE), AfterValidator(values.one_line)
    ] = ""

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
    archetype: Text = ""
    character_class: Text = Field("", alias="class")
    level: Number
    specialization: Text = ""
    bonus: Text = ""
    detects: Text = ""
    powers: Phrases = []
    abilities: Phrases = []
    weapons: Phrases = []
    armor: Text = ""
    shield: Text = ""
    species: Text = ""
    ability_name: Text = ""
    descriptors: Phrases = []
    off_book: bool = False
    items: Annotated[list[ItemEntry], Field(max_length=MAX_ITEMS)] = []
    credits: Annotated[Number, Field(ge=0, le=MAX_CREDITS)] = 0
    wounds: Annotated[Number, Field(ge=0)] = 0
    quirks: Phrases = []
    appearance: Prose = ""
    history: Prose = ""
    goals: Prose = ""
    notes: Prose = ""
    private_notes: Prose = ""
    epitaph: Prose = ""
    portrait: Picture = b""
    effects: Annotated[list[EffectEntry], Field(max_length=2 * MAX_EFFECTS)] = []
    rest_die: values.RestDie | None = None
    set_aside: Phrases = []
    intended_class: values.ClassSlug = ""
    emblem: Annotated[str, values.one_of(book.EMBLEMS, or_empty=True)] = ""
    colour: Annotated[str, values.one_of(book.COLOURS, or_empty=True)] = ""
    grants: values.Grants = []
    packs: list[dict[str, Any]] = Field([], description="The packs that it needs")
    unfinished: bool = False  # it is name only, or has a pick still to make
    # All that it carries, where that isn't its starting gear and then `items`.
    inventory: Annotated[list[ItemEntry], Field(max_length=MAX_ITEMS)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data

    _rulebook: Rulebook = PrivateAttr(default_factory=lambda: BOOK)

    def under(self, more: Packs = ()) -> "CharacterFile":
        """Return the character under its own packs and these.

        These take the place of any that have the same ids.
        """
        try:
            self._rulebook = rulebook_of(with_packs(pack_file.carried(self.packs), more))
        except Faulty as faulty:
            raise Refusal(f"packs: {faulty}") from faulty
        return self

    def build(self) -> Build:
        choices = {name: getattr(self, name) for name in BUILD_FIELDS}
        grants = tuple(Grant(**grant) for grant in self.grants)
        return with_slugs(Build.of(choices, self._rulebook, grants))

    def carried(self) -> list[ItemEntry]:
        if self.inventory is not None:
            return self.inventory + self.items
        return _as_issued(self.build()) + self.items

    def kit(self, rules: HouseRules = DEFAULT_RULES) -> Kit:
        gear = (
            Gear.of(**item.model_dump(), rulebook=self._rulebook, key=item.slug)
            for item in self.carried()
        )
        return Kit(self.build(), tuple(gear), rules=rules)

    def life(self, *, private: bool) -> Particulars:
        texts = texts_of(self, private=private)
        worn = emblem_of(
            Character(**self.build().as_dict(), emblem=self.emblem, colour=self.colour)
        )
        return Particulars(
            self.wounds, self.credits, self.quirks, texts, self.portrait, emblem=worn
        )

    def to_store(self) -> NewCharacter:
        """Return the character, ready to be stored.

        Gear that its class can't start with is carried, but isn't part of its build.
        """
        build = self.build()
        legal = revise(build, build).build
        facts = replace(build, **{field: getattr(legal, field) for field in GEAR}).as_dict()
        facts |= self.model_dump(include={*PLAIN_FIELDS, "effects"})
        facts |= {"own_quirks": self.quirks, "portrait_tag": portrait_tag(self.portrait)}
        facts["wounds"] = min(self.wounds, max_hp(build).value if build.character_class else 0)
        items = [item.model_dump() for item in self.carried()]
        return NewCharacter(facts, items, self.portrait, self._rulebook.packs)


def _as_issued(build: Build) -> list[ItemEntry]:
    """Return the build's starting gear. An item that the rules don't know has only a name."""
    known = standard_gear(build.rulebook)
    return [
        ItemEntry(slug=slug, equipped=True) if slug in known else ItemEntry(name=slug)
        for slug in starting_gear(build)
    ]


def write(character: Character, *, private: bool = True) -> dict[str, Any]:
    build = character.build
    data: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    data |= {name.removeprefix("character_"): value for name, value in build.as_dict().items()}
    data |= {"armor": build.armor or None, "shield": build.shield or None}
    data |= {name: getattr(character, name) for name in (*PLAIN_FIELDS, "effects")}
    data |= {"quirks": character.all_quirks, "unfinished": bool(builds.missing(build, gear=False))}
    carried = [
        ItemEntry.model_construct(**{name: getattr(item, name) for name in ITEM_FIELDS})
        for item in character.items.all()
    ]
    issued, usual = _as_issued(build), ItemEntry.model_construct()
    is_plain = [vars(item) for item in carried[: len(issued)]] == [vars(item) for item in issued]
    written = carried[len(issued) :] if is_plain else carried
    data["items" if is_plain else "inventory"] = [
        {name: value for name, value in vars(item).items() if value != getattr(usual, name)}
        for item in written
    ]
    if character.portrait_tag:
        data["portrait"] = base64.b64encode(character.portrait.jpeg).decode()
    data["packs"] = [pack.data() for pack in packs_needed_by(character)]
    if not private:
        del data["private_notes"]
    always = ("powers", "abilities", "weapons", "armor", "shield", "inventory")
    return {name: value for name, value in data.items() if value or name in always}


@dataclass(frozen=True)
class Found:
    characters: list[CharacterFile]
    is_list: bool
    warnings: list[str]


def read(source: IO[bytes], packs: Packs = ()) -> Found:
    """Read a file of one character or a list of them.

    Any that isn't legal under its own packs and `packs` is refused.
    """
    files.check_size(content := source.read(MAX_BYTES + 1))
    text, encoding = files.decode(content)
    found = from_data(files.parse_json(text), packs)
    return replace(found, warnings=files.encoding_notices(encoding) + found.warnings)


def from_data(data: Any, packs: Packs = ()) -> Found:
    if isinstance(data, list) and len(data) > MAX_CHARACTERS:
        raise Refusal(f"the file is over the limit of {MAX_CHARACTERS:,} characters.")
    is_list = isinstance(data, list)
    characters, warnings = [], []
    for number, item in enumerate(data if is_list else [data], 1):
        where = f"character {number}: " if is_list else ""
        try:
            characters.append(_character(item, packs))
        except Refusal as refusal:
            raise Refusal(f"{where}{refusal}") from refusal
        warnings += [where + warning for warning in _warnings(characters[-1])]
    return Found(characters, is_list, warnings)


def _character(item: Any, packs: Packs) -> CharacterFile:
    if not isinstance(item, dict) or item.get("format") != FORMAT:
        raise Refusal('this is not a character file: it needs "format": "starlite-character".')
    try:
        character = CharacterFile.model_validate(item)
    except ValidationError as error:
        raise values.refusal_for(error) from error
    return _legal(character.under(packs))


def checked(character: CharacterFile, packs: Packs = ()) -> CharacterFile:
    """Return a character that is to be made afresh, or refuse it with the reason.

    One that carries no packs is read under these.
    """
    character = character.under(() if character.packs else packs)
    if _has_too_many_effects(character):
        raise Refusal(f"At most {MAX_EFFECTS} effects fit on a sheet.", "effects")
    return _legal(character)


def _has_too_many_effects(character: CharacterFile) -> bool:
    """Return whether a character has more effects than fit on a sheet.

    The rules' own effects don't count, since they can be switched on even when it is full.
    """
    known = character.build().rulebook.effects.keys() & {effect.key for effect in character.effects}
    return len(character.effects) - len(known) > MAX_EFFECTS


def _legal(character: CharacterFile) -> CharacterFile:
    if character.version != VERSION:
        raise Refusal(f"the file is version {character.version}; this release reads {VERSION}.")
    build = character.build()
    if faults := list(_unknown_to_its_rules(character, build.rulebook))[: values.MOST_FAULTS]:
        raise Refusal(f"{'; '.join(faults)}.")
    excused = character.off_book and build.name and build.archetype and build.character_class
    if character.unfinished and build.name and (build.archetype or not build.character_class):
        problems = builds.illegal(build)
    else:
        problems = builds.problems(build)
    if problems := builds.unreadable(build) if excused else problems:
        advice = _advice_on_packs(build)
        raise Refusal(
            f"{build.name or 'this'} is not a legal build: {'; '.join(problems)}.{advice}"
        )
    for kind in WORN_SINGLY:
        if len(worn := [gear.name for gear in character.kit().equipped if gear.kind == kind]) > 1:
            raise Refusal(f"only one {kind} can be worn, not {listed(worn)}.")
    return character


def _unknown_to_its_rules(character: CharacterFile, rulebook: Rulebook) -> Iterator[str]:
    facts = character.model_dump(include={"intended_class", "effects", "grants"})
    yield from values.sheet_faults(facts, rulebook)
    for name, items in (("items", character.items), ("inventory", character.inventory or ())):
        for number, item in enumerate(items):
            if fault := values.slug_fault(item.slug, standard_gear(rulebook)):
                yield f"{name}.{number}.slug: {fault}"


def _advice_on_packs(build: Build) -> str:
    picks = (slug for field in CATALOG for slug in build.picks(field))
    ids = {slug.partition(".")[0] for slug in picks if re.fullmatch(r"[\w-]+\.[\w.-]+", slug)}
    lacking = sorted(f"“{id}”" for id in ids - {pack.id for pack in build.rulebook.packs})
    return f" It needs the pack {listed(lacking)}, which the file doesn't carry." if lacking else ""


def with_slugs(build: Build) -> Build:
    for field, known in build.rulebook.catalog.items():
        build = build.with_picks(field, tuple(_slug(text, known) for text in build.picks(field)))
    return build


def _slug(text: str, known: Mapping[str, book.Entry]) -> str:
    """Return the slug that a name stands for, such as `mind-mage` for `Mind Mage`, or the text."""
    if text in known:
        return text
    wanted = letters(text)
    for slug, entry in known.items():
        if wanted in (letters(slug), letters(entry.name)):
            return slug
    return text


def _warnings(character: CharacterFile) -> Iterator[str]:
    build = character.build()
    if character.model_extra:
        keys = listed(f"“{files.printable(key)}”" for key in character.model_extra)
        yield f"ignored {keys}: no such field."
    if _has_too_many_effects(character):  # Such sheets were once allowed, and must still open.
        yield f"it has over {MAX_EFFECTS} effects, so none can be added until some are removed."
    for field in GEAR:
        for slug in build.picks(field):
            if slug not in standard_gear(build.rulebook):
                yield f"{field}: “{slug}” isn't in the rules, so it changes no number."
    known = [word for entry in book.CHARACTERISTICS.values() for word in entry.descriptors]
    for word in build.descriptors:
        if word not in known:
            yield f"ignored the descriptor “{word}”: use {listed(known, 'or')}."
