"""Dice expressions: sums of dice and numbers, which may be kept, bracketed, multiplied, divided."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from ._dice_words import after_the_dice, before_the_dice, opens_with_dice, unreadable
from .refusal import Refusal
from .words import MINUS

# A `Dice` takes a number of sides, and returns a face from 1 to that number.
Dice = Callable[[int], int]

MAX_LENGTH = 200
MAX_DICE = 100
MAX_SIDES = 1000
MAX_NUMBER = 1_000_000
_MAX_TOTAL = 2**63 - 1

_T = TypeVar("_T")


@dataclass(frozen=True)
class Part:
    """One term of a sum: `count` dice of `sides`, the plain number `count`, or a sum in brackets.

    Its value is multiplied by `times`, and then divided by `divisor`, rounding down.
    """

    count: int
    sides: int = 0
    sign: int = 1
    keep: int = 0
    lowest: bool = False
    times: int = 1
    divisor: int = 1
    bracketed: tuple["Part", ...] = ()

    def __str__(self) -> str:
        if self.bracketed:
            return f"({Expression(self.bracketed)}){self._scaling}"
        return f"{self._unscaled}{self._scaling}"

    @property
    def _unscaled(self) -> str:
        dice = f"d{self.sides}" if self.sides else ""
        keep = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep else ""
        return f"{self.count}{dice}{keep}"

    @property
    def _scaling(self) -> str:
        times = f" × {self.times}" if self.times != 1 else ""
        return times if self.divisor == 1 else f"{times} ÷ {self.divisor}"

    @cached_property
    def _die_sizes(self) -> tuple[int, ...]:
        if self.sides:
            return (self.sides,) * self.count
        return tuple(sides for part in self.bracketed for sides in part._die_sizes)

    def _share_out(self, faces: Sequence[int]) -> Iterator[tuple["Part", tuple[int, ...]]]:
        """Yield each bracketed part with its own faces."""
        left = iter(faces)
        for part in self.bracketed:
            yield part, tuple(islice(left, len(part._die_sizes)))

    def kept(self, faces: Sequence[int]) -> list[int]:
        """Return which of the faces count, by position."""
        ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=not self.lowest)
        return sorted(ranked[: self.keep or None])

    def value(self, faces: Sequence[int]) -> int:
        if self.keep:
            amount = sum(faces[position] for position in self.kept(faces))
        elif self.sides:
            amount = sum(faces)
        elif self.bracketed:
            amount = sum(part.value(its_faces) for part, its_faces in self._share_out(faces))
        else:
            amount = self.count
        return self.sign * (amount * self.times // self.divisor)

    def _working(self, faces: Sequence[int]) -> str:
        if self.bracketed:
            told = f"({_tell_sum(self._share_out(faces))})"
        elif self.sides:
            kept = self.kept(faces)
            shown = (
                tell_face(face) if position in kept else f"{tell_face(face)} dropped"
                for position, face in enumerate(faces)
            )
            told = f"{self._unscaled} ({', '.join(shown)})"
        else:
            told = self._unscaled
        rounding = " rounded down" if self.divisor != 1 else ""
        return f"{told}{self._scaling}{rounding}"


def _tell_sum(rolled: Iterable[tuple[Part, Sequence[int]]]) -> str:
    told = (f"{'+' if part.sign > 0 else MINUS} {part._working(faces)}" for part, faces in rolled)
    return " ".join(told).removeprefix("+ ")


@dataclass(frozen=True)
class Expression:
    parts: tuple[Part, ...]
    times: int = 1
    label: str = field(default="", compare=False)  # The words that were typed beside the dice.

    def multiplied(self, text: str) -> str:
        return text if self.times == 1 else f"({text}) × {self.times}"

    def __str__(self) -> str:
        text = "".join(f"{'+' if part.sign > 0 else MINUS}{part}" for part in self.parts)
        return self.multiplied(text.removeprefix("+"))

    @property
    def dice_count(self) -> int:
        return sum(len(part._die_sizes) for part in self.parts)

    @property
    def midpoint(self) -> float:
        """Return the value halfway between its rolls of all ones and of all highest faces.

        This is its average, unless it keeps only some of its dice or divides them.
        """
        return (self.total(lambda _: 1) + self.total(lambda sides: sides)) / 2

    def total(self, dice: Dice) -> int:
        """Return a roll's total alone, which is several times quicker than keeping its faces."""
        total = 0
        for part in self.parts:
            total += part.value(list(map(dice, part._die_sizes)))
        return total * self.times

    def roll(self, dice: Dice) -> "Rolled":
        return Rolled(self, tuple(tuple(map(dice, part._die_sizes)) for part in self.parts))


@dataclass(frozen=True)
class Rolled:
    expression: Expression
    faces: tuple[tuple[int, ...], ...]

    @property
    def total(self) -> int:
        return self.expression.times * sum(
            p.value(f) for p, f in zip(self.expression.parts, self.faces, strict=True)
        )

    @property
    def every_face(self) -> tuple[int, ...]:
        return tuple(face for faces in self.faces for face in faces)

    @property
    def sides(self) -> tuple[int, ...]:
        """Return the sides of the die that showed each of `every_face`."""
        return tuple(sides for part in self.expression.parts for sides in part._die_sizes)

    def __str__(self) -> str:
        """Return the roll with every face, as in `4d6kh3 (1 dropped, 6, 3, 3) + 2`."""
        parts = zip(self.expression.parts, self.faces, strict=True)
        return self.expression.multiplied(_tell_sum(parts))


def parse(text: str) -> Expression:
    """Return the dice in something like `/r 1d20+4 sneak past`, with its words as their label."""
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A dice expression can have at most {MAX_LENGTH} characters.")
    text = " ".join(text.split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise Refusal("That holds a control character. Type the dice again.")
    opening_label, text = before_the_dice(text)
    if not text:
        raise Refusal("Type some dice, such as 2d6+1.")
    reader = _Reader(text)
    parts, times = reader.sum(), 1
    labels = [opening_label, *reader.labels, after_the_dice(reader.rest)]
    if _count_dice(parts) > MAX_DICE:
        raise Refusal(f"At most {MAX_DICE} dice can be rolled at once.")
    if _furthest_from_zero(parts) > _MAX_TOTAL:
        raise Refusal("That could come to too large a number. Multiply it by less.")
    while times == 1 and _is_one_bracket(parts):
        parts, times = parts[0].bracketed, parts[0].times
    return Expression(parts, times, ", ".join(filter(None, labels)))


def is_meant_as_dice(text: str) -> bool:
    """Return whether to take the text for dice, even wrong ones, where it might be a sentence."""
    return opens_with_dice(" ".join(text.split()))


def parse_unlabelled(text: str) -> Expression:
    """Return dice that will be stored, such as a weapon's damage, where words would be lost."""
    expression = parse(text)
    if expression.label:
        raise Refusal(
            f"“{expression.label}” can't be read as dice. Only dice fit here, as in 2d6+1."
        )
    if len(str(expression)) > MAX_LENGTH:
        raise Refusal(f"Written out in full, that has more than {MAX_LENGTH} characters.")
    return expression


def _is_one_bracket(parts: Sequence[Part]) -> bool:
    first, *others = parts
    return bool(first.bracketed) and first.sign > 0 and first.divisor == 1 and not others


def _count_dice(parts: Sequence[Part]) -> int:
    """Return how many dice there are without listing them, since there may be billions."""
    return sum(part.count if part.sides else _count_dice(part.bracketed) for part in parts)


def _furthest_from_zero(parts: Sequence[Part]) -> int:
    return sum(
        (part.count * (part.sides or 1) + _furthest_from_zero(part.bracketed)) * part.times
        for part in parts
    )


class _Reader:
    """A parser that reads a sum from the start of a text, and leaves what follows it in `rest`."""

    MORE = r"(?=[-+−– ]*\(*[-+−– ]*(?:[0-9]|d[0-9%]))"  # Another number or die comes next.
    SIGNS = rf" ?(?:[-+−–]|plus|minus)[-+−– ]*{MORE}"
    TIMES = rf" ?(?:[x×*]|times) ?{MORE}"
    DIVIDED = rf" ?(?:[/÷]|divided by) ?{MORE}"
    NUMBER = r" ?([0-9]{1,3}(?:,[0-9]{3})+(?![0-9d])|[0-9]+)"
    DICE = r" ?([0-9]*) ?d([0-9]+|%)"
    # After `kh`, an x multiplies, but any other letter makes it a word, as in `1d20 kick`.
    KEEP_OR_DROP = (
        r"(?:(?: ?(?P<letter>k|[dp](?=[hl]))|(?=d[0-9])d)(?P<side>[hl]?)(?P<count>[0-9]*)"
        r"|,? (?P<verb>keep|drop) (?:the )?(?=[0-9]|high|low)(?:(?P<before>[0-9]+) ?)?"
        r"(?:(?P<end>high|low)(?:est)?)?(?: (?P<after>[0-9]+))?"
        r"|-(?P<minus>[hl]))"
        r"(?![^\Wx])"
    )
    BRACKETED_LABEL = r" ?\[([^\[\]]*)\]"
    # Words are inside the sum only when it plainly goes on, as in `1d8 slash + 1d4 fire`.
    LABEL_INSIDE = (
        r" (?!plus\b|minus\b)\(?([^\W\d]+(?: [^\W\d]+)*?)\)?"
        r"(?= ?(?:[-+−–]|plus) ?[0-9]*d[0-9%]| \+ [0-9])"
    )

    def __init__(self, text: str) -> None:
        self.text = self.rest = text
        self.labels: list[str] = []

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self.rest, re.I):
            self.rest = self.rest[found.end() :]
        return found

    def sum(self) -> tuple[Part, ...]:
        parts = [self.signed_product(self.take(self.SIGNS))]
        while signs := self.take(self.SIGNS):
            part = self.signed_product(signs)
            if part._scaling and not part.sides and not part.bracketed:
                raise Refusal(
                    "To multiply or divide a whole sum, put it in brackets: (2d6+1) x 10."
                )
            parts.append(part)
        return tuple(parts)

    def signed_product(self, signs: re.Match[str] | None) -> Part:
        part = self.factor()
        if _is_number(part) and self.rest.startswith("("):
            part = _multiplied(part, self.factor())  # 2(1d6+1) needs no sign.
        while True:
            if label := self.take(self.BRACKETED_LABEL):
                self.labels.append(label[1].strip())
            elif self.take(self.TIMES):
                part = _multiplied(part, self.factor())
            elif self.take(self.DIVIDED):
                part = _divided(part, self.factor())
            else:
                break
        if label := self.take(self.LABEL_INSIDE):
            self.labels.append(label[1])
        minuses = re.findall("[-−–]|minus", signs[0].lower()) if signs else []
        return replace(part, sign=-part.sign) if len(minuses) % 2 else part

    def factor(self) -> Part:
        if self.take(r" ?\("):
            inside = self.sum()
            if not self.take(r" ?\)"):
                raise unreadable(self.rest) if self.rest else Refusal("A bracket isn't closed.")
            # Brackets around one number or one set of dice change nothing.
            if len(inside) == 1 and not inside[0]._scaling:
                return inside[0]
            return Part(0, bracketed=inside)
        if dice := self.take(self.DICE):
            return self.dice(int(dice[1] or 1), 100 if dice[2] == "%" else int(dice[2]))
        if digits := self.take(self.NUMBER):
            if (number := int(digits[1].replace(",", ""))) > MAX_NUMBER:
                raise Refusal(f"A number in a roll can be at most {MAX_NUMBER:,}.")
            return Part(number)
        raise unreadable(self.rest or self.text)

    def dice(self, count: int, sides: int) -> Part:
        if not count:
            raise Refusal("Roll at least 1 die.")
        if not 1 <= sides <= MAX_SIDES:
            raise Refusal(f"A die has from 1 to {MAX_SIDES:,} sides.")
        choice = self.take(self.KEEP_OR_DROP)
        if not choice:
            return Part(count, sides)
        keeps = (choice["letter"] or choice["verb"] or "").lower().startswith("k")
        end = (choice["side"] or choice["end"] or choice["minus"] or "").lower()
        chosen = int(choice["count"] or choice["before"] or choice["after"] or 1)
        if keeps:
            if not 1 <= chosen <= count:
                raise Refusal(f"Keep from 1 to {count} of those dice.")
            return Part(count, sides, keep=chosen, lowest=end.startswith("l"))
        if not 1 <= chosen < count:
            raise Refusal("Drop at least 1 of those dice, and leave at least 1.")
        return Part(count, sides, keep=count - chosen, lowest=end.startswith("h"))


def _is_number(part: Part) -> bool:
    return not _count_dice([part])


def _multiplied(left: Part, right: Part) -> Part:
    if not _is_number(right):
        left, right = right, left
    if not _is_number(right):
        raise Refusal("Dice can be multiplied by a number, but not by other dice.")
    times = right.value(())
    if abs(times) > MAX_NUMBER:
        raise Refusal(f"A number in a roll can be at most {MAX_NUMBER:,}.")
    if left._scaling:
        left = Part(0, bracketed=(left,))
    return replace(left, times=abs(times), sign=-left.sign if times < 0 else left.sign)


def _divided(part: Part, by: Part) -> Part:
    if not _is_number(by) or not 1 <= by.value(()) <= MAX_NUMBER:
        raise Refusal(f"Divide by a number from 1 to {MAX_NUMBER:,}, as in 2d6/2.")
    if part.divisor != 1:
        part = Part(0, bracketed=(part,))
    return replace(part, divisor=by.value(()))


def pick(options: Sequence[_T], dice: Dice) -> _T:
    return options[dice(len(options)) - 1]


def check_face(face: int, sides: int, field: str | None = None) -> int:
    """Return the typed face of a real die, or refuse it if the die has no such face."""
    if not 1 <= face <= sides:
        raise Refusal(f"A d{sides} shows 1 to {sides}, not {face}.", field)
    return face


class Typed(int):
    """A face that was read off a physical die."""


class TableDice:
    """Dice that show the typed faces in order, and roll the given dice once those run out."""

    def __init__(self, faces: Sequence[int], dice: Dice, field: str | None = None) -> None:
        self.unused, self.dice, self.field = list(faces), dice, field

    def __call__(self, sides: int) -> int:
        if not self.unused:
            return self.dice(sides)
        return Typed(check_face(self.unused.pop(0), sides, self.field))


class SameDice:
    """Dice that roll once, and show the same faces again after each `rewind`."""

    def __init__(self, dice: Dice) -> None:
        self.dice, self.next = dice, 0
        self.faces: list[int] = []

    def __call__(self, sides: int) -> int:
        if self.next == len(self.faces):
            self.faces.append(self.dice(sides))
        self.next += 1
        return self.faces[self.next - 1]

    def rewind(self) -> "SameDice":
        self.next = 0
        return self


def tell_face(face: int) -> str:
    return f"{face} typed" if isinstance(face, Typed) else str(face)
