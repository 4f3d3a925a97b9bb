"""What every reader starts with: the limits, text from bytes, JSON and zip archives."""

import codecs
import io
import json
import math
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rules.engine.refusal import Refusal

MEGABYTE = 1024**2
MAX_BYTES = 20 * MEGABYTE
MAX_UNPACKED = 100 * MEGABYTE
LEAST_MEMORY, MOST_MEMORY = 120 * MEGABYTE, 512 * MEGABYTE
MAX_ROWS = 50_000
MAX_DEPTH = 32
MAX_OBJECTS = 1_000_000
MAX_MEMBERS = 5_000
WINDOWS = "cp1252"
_ENCODINGS = ["utf_8", WINDOWS] + [
    f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be")
]
_LIKELIEST = {"utf_8": 0, WINDOWS: 1}
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.S)
_STRETCH = re.compile(rf'(?:[^"]{{1,500}}+|{_STRING.pattern}){{1,500}}+', re.S)  # ends in no string
_BRACKET = re.compile(r"[\[\]{}]")


@dataclass
class Allowance:
    """The memory that one upload may fill, however many files it holds.

    JSON can take fifty times its own size once it is parsed, and a zip a thousand times its own,
    so the cost of each text is estimated before it is parsed.
    """

    memory: float = math.inf  # in bytes
    objects: float = math.inf

    OBJECT_COST = 150
    VALUE_COST = 60

    @classmethod
    def for_upload(cls, size: int) -> "Allowance":
        """Return the allowance for an upload of this size.

        A small file gets little, so that filling memory always costs a large upload.
        """
        return cls(min(LEAST_MEMORY + 100 * size, MOST_MEMORY), MAX_OBJECTS)

    def spend(self, *, text: int = 0, objects: int = 0, values: int = 0) -> None:
        self.objects -= objects
        self.memory -= text + self.OBJECT_COST * objects + self.VALUE_COST * values
        if self.objects < 0:
            raise Refusal(f"the file holds more than the limit of {MAX_OBJECTS:,} entries.")
        if self.memory < 0:
            raise Refusal("the file would take more than the limit of memory for one of its size.")


def check_size(content: bytes) -> None:
    if len(content) > MAX_BYTES:
        raise Refusal(f"the file is over the limit of {MAX_BYTES // MEGABYTE} MB.")


def decode(content: bytes) -> tuple[str, str]:
    """Return the text, and the name of its encoding."""
    import charset_normalizer  # It is large, and most evenings never need it.

    readings = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False
    )
    # The library's own `best()` goes by statistics, which in a short file take UTF-8's "Bo☠✓" for
    # Windows-1252, and Windows-1252's "Ö,Ñu" for UTF-16.
    best = min(readings, key=lambda reading: _LIKELIEST.get(reading.encoding, 2), default=None)
    if best is None:
        raise Refusal("the file isn't text that we can read. Save it as UTF-8.")
    return str(best), codecs.lookup(best.encoding).name


def encoding_notices(encoding: str) -> list[str]:
    """Return what to tell the user about a file that `decode` read in this encoding."""
    if encoding == WINDOWS:
        return ["The file was read as Windows-1252, so check any accented names."]
    return []


def parse_json(text: str, allowance: Allowance | None = None) -> Any:
    """Return the data. It is charged to `allowance`, or else to one of its own."""
    charge_json(text, allowance or Allowance.for_upload(len(text)))
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Refusal(f"the file isn't valid JSON at {place}: {error.msg}.") from error
    except ValueError as error:
        raise Refusal("the file holds too long a number.") from error


def charge_json(text: str, allowance: Allowance) -> None:
    """Spend what parsing this text would take, or refuse it."""
    allowance.spend(text=sys.getsizeof(text))
    depth = 0
    for stretch in _STRETCH.finditer(text):
        structure = _STRING.sub("", stretch[0])
        for bracket in _BRACKET.findall(structure):
            depth += 1 if bracket in "[{" else -1
            if depth > MAX_DEPTH:
                raise Refusal(f"the file is nested too deeply: the limit is {MAX_DEPTH} levels.")
        objects = structure.count("{") + structure.count("[")
        allowance.spend(objects=objects, values=structure.count(","))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise Refusal(f"“{printable(key)}” is given twice, with different values.")
        found[sys.intern(key)] = value  # Rows that are parsed apart then share their keys.
    return found


def printable(text: str) -> str:
    return "".join(filter(str.isprintable, text[:40]))


def write_json(data: Any) -> bytes:
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


@contextmanager
def open_zip(content: bytes, *, any_size: bool = False) -> Iterator[zipfile.ZipFile]:
    """Open a zip, and refuse one that is damaged or too large.

    A member can't unpack to more than it declares, so the declared sizes bound the work.
    """
    if content.count(b"PK\x01\x02") > MAX_MEMBERS and not any_size:
        raise Refusal(f"the archive holds more than the limit of {MAX_MEMBERS:,} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED and not any_size:
                limit = MAX_UNPACKED // MEGABYTE
                raise Refusal(f"the file unpacks to more than the limit of {limit} MB.")
            if {m.compress_type for m in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise Refusal("the archive is packed in an unusual way. Unpack it first.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        raise Refusal("the file is damaged, or has a password.") from error


def write_zip(members: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(result := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return result.getvalue()


def file_stem(name: str) -> str:
    return " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", name).split()).strip(". ") or "Sheet"
