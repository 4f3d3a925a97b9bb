"""Telling a real conflict from two people who changed different things.

A form carries the version that it was drawn from: a short fingerprint of each value.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rules.engine.refusal import Refusal

Facts = dict[str, Any]
Version = dict[str, str]


@dataclass(frozen=True)
class Merged:
    values: Facts  # in a conflict, what was typed
    conflicts: Facts  # the stored values that clash with it
    version: Version  # what `values` is now drawn from


class Conflict(Refusal):
    def __init__(self, theirs: Facts, seen: Version) -> None:
        super().__init__("Someone else changed this while you were editing.")
        self.theirs = theirs
        # Having been shown the other values, the user may overwrite them.
        self.version = seen | {name: _fingerprint(value) for name, value in theirs.items()}


def _fingerprint(value: object) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12] if value else ""


def version_of(facts: Mapping[str, Any]) -> Version:
    return {name: _fingerprint(value) for name, value in facts.items() if value}


def rebase(seen: Version, typed: Facts, stored: Facts) -> Merged:
    """Lay what the user changed over what is stored now."""
    values, conflicts, version = dict(stored), {}, version_of(stored)
    for name, value in typed.items():
        was, mine = seen.get(name, ""), _fingerprint(value)
        if mine != was:
            values[name] = value
            if version.get(name, "") not in (was, mine):
                conflicts[name], version[name] = stored.get(name), was
    return Merged(values, conflicts, version)


def merge(seen: Version | None, typed: Facts, stored: Facts) -> Facts:
    """Return the merged values as `rebase` does, but refuse a conflict.

    With no version, what was typed wins.
    """
    if seen is None:
        return stored | typed
    merged = rebase(seen, typed, stored)
    if merged.conflicts:
        raise Conflict(merged.conflicts, seen)
    return merged.values
