"""What every reader starts with: the limits, text from bytes, JSON and zip archives."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rules.engine.refusal import Refusal

MEGABYTE = 1024**2
MAX_BYTES = 20 * MEGABYTE
MAX_UNPACKED = 100 * MEGABYTE
MAX_ROWS = 50_000
MAX_DEPTH = 32
MAX_OBJECTS = 1_000_000
MAX_MEMBERS = 5_000
WINDOWS = "cp1252"
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]', re.S)


def check_size(content: bytes) -> None:
    if len(content) > MAX_BYTES:
        raise Refusal(f"the file is over the limit of {MAX_BYTES // MEGABYTE} MB.")


def decode(content: bytes) -> tuple[str, str]:
    """The text, and its encoding. No guessing by statistics, which can garble a short file."""
    encoding = json.detect_encoding(content)  # one of Unicode's, by its mark or its zero bytes
    for candidate in (encoding, WINDOWS) if encoding == "utf-8" else (encoding,):
        try:
            return content.decode(candidate), candidate
        except UnicodeDecodeError:
            continue
    raise Refusal("the file isn't text that we can read. Save it as UTF-8.")


def parse_json(text: str) -> Any:
    if text.count("{") + text.count("[") > MAX_OBJECTS or text.count(",") > 10 * MAX_OBJECTS:
        raise Refusal(f"the file holds more than the limit of {MAX_OBJECTS:,} entries.")
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        first = text[token.start()]
        depth += (first in "[{") - (first in "]}")
        if depth > MAX_DEPTH:
            raise Refusal(f"the file is nested too deeply: the limit is {MAX_DEPTH} levels.")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Refusal(f"the file isn't valid JSON at {place}: {error.msg}.") from error
    except ValueError as error:
        raise Refusal("the file holds too long a number.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise Refusal(f"“{printable(key)}” is given twice, with different values.")
    return found


def printable(text: str) -> str:
    return "".join(filter(str.isprintable, text[:40]))


def write_json(data: Any) -> bytes:
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


@contextmanager
def open_zip(content: bytes) -> Iterator[zipfile.ZipFile]:
    """A member can't unpack to more than it declares, so the declared sizes bound the work."""
    if content.count(b"PK\x01\x02") > MAX_MEMBERS:
        raise Refusal(f"the archive holds more than the limit of {MAX_MEMBERS:,} files.")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_UNPACKED:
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
