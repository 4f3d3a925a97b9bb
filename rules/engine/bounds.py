"""What the values in an entry of the rules may be. Fixtures and packs are held to the same."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from .dice import MAX_LENGTH, parse_unlabelled
from .refusal import Refusal

MAX_LEVELS = 20
MAX_SLUG, MAX_NAME, MAX_LINE, MAX_PARAGRAPH = 50, 100, 300, 2_000
MAX_MODIFIER, MAX_HIT_POINTS, MAX_ATTACKS, MAX_PICKS = 99, 999, 20, 50
MAX_MONSTERS_ATTACKS = 10
MAX_FEET, MAX_ROLLED = 100_000, 9_999
MAX_PRICE = 1_000_000_000
MAX_MINUTES, MAX_MINUTES_PER_LEVEL = 24 * 60, 4 * 60
WORD = r"[a-z0-9]+(?:[-_][a-z0-9]+)*"


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if any(unicodedata.category(letter) == "Cc" for letter in line):
        raise ValueError("holds a control character")
    return line


def _not_blank(text: str) -> str:
    if not text:
        raise ValueError("can't be empty")
    return text


def _rollable(text: str) -> str:
    try:
        dice = parse_unlabelled(text) if text else None
    except Refusal as refusal:
        raise ValueError(str(refusal).removesuffix(".")) from refusal
    if dice and max(abs(dice.total(lambda _: 1)), abs(dice.total(int))) > MAX_ROLLED:
        raise ValueError(f"can come to at most {MAX_ROLLED:,}")
    return text


Slug = Annotated[str, Field(max_length=MAX_SLUG, pattern=rf"^{WORD}(?:\.{WORD})*$")]
Slugs = Annotated[tuple[Slug, ...], Field(max_length=1_000)]
Name = Annotated[
    str, Field(max_length=MAX_NAME), AfterValidator(_one_line), AfterValidator(_not_blank)
]
Line = Annotated[str, Field(max_length=MAX_LINE), AfterValidator(_one_line)]
Paragraph = Annotated[str, Field(max_length=MAX_PARAGRAPH), AfterValidator(_one_line)]
Notes = Annotated[str, Field(max_length=50_000, pattern=r"^[^\x00]*$")]
DiceText = Annotated[str, Field(max_length=MAX_LENGTH), AfterValidator(_rollable)]
SomeDice = Annotated[DiceText, AfterValidator(_not_blank)]
ListName = Annotated[str, Field(max_length=20, pattern=r"^(?:\w+(?:[ -]\w+)*)?$")]
Modifier = Annotated[int, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)]
Bonus = Annotated[int, Field(ge=0, le=MAX_MODIFIER)]
Protecting = Annotated[int, Field(ge=-MAX_MODIFIER, le=0)]  # a lower Defense is better
Multiplier = Annotated[int, Field(ge=1, le=10)]
Attacks = Annotated[int, Field(ge=1, le=MAX_ATTACKS)]
MonstersAttacks = Annotated[int, Field(ge=1, le=MAX_MONSTERS_ATTACKS)]
Move = Annotated[int, Field(ge=0, le=999)]
Faces = Annotated[int, Field(ge=0, le=6)]
Feet = Annotated[int, Field(ge=0, le=MAX_FEET)]
Price = Annotated[int, Field(ge=0, le=MAX_PRICE)]
Minutes = Annotated[int, Field(ge=0, le=MAX_MINUTES)]
MinutesPerLevel = Annotated[int, Field(ge=0, le=MAX_MINUTES_PER_LEVEL)]
Versus = Literal["", "Def", "Banish Def", "Mental Def"]
Aim = Literal["", "kind", "area"]

_BY_LEVEL = Field(max_length=MAX_LEVELS)
HitPointsByLevel = Annotated[
    tuple[Annotated[int, Field(ge=1, le=MAX_HIT_POINTS)], ...], _BY_LEVEL, Field(min_length=1)
]
BonusByLevel = Annotated[tuple[Modifier, ...], _BY_LEVEL]
AttacksByLevel = Annotated[tuple[Attacks, ...], _BY_LEVEL]
PicksByLevel = Annotated[tuple[Annotated[int, Field(ge=0, le=MAX_PICKS)], ...], _BY_LEVEL]
