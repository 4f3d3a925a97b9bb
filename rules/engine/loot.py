"""Loot as a referee types it: "Holy water x2, 240 credits"."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from .kit import STANDARD_GEAR, standard_gear
from .rulebook import BOOK, Rulebook
from .words import MINUS, several

_NUMBER = r"(?P<number>[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})"
_CREDITS = re.compile(
    rf"(?P<sign>[-+{MINUS}]?) ?{_NUMBER}(?: ?(?:credits?|cr)\b)?(?:[,:]? (?P<why>[^\W\d].*))?",
    re.IGNORECASE,
)
_COUNT_LAST = re.compile(rf"(?P<name>.+?)(?: x| ?×) ?{_NUMBER}", re.IGNORECASE)
_COUNT_FIRST = re.compile(rf"{_NUMBER} ?(?P<times>x |× ?)?(?P<name>.+)", re.IGNORECASE)


def name_key(name: str) -> str:
    """Return what is the same in names that differ only in case or spacing."""
    return unicodedata.normalize("NFC", "".join(name.split()).casefold())


@dataclass(frozen=True)
class Stack:
    name: str
    quantity: int = 1

    def __str__(self) -> str:
        return several(self.name, self.quantity)

    def is_called(self, name: str) -> bool:
        return name_key(self.name) == name_key(name)


@dataclass(frozen=True)
class Payment:
    amount: int
    reason: str = ""


def standard_slug(name: str, rulebook: Rulebook = BOOK) -> str:
    """Return the slug of the standard item with this name in any case, or else nothing.

    An item that the rules have renamed still answers to the book's name, as monsters drop it.
    """
    return _slugs_by_name(rulebook).get(name_key(name), "")


@lru_cache(maxsize=64)
def _slugs_by_name(rulebook: Rulebook) -> dict[str, str]:
    known = [*standard_gear(rulebook).items(), *STANDARD_GEAR.items()]
    names = [(gear.name, slug) for slug, gear in known]
    names += [(slug.replace("-", " "), slug) for slug, _ in known]
    return {name_key(name): slug for name, slug in reversed(names)}  # The first of a name wins.


def read_stack(text: str, rulebook: Rulebook = BOOK) -> Stack:
    """Return the things that "Rope", "Rope x2", "2 x rope" or "2 laser pistols" stand for.

    A bare number counts only standard gear, since a "10 ft pole" is one thing.
    """
    name, quantity = text, 1
    if last := _COUNT_LAST.fullmatch(text):
        name, quantity = last["name"], _number(last)
    elif first := _COUNT_FIRST.fullmatch(text):
        singular = first["name"].removesuffix("s")
        if standard_slug(singular, rulebook):
            name, quantity = singular, _number(first)
        elif first["times"]:
            name, quantity = first["name"], _number(first)
    slug = standard_slug(name, rulebook)
    return Stack(standard_gear(rulebook)[slug].name if slug else name, quantity)


def read_payment(text: str) -> Payment | None:
    """Return what "240", "-50" or "1,200 credits for the salvage" say, or None for other text."""
    if match := _CREDITS.fullmatch(text):
        sign = -1 if match["sign"] in ("-", MINUS) else 1
        return Payment(sign * _number(match), match["why"] or "")
    return None


def read_loot(text: str, rulebook: Rulebook = BOOK) -> tuple[list[Stack], int]:
    """Return the things and the credits in a list with commas between its parts."""
    things, credits = [], 0
    for part in filter(None, (part.strip() for part in re.split(r";|,(?![0-9]{3}\b)", text))):
        payment = read_payment(part)
        if payment and not payment.reason:
            credits += payment.amount
        else:
            things.append(read_stack(part, rulebook))
    return things, credits


def merged(things: Iterable[Stack]) -> list[Stack]:
    """Return one stack for each kind of thing, whatever its case or spacing, and no empty one."""
    stacks: dict[str, Stack] = {}
    for stack in things:
        so_far = stacks.get(name_key(stack.name), Stack(stack.name, 0))
        stacks[name_key(stack.name)] = Stack(so_far.name, so_far.quantity + stack.quantity)
    return [stack for stack in stacks.values() if stack.quantity]


def _number(match: re.Match[str]) -> int:
    return int(match["number"].replace(",", ""))
