"""How much the site draws into one file, so that one download can't use up its memory."""

from collections.abc import Iterable

from ...presenters.markdown import weight
from ...presenters.sheet import Sheet

MAX_SHEETS = 100
# These are in characters of plain prose. The other formats hold notes as typed, and need no limit.
_MOST_WEIGHT = {"pdf": 800_000, "html": 8_000_000}
_WEIGHT_OF_A_LINE = 100


def as_many_as_fit(sheets: Iterable[Sheet], format: str) -> list[Sheet]:
    """Return the first sheets whose notes and gear fit in one file. One sheet always does."""
    if format not in _MOST_WEIGHT:
        return list(sheets)
    fitting: list[Sheet] = []
    total = 0
    for sheet in sheets:
        total += _weigh(sheet)
        if fitting and total > _MOST_WEIGHT[format]:
            break
        fitting.append(sheet)
    return fitting


def _weigh(sheet: Sheet) -> int:
    lines = [sheet.belongings, sheet.particulars.quirks, *sheet.actions.values()]
    return _WEIGHT_OF_A_LINE * sum(map(len, lines)) + sum(map(weight, sheet.sections.values()))
