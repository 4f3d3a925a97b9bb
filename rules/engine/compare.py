"""How a character's numbers would change with another choice."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import book, sheet
from .build import choices_in
from .kit import Kit
from .words import listed


@dataclass(frozen=True)
class Difference:
    label: str
    before: int | None  # None if the character doesn't have this number yet
    after: int | None
    is_modifier: bool = True  # added to a roll, as opposed to counted
    lower_is_better: bool = False

    @property
    def is_better(self) -> bool:
        if self.before is None or self.after is None:
            return self.before is None
        return (self.after < self.before) == self.lower_is_better


@dataclass(frozen=True)
class Figures:
    """The numbers worth comparing. Without a class, a character has only its Defense."""

    defense: tuple[int, ...]  # against each type of attack
    hit_points: int | None = None
    attacks: int | None = None
    melee: int | None = None
    ranged: int | None = None
    power: int | None = None
    talents: int | None = None  # how many powers or abilities it may choose


def differences(old: Figures, new: Figures) -> list[Difference]:
    """Return the numbers that differ. Those that move together are given once."""
    found = [
        Difference("Hit points", old.hit_points, new.hit_points, is_modifier=False),
        *_to_hit(old, new),
        Difference("Attacks a round", old.attacks, new.attacks, is_modifier=False),
        Difference("Power rolls", old.power, new.power),
        Difference("Powers or abilities", old.talents, new.talents, is_modifier=False),
        *_defenses(old, new),
    ]
    return [each for each in found if each.before != each.after]


def figures(kit: Kit) -> Figures:
    defense = tuple(sheet.defense(kit, kind).value for kind in book.ATTACK_TYPES)
    if not kit.build.character_class:
        return Figures(defense)
    numbers = sheet.numbers(kit)
    talent_choices = choices_in(kit.build, "powers") + choices_in(kit.build, "abilities")
    return Figures(
        defense,
        hit_points=numbers.max_hp.value,
        attacks=numbers.attacks,
        melee=numbers.melee.value,
        ranged=numbers.ranged.value,
        power=numbers.power.value if numbers.power else None,
        talents=sum(choice.count for choice in talent_choices) or None,
    )


def _to_hit(old: Figures, new: Figures) -> list[Difference]:
    if (old.melee, new.melee) == (old.ranged, new.ranged):
        return [Difference("To hit", old.melee, new.melee)]
    return [Difference("Melee", old.melee, new.melee), Difference("Ranged", old.ranged, new.ranged)]


def _defenses(old: Figures, new: Figures) -> Iterator[Difference]:
    """Yield the differences in Defense.

    Types of attack share a line if Defense against them is the same, before and after.
    """
    kinds_by_move: dict[tuple[int, int], list[str]] = {}
    for kind, before, after in zip(book.ATTACK_TYPES, old.defense, new.defense, strict=True):
        kinds_by_move.setdefault((before, after), []).append(kind)
    for (before, after), kinds in kinds_by_move.items():
        label = "Defense" if len(kinds_by_move) == 1 else f"{listed(kinds).capitalize()} Defense"
        yield Difference(label, before, after, lower_is_better=True)
