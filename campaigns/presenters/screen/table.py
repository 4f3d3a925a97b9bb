"""One table of the screen, as the PDF's template reads it."""

from collections.abc import Iterable
from typing import Any

Table = dict[str, Any]


def titled(title: str, rows: Iterable[Iterable[object]], head: Iterable[object] = ()) -> Table:
    cells = [[str(cell) for cell in row] for row in rows]
    return {"title": title, "head": [str(cell) for cell in head], "rows": cells}
