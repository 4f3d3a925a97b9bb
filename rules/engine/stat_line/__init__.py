"""Converting an old-school stat line, such as `HD 2; AC 6[13]; Atk 1 claw (1d6)`.

Swords & Wizardry's lines are read, and so are the lines and blocks of its relatives: Old-School
Essentials, Basic Fantasy and AD&D. Each value comes with the words that gave it and any guesses.
"""

import re
from dataclasses import dataclass
from typing import Any

from .. import book
from ..refusal import Refusal
from ._armor import read_armor
from ._attacks import MAX_ATTACKS, read_attacks
from ._findings import Finding
from ._hit_dice import DIE, read_hit_dice
from ._labels import Label, StatBlock, split
from ._movement import read_movement

__all__ = ["DIE", "MAX_ATTACKS", "MAX_LENGTH", "Conversion", "Finding", "convert", "read"]

MAX_LENGTH = 2_000
_SPECIAL_HINTS = {
    "paralysis": "paraly",
    "regeneration": "regenerat",
    "web": "web",
    "charm": "charm",
}


@dataclass(frozen=True)
class Conversion:
    findings: tuple[Finding, ...]
    unused: tuple[str, ...]  # Words that gave no field.
    advice: tuple[str, ...]  # Sentences that aren't about any one field.

    @property
    def fields(self) -> dict[str, Any]:
        return {finding.field: finding.value for finding in self.findings}


def convert(text: str) -> tuple[dict[str, Any], list[str]]:
    """Return the fields of a monster, and notices of whatever had to be guessed."""
    conversion = read(text)
    doubts = [doubt for finding in conversion.findings for doubt in finding.doubts]
    return conversion.fields, [*doubts, *conversion.advice]


def read(text: str) -> Conversion:
    """Return each field of a monster with the words that gave it, and the words left over."""
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A stat line can have at most {MAX_LENGTH:,} characters.")
    block = split(text)
    hit_dice, armor = read_hit_dice(block), read_armor(block)
    attacks, attacks_in_full = read_attacks(block)
    findings = (
        Finding("name", block.name, block.name),
        armor.defense,
        *hit_dice,
        *attacks,
        *read_movement(block, armor_only_ascends=armor.only_ascends),
        _notes(block, attacks_in_full),
    )
    return Conversion(findings, _unused(block, findings), _advice(block))


def _notes(block: StatBlock, attacks_in_full: str) -> Finding:
    specials = block.every(Label.SPECIAL)
    told = [s.value for s in specials if s.value.lower() not in ("", "none", "nil", "-", "—")]
    notes = "\n".join(filter(None, ["; ".join(told), attacks_in_full]))
    words = "; ".join(filter(None, [*(special.words for special in specials), attacks_in_full]))
    return Finding("notes", notes, words)


def _unused(block: StatBlock, findings: tuple[Finding, ...]) -> tuple[str, ...]:
    skipped = [
        statistic.words
        for statistic in block.statistics
        if not any(statistic.words in finding.words for finding in findings)
    ]
    return (*skipped, *block.loose)


def _advice(block: StatBlock) -> tuple[str, ...]:
    advice = []
    if any(len(block.every(label)) > 1 for label in (Label.HIT_DICE, Label.ARMOR)):
        advice.append("It gives HD or AC more than once. We read the first: convert one at a time.")
    prose = " ".join([*(statistic.value for statistic in block.statistics), *block.loose])
    prose = re.sub(r"\bimmun[^;.]*", "", prose.lower())
    for slug, hint in _SPECIAL_HINTS.items():
        if hint in prose:
            advice.append(f"Tick {book.SPECIALS[slug].name} if the book's version of it will do.")
    return tuple(advice)
