"""Rows of text from CSV, TSV and XLSX, and back. Users' text is never a formula."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from rules.engine.refusal import Refusal
from rules.engine.words import listed

from . import files
from .columns import header_score, names_the_cast

MAX_COLUMNS = 200
MAX_TAGS = 80 * files.MAX_ROWS
LAST_ROW = 2**20  # that a spreadsheet can have
HEADER_WITHIN = 50  # rows
NO_HEADER = (
    f"there is no header in its first {HEADER_WITHIN} rows. A log needs the columns Session, "
    "Outcome, Player and Character; a roster needs Player and Character."
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FORMULA = re.compile(r"'*[-=+@]")

Cells = list[str]
Rows = Iterator[tuple[int, Cells]]


@dataclass(frozen=True)
class Grid:
    header_row: int
    header: Cells
    rows: list[tuple[int, Cells]]  # each with its number; none is blank
    notices: list[str] = field(default_factory=list)


def _tidy(cell: str) -> str:
    return " ".join(cell.replace("\ufeff", "").replace("\u200b", "").split())


def _header(rows: Iterable[tuple[int, Cells]]) -> tuple[int, int, Cells]:
    """Its score, number and cells. A title may come before it."""
    scored = [(header_score(cells), number, cells) for number, cells in islice(rows, HEADER_WITHIN)]
    whole = next((found for found in scored if names_the_cast(found[2])), None)
    return whole or max(scored, key=lambda found: found[0], default=(0, 0, []))


def _says_something(cell: str) -> bool:
    return bool(cell.strip("-:="))  # a ruled line doesn't


def _grid(rows: Rows, header_row: int, header: Cells, notices: list[str]) -> Grid:
    below = (row for row in rows if row[0] > header_row and any(map(_says_something, row[1])))
    kept = list(islice(below, files.MAX_ROWS + 1))
    if len(kept) > files.MAX_ROWS:
        raise Refusal(f"the file has more than the limit of {files.MAX_ROWS:,} rows.")
    return Grid(header_row, header, kept, notices)


def read_text(text: str, encoding: str) -> Grid:
    if "\0" in text:
        raise Refusal(
            "the file isn't a spreadsheet or text that we can read. Save it as CSV or XLSX."
        )
    start = text[: files.MEGABYTE // 8]
    found = {mark: _header(_text_rows(start, mark, strict=False)) for mark in ",;\t|"}
    mark = max(found, key=lambda each: found[each][0])
    score, header_row, header = found[mark]
    if not score:
        raise Refusal(NO_HEADER)
    notices = ["The file was read as Windows-1252, so check any accented names."]
    notices *= encoding == files.WINDOWS
    try:
        return _grid(_text_rows(text, mark, strict=True), header_row, header, notices)
    except _LooseQuotes:
        # Pasted cells are rarely quoted, so a quotation mark in one is part of its text.
        rows = _text_rows(text, mark, strict=False, quoted=mark != "\t")
        return _grid(rows, header_row, header, notices)


class _LooseQuotes(Exception):
    """Something follows a closing quotation mark."""


def _text_rows(text: str, mark: str, *, strict: bool, quoted: bool = True) -> Rows:
    reader = csv.reader(
        (line[0] for line in _LINE.finditer(text)),  # StringIO would copy it, four times as large
        delimiter=mark,
        strict=strict,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if number > LAST_ROW:
                raise Refusal(f"the file has more than the limit of {files.MAX_ROWS:,} rows.")
            if any(_holds_rows(cell, mark, len(cells)) for cell in cells):
                raise csv.Error
            yield number, [_unescaped(_tidy(cell)) for cell in cells[: MAX_COLUMNS + 1]]
    except csv.Error as error:
        if "expected after" in str(error):
            raise _LooseQuotes from error
        row = number + bool(str(error))
        raise Refusal(
            f"row {row} opens a quotation mark that it doesn't close, or has too long a cell."
        ) from error


def _holds_rows(cell: str, mark: str, width: int) -> bool:
    """Whether a stray quotation mark has swallowed the rows after it."""
    later_lines = cell.splitlines()[1:]
    return any(
        line.count(mark) - line.count(f"{mark} ") >= max(width - 1, 1) for line in later_lines
    )


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_workbook(content: bytes, archive: zipfile.ZipFile) -> Grid:
    """The sheet that was open, if it will do; or else the one that looks most like a log."""
    _check_bulk(archive)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we don't read
            return _workbook_grid(content)
    except Refusal:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it raise
        raise Refusal(
            "the workbook is damaged. Open it, and save it again as XLSX or CSV."
        ) from error


def _check_bulk(archive: zipfile.ZipFile) -> None:
    """Before openpyxl makes an object of every cell in a row."""
    tags = 0
    for member in archive.infolist():
        with archive.open(member) as part:
            while chunk := part.read(files.MEGABYTE // 4):
                tags += chunk.count(b"<") * member.filename.endswith(".xml")
                is_one_row = chunk.count(b"<") > 20_000 and b"row>" not in chunk
                if tags > MAX_TAGS or (is_one_row and "worksheets/" in member.filename):
                    raise Refusal(
                        f"the workbook has too many cells. The limit is {files.MAX_ROWS:,} rows "
                        "of the usual columns: save just that sheet as CSV."
                    )


def _workbook_grid(content: bytes) -> Grid:
    from openpyxl import load_workbook  # slow to import, and rarely needed

    book = load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    headers = {sheet.title: _header(_sheet_rows(sheet, [])) for sheet in shown}
    open_one = book.active.title if book.active else ""
    title = max(
        headers, key=lambda t: (t == open_one and names_the_cast(headers[t][2]), headers[t][0])
    )
    score, header_row, header = headers[title]
    if not score:
        raise Refusal(NO_HEADER)
    others = [f"“{other}”" for other in headers if other != title]
    notices = [f"The sheet “{title}” was read, and not {listed(others, 'or')}."] * bool(others)
    formulas: list[tuple[int, int]] = []
    grid = _grid(_sheet_rows(book[title], formulas), header_row, header, notices)
    if not formulas:
        return grid
    values = load_workbook(io.BytesIO(content), read_only=True, keep_links=False, data_only=True)
    grid = _grid(_sheet_rows(values[title], []), header_row, header, notices)
    rows = dict(grid.rows)
    if not any(any(rows.get(row, [])[column : column + 1]) for row, column in formulas):
        notices.append(
            f"Its formulas, as in row {formulas[0][0]}, have no values, so they are empty."
        )
    return grid


def _sheet_rows(sheet: Any, formulas: list[tuple[int, int]]) -> Rows:
    sheet.reset_dimensions()  # which some programs write wrongly
    for number, cells in enumerate(islice(sheet.iter_rows(), LAST_ROW), 1):
        cells = cells[:MAX_COLUMNS]
        formulas += [(number, i) for i, cell in enumerate(cells) if cell.data_type == "f"]
        yield number, [_cell_text(cell.value) for cell in cells]


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return "" if value is None else _tidy(str(value))


Table = Iterable[Sequence[object]]


def write_csv(table: Table) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe, which we read off."""
    csv.writer(result := io.StringIO(), lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in table
    )
    return result.getvalue()


def write_workbook(title: str, table: Table) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet, rows = book.create_sheet(title), list(table)
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*rows[:HEADER_WITHIN], strict=True), 1):
        widest = max(len(str(cell)) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(widest + 3, 40)

    def cell_for(value: object) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, re.sub("[\ufffe\uffff]", "\ufffd", value) or None)
        if value:
            cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append([cell_for(value) for value in row])
    book.save(result := io.BytesIO())
    return result.getvalue()
