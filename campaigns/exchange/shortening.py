"""Making a campaign small enough to import, by leaving out what will be missed least."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import TextField

from ..queries.records import SECTIONS, Row
from . import files, pictures
from .campaign_file import Export, Omission

OLD_TEXT_KEPT = 500  # characters of a text's earlier version
SHORTEST_TEXT = 500  # Nothing is cut shorter than this.
SMALLEST_PORTRAIT = 50  # pixels a side
HISTORY = ("changes", "rolls", "steps")
# The sections that hold a JPEG. A map's width and height are its coordinates, and so they stay.
PICTURES = {
    "portraits": Omission.PORTRAITS,
    "pictures": Omission.PICTURES,
    "site_pictures": Omission.PICTURES,
}


def with_old_texts_cut(export: Export, newest_first: Iterable[Row], room: int) -> list[Row]:
    """Return the changes, oldest first, with only `room` characters of long texts left whole."""
    changes = []
    for change in newest_first:
        for facts in (change["before"], change["after"]):
            for name, text in facts.items():
                if isinstance(text, str) and len(text) > OLD_TEXT_KEPT:
                    room -= len(text)
                    if room < 0:
                        facts[name] = _cut(text, OLD_TEXT_KEPT)
                        export.omitted.add(Omission.OLD_TEXTS)
        changes.append(change)
    return changes[::-1]


def shortened(exports: Sequence[Export]) -> Iterator[None]:
    """Make the campaigns smaller step by step, pausing after each so that they can be tried.

    The first pause is with them as they came, and it ends when nothing more can go.
    """
    yield
    for export in exports:
        newest_first = reversed(export.records["changes"])
        export.records["changes"] = with_old_texts_cut(export, newest_first, files.MEGABYTE)
    if any(Omission.OLD_TEXTS in export.omitted for export in exports):
        yield
    while True:
        # What people wrote goes last, and pictures count for more because they don't compress.
        weights = {
            _halve_history: 4 * sum(map(_history_size, exports)),
            _shrink_pictures: 16 * sum(len(row["jpeg"]) for *_, row in _large_pictures(exports)),
            _halve_texts: sum(len(row[name]) for _, row, name in _long_texts(exports)),
        }
        if not any(weights.values()):
            return
        max(weights, key=weights.__getitem__)(exports)
        yield


def _history_size(export: Export) -> int:
    rows = (row for name in HISTORY for row in export.records[name])
    return sum(len(json.dumps(row, default=str)) for row in rows)


def _halve_history(exports: Sequence[Export]) -> None:
    """Drop the older half of the longest history."""
    export = max(exports, key=_history_size)
    records = export.records
    for name in HISTORY:
        del records[name][: (len(records[name]) + 1) // 2]
    # A part of a change is secret if the whole is, so it can't stay without it.
    kept: set[Any] = {None, *(row["id"] for row in records["changes"])}
    records["changes"] = [row for row in records["changes"] if row["part_of"] in kept]
    export.omitted.add(Omission.HISTORY)


def _large_pictures(exports: Sequence[Export]) -> Iterator[tuple[Export, str, Row]]:
    for export in exports:
        for section in PICTURES:
            for row in export.records[section]:
                if pictures.side_of(row["jpeg"]) > SMALLEST_PORTRAIT:
                    yield export, section, row


def _shrink_pictures(exports: Sequence[Export]) -> None:
    """Shrink the largest pictures, so that portraits stay sharp while there are maps to shrink."""
    found = [(pictures.side_of(each[2]["jpeg"]), *each) for each in _large_pictures(exports)]
    longest = max(side for side, *_ in found)
    for side, export, section, row in found:
        if side > longest // 2:
            row["jpeg"] = pictures.smaller(row["jpeg"])
            export.omitted.add(PICTURES[section])


def _long_texts(exports: Sequence[Export]) -> Iterator[tuple[Export, Row, str]]:
    for export in exports:
        for section, rows in export.records.items():
            for name, field in SECTIONS[section].fields.items():
                if isinstance(field, TextField):
                    yield from ((export, r, name) for r in rows if len(r[name]) > SHORTEST_TEXT)


def _halve_texts(exports: Sequence[Export]) -> None:
    """Cut every text to half the length of the longest."""
    texts = list(_long_texts(exports))
    length = max(max(len(row[name]) for _, row, name in texts) // 2, SHORTEST_TEXT)
    for export, row, name in texts:
        if len(row[name]) > length:
            row[name] = _cut(row[name], length)
            export.omitted.add(Omission.TEXTS)


def _cut(text: str, length: int) -> str:
    return text[: length - 1] + "…"
