"""Making a campaign small enough to import, by leaving out what will be missed least."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import TextField

from ..queries.records import SECTIONS, Row
from . import files, pictures
from .campaign_file import Export, Omission
from .shelf import Shelf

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
_TEXTS = {
    name: texts
    for name, section in SECTIONS.items()
    if (texts := [key for key, field in section.fields.items() if isinstance(field, TextField)])
}


def with_old_texts_cut(export: Export, newest_first: Iterable[Row], room: int) -> Iterator[Row]:
    """Yield the changes, with only `room` characters of long texts left whole."""
    for change in newest_first:
        for facts in (change["before"], change["after"]):
            for name, text in facts.items():
                if isinstance(text, str) and len(text) > OLD_TEXT_KEPT:
                    room -= len(text)
                    if room < 0:
                        facts[name] = _cut(text, OLD_TEXT_KEPT)
                        export.omitted.add(Omission.OLD_TEXTS)
        yield change


def shortened(exports: Sequence[Export], shelf: Shelf) -> Iterator[None]:
    """Make the campaigns smaller step by step, pausing after each so that they can be tried.

    The first pause is with them as they came, and it ends when nothing more can go.
    """
    yield
    for export in exports:
        newest_first = reversed(export.records["changes"])
        cut = shelf.keep(with_old_texts_cut(export, newest_first, files.MEGABYTE))
        export.records["changes"] = cut[::-1]
    if any(Omission.OLD_TEXTS in export.omitted for export in exports):
        yield
    while True:
        # What people wrote goes last, and pictures count for more because they don't compress.
        weights = {
            _halve_history: 4 * sum(map(_history_size, exports)),
            _shrink_pictures: 16 * sum(map(len, _large_pictures(exports))),
            _halve_texts: sum(map(len, _long_texts(exports))),
        }
        if not any(weights.values()):
            return
        max(weights, key=weights.__getitem__)(exports, shelf)
        yield


def _history_size(export: Export) -> int:
    rows = (row for name in HISTORY for row in export.records[name])
    return sum(len(json.dumps(row, default=str)) for row in rows)


def _halve_history(exports: Sequence[Export], shelf: Shelf) -> None:
    """Drop the older half of the longest history."""
    export = max(exports, key=_history_size)
    records = export.records
    for name in HISTORY:
        records[name] = records[name][(len(records[name]) + 1) // 2 :]
    # A part of a change is secret if the whole is, so it can't stay without it.
    kept: set[Any] = {None, *(row["id"] for row in records["changes"])}
    records["changes"] = shelf.keep(row for row in records["changes"] if row["part_of"] in kept)
    export.omitted.add(Omission.HISTORY)


def _large_pictures(exports: Sequence[Export]) -> Iterator[bytes]:
    every = (row["jpeg"] for export in exports for name in PICTURES for row in export.records[name])
    return (jpeg for jpeg in every if pictures.side_of(jpeg) > SMALLEST_PORTRAIT)


def _shrink_pictures(exports: Sequence[Export], shelf: Shelf) -> None:
    """Shrink the largest pictures, so that portraits stay sharp while there are maps to shrink."""
    most = max(max(map(pictures.side_of, _large_pictures(exports))) // 2, SMALLEST_PORTRAIT)

    def shrunk(export: Export, section: str) -> Iterator[Row]:
        for row in export.records[section]:
            if pictures.side_of(row["jpeg"]) > most:
                row["jpeg"] = pictures.smaller(row["jpeg"])
                export.omitted.add(PICTURES[section])
            yield row

    for export in exports:
        for section in PICTURES:
            export.records[section] = shelf.keep(shrunk(export, section))


def _long_texts(exports: Sequence[Export]) -> Iterator[str]:
    for export in exports:
        for section, names in _TEXTS.items():
            texts = (row[name] for row in export.records[section] for name in names)
            yield from (text for text in texts if len(text) > SHORTEST_TEXT)


def _halve_texts(exports: Sequence[Export], shelf: Shelf) -> None:
    """Cut every text to half the length of the longest."""
    length = max(max(map(len, _long_texts(exports))) // 2, SHORTEST_TEXT)

    def cut(export: Export, section: str) -> Iterator[Row]:
        for row in export.records[section]:
            for name in _TEXTS[section]:
                if len(row[name]) > length:
                    row[name] = _cut(row[name], length)
                    export.omitted.add(Omission.TEXTS)
            yield row

    for export in exports:
        for section in _TEXTS:
            export.records[section] = shelf.keep(cut(export, section))


def _cut(text: str, length: int) -> str:
    return text[: length - 1] + "…"
