"""Asking typst, which runs in a process of its own."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rules.engine.refusal import Refusal

from .. import apart
from . import typst_process

# The site's own fonts are tried first, and then the machine's.
FONTS = {"font_paths": [str(Path(__file__).parent / "fonts")], "include_system_fonts": True}
MAX_SECONDS = 600


class TypstError(Exception):
    pass


def typeset(layout: Path, data: dict[str, Any], format: str) -> bytes:
    return _ask({"layout": str(layout), "data": json.dumps(data), "format": format})


def undrawable(texts: Iterable[str]) -> set[str]:
    """Return those of the texts that hold something which no font has."""
    doubtful = [text for text in texts if not text.isascii()]
    return set(json.loads(_ask({"texts": doubtful}))) if doubtful else set()


def _ask(question: dict[str, Any]) -> bytes:
    content = json.dumps(question | {"fonts": FONTS}).encode()
    status, output = apart.run(typst_process, content, doing="Drawing it", seconds=MAX_SECONDS)
    if status == typst_process.REFUSED:
        raise TypstError(output.decode())
    if status:
        raise Refusal("The server couldn't draw that, perhaps for lack of memory. Try fewer pages.")
    return output
