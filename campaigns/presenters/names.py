from collections.abc import Sequence


def first_few(names: Sequence[str], most: int, rest: str = "more") -> list[str]:
    """Return at most this many items, of which the last may count the names left out."""
    if len(names) <= most:
        return list(names)
    return [*names[: most - 1], f"{len(names) - most + 1} {rest}"]
