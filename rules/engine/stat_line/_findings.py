from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    """A value for one of a monster's fields, and where it came from."""

    field: str
    value: Any
    words: str = ""  # These are empty when the line doesn't say, and the value is a default.
    doubts: tuple[str, ...] = ()  # Each is a sentence about something that had to be guessed.
