"""Dates as spreadsheets spell them."""

import datetime
import re
from collections.abc import Collection, Iterable

from dateutil import parser

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
MIXED_ORDERS = "Some dates have the day first, and some the month. Check them."
_NUMERIC = re.compile(
    r"(?:[a-z]{3,9}[., ]+)?([0-9]{1,2}) ?[-/. ] ?([0-9]{1,2}) ?[-/. ] ?[0-9]{2}", re.I
)
_SERIAL = re.compile(r"([3-6][0-9]{4})(?:[.,][0-9]+)?")  # days since Excel's epoch
_EPOCH = datetime.date(1899, 12, 30)
_DEFAULTS = [
    datetime.datetime(year, n, n, tzinfo=datetime.UTC) for year, n in ((2000, 1), (2004, 3))
]


def possible_orders(texts: Iterable[str]) -> tuple[set[str], str]:
    """Return the orders that suit every date, and a date that each would read differently."""
    orders, unclear = {DAY_FIRST, MONTH_FIRST}, ""
    for text in texts:
        found = _NUMERIC.match(text)
        if (found and not text[:1].isalpha()) or (found and _is_weekday(text)):
            first, second = int(found[1]), int(found[2])
            if max(first, second) <= 12:
                if first != second and not unclear:
                    unclear = text
            elif min(first, second) <= 12:
                orders.discard(MONTH_FIRST if first > 12 else DAY_FIRST)
    return orders, unclear


def read_all(
    texts: Collection[str], order: str
) -> tuple[dict[str, datetime.date | None], str, bool]:
    """Return each text's date; one that could be read two ways; and whether the orders are mixed.

    `order` is used unless the dates themselves settle it.
    """
    orders, unclear = possible_orders(texts)
    if len(orders) == 1:
        [order], unclear = orders, ""
    return {text: read_date(text, order or DAY_FIRST) for text in texts}, unclear, not orders


def is_a_day(text: str) -> bool:
    """Return whether the text names a day and a month, with or without a year."""
    if len(text) > 40 or not re.search("[0-9]", text):
        return False
    return any(read_date(each, DAY_FIRST) for each in (text, f"{text} 2024", f"{text}/2024"))


def _is_weekday(text: str) -> bool:
    return parser.parserinfo().weekday(text[:3]) is not None


def read_date(text: str, order: str) -> datetime.date | None:
    """Return the date, or None unless the text has a day, a month and a year."""
    if found := _SERIAL.fullmatch(text):
        return _EPOCH + datetime.timedelta(days=int(found[1]))
    try:
        if re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
            return datetime.date.fromisoformat(text[:10])
        day_first = order == DAY_FIRST and not re.match(r"\D*[0-9]{4}", text)
        # A part that is missing would be filled in from the default, and so differ.
        dates = {
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in _DEFAULTS
        }
    except (ValueError, OverflowError, ArithmeticError):
        return None
    return dates.pop() if len(dates) == 1 else None
