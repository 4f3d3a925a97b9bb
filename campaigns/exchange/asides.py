"""Rows among a table's own that are about no character: totals, headings and remarks."""

import re
from enum import Enum

from .vocabulary import is_placeholder, section_status

_TOTAL = r"(?:grand |sub[- ]?)?totals?"
_SUMMARY = re.compile(
    rf"(?:{_TOTAL}|sum|average|avg|mean)(?: [a-z ]+)?[ :=.\d]*|.+ {_TOTAL}:?|"
    r"(?:count|number of [a-z]+|characters|players|pcs)[ :=]+\d*",
    re.I,
)


class Aside(Enum):
    TOTAL = "total"
    HEADING = "heading"  # such as Graveyard
    REMARK = "remark"


def aside_in(cells: list[str], names: tuple[str, str], *, follows_a_gap: bool) -> Aside | None:
    """Return what kind of aside a row is, or None if it is one of the table's own.

    `names` are its cells under Player and Character.
    """
    filled = [cell for cell in cells if cell and not is_placeholder(cell)]
    if not filled:
        return None
    named = [name for name in names if name in filled and not _is_number(name)]
    if len(set(filled)) == 1 and not _is_number(filled[0]) and section_status(filled[0]):
        return Aside.HEADING
    if any(re.fullmatch(f"{_TOTAL}:?", name, re.I) for name in named):
        return Aside.TOTAL
    if _is_summary(filled) and set(named) <= {filled[0]}:
        return Aside.TOTAL
    if _is_prose(cells, filled, follows_a_gap=follows_a_gap):
        return Aside.REMARK
    return None


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[\d.,% ]+", text))


def _is_summary(filled: list[str]) -> bool:
    """Return whether a row is a total or an average.

    A character may be called Mean Jean or Count, so more than the first word must fit.
    """
    label = filled[0]
    if label.casefold() == "count":
        return len(filled) > 2 and all(map(_is_number, filled[1:]))
    is_a_name = label.istitle() and " " in label and not re.search(_TOTAL, label, re.I)
    return len(label) <= 100 and bool(_SUMMARY.fullmatch(label)) and not is_a_name


def _is_prose(cells: list[str], filled: list[str], *, follows_a_gap: bool) -> bool:
    """Return whether a row is a remark, and not data.

    Commas may have cut a sentence into cells, which then run on from the first.
    """
    if cells[: len(filled)] != filled and len(filled) > 1:
        return False
    words = " ".join(filled).split()
    small_words = sum(word.islower() for word in words)
    ends_a_sentence = words[-1].endswith((".", "!", "?", ":"))
    if len(filled) > 1:
        has_a_value = any(map(_is_number, filled))
        return (
            len(filled[0].split()) > 2
            and small_words > 1
            and not has_a_value
            and (ends_a_sentence or follows_a_gap)
        )
    if words[0].endswith(":") or words[0].startswith(("#", "*")):
        return True
    return len(words) > 1 and (follows_a_gap or (ends_a_sentence and small_words > 0))
