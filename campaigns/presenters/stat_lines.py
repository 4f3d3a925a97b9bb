"""A converted stat line, as rows that say where each value came from."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.engine.stat_line import Conversion, Finding
from rules.engine.words import signed


@dataclass(frozen=True)
class Source:
    label: str
    value: str
    words: str
    doubts: tuple[str, ...]


def present_sources(conversion: Conversion, labels: Mapping[str, str]) -> list[Source]:
    """Return a row for each field that the line filled in, under the form's label for it."""
    return [
        Source(labels[finding.field], _tell_value(finding), finding.words, finding.doubts)
        for finding in conversion.findings
        if finding.field not in ("name", "notes") and finding.value is not None
    ]


def _tell_value(finding: Finding) -> str:
    return signed(finding.value) if finding.field in ("defense", "bab") else str(finding.value)
