"""How numbers and lists read in a sentence."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

MINUS = "−"


def true_minus(value: object) -> str:
    return str(value).replace("-", MINUS)


def signed(value: int) -> str:
    return true_minus(f"{value:+d}") if value else "0"


def percent(chance: Fraction) -> int:
    return round(chance * 100)


def listed(items: Iterable[str], last: str = "and") -> str:
    *head, tail = list(items) or [""]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def a_few(names: Sequence[str], most: int) -> str:
    """Return the first names in a sentence, with a count of any others."""
    return listed([*names[:most], f"{len(names) - most} more"] if names[most:] else names)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def plural(name: str) -> str:
    """Return the usual plural. A name that ends in a single s is taken to be its own."""
    if name.endswith(("ss", "x", "z", "ch", "sh")):
        return f"{name}es"
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return f"{name[:-1]}ies"
    return name if name.endswith("s") else f"{name}s"


def with_article(name: str) -> str:
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"


def with_the(name: str) -> str:
    """Return "the Chapel" for "Chapel", and "the Heart" for "The Heart"."""
    return f"the {name.removeprefix('The ').removeprefix('the ')}"


def list_label(name: str) -> str:
    """Return "List A powers" for a list that has only a letter, and else "Gadget powers"."""
    return f"List {name} powers" if len(name) == 1 else f"{name} powers"


def tell_credits(amount: int) -> str:
    return "1 credit" if amount == 1 else f"{amount:,} credits"


def several(name: str, quantity: int) -> str:
    """Return the name, with its count if that is not one. This needs no plural of the name."""
    return name if quantity == 1 else f"{name} × {quantity:,}"
