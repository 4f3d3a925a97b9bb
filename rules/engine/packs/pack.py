"""One version of a pack. It never changes: an edit makes another."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

FORMAT, VERSION = "starlite-pack", 1
Row = dict[str, Any]  # an entry as it is written, with only the fields that it gives


@dataclass(frozen=True)
class Pack:
    """A set of rules to lay over the book.

    It is kept as text, so that nobody who reads its data can alter it.
    """

    text: str

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Pack":
        """Return a pack of this data. The same rules give the same pack, whatever their order."""
        given = {name: value for name, value in data.items() if value}
        whole = {"format": FORMAT, "version": VERSION} | given
        return cls(json.dumps(whole, sort_keys=True, ensure_ascii=False, separators=(",", ":")))

    def data(self) -> dict[str, Any]:
        """Return a fresh copy, with what a reader looks for first at the top."""
        data: dict[str, Any] = json.loads(self.text)
        return {name: data[name] for name in ("format", "version", "id", "name")} | data

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:32]

    @cached_property
    def id(self) -> str:
        return str(self.data()["id"])

    @cached_property
    def name(self) -> str:
        return str(self.data()["name"])

    @property
    def has_rules(self) -> bool:
        return bool(
            self.data().keys() - {"format", "version", "id", "name", "description", "author"}
        )

    def owns(self, slug: str) -> bool:
        return slug.startswith(f"{self.id}.")
