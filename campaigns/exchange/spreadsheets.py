"""Rows of text from a spreadsheet or a table in text, and back. Users' text is never a formula."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from rules.engine.refusal import Refusal
from rules.engine.words import listed

from . import files, text_tables, workbooks
from .columns import header_score, names_the_cast
from .workbook_process import MAX_CELLS

MAX_COLUMNS = 200
MAX_TAGS = workbooks.MAX_TAGS
MAX_LINE = 200_000  # characters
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
    has_markup: bool = False  # Its cells are Markdown, or a wiki's.


def _tidy(cell: str) -> str:
    """Return the cell without stray spaces. Its line breaks stay, for the sake of notes."""
    # Excel spells a carriage return out, and other programs pass that on.
    text = cell.replace("\ufeff", "").replace("\u200b", "").replace("_x000D_", "\r")
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()


def _tidy_rows(rows: Iterable[tuple[int, Cells]]) -> Rows:
    for number, cells in rows:
        yield number, [_tidy(cell) for cell in cells[: MAX_COLUMNS + 1]]


def _header(rows: Iterable[tuple[int, Cells]]) -> tuple[int, int, Cells]:
    """Return the likeliest header's score, row number and cells. A title may come before it."""
    scored = [(header_score(cells), number, cells) for number, cells in islice(rows, HEADER_WITHIN)]
    whole = next((found for found in scored if names_the_cast(found[2])), None)
    return whole or max(scored, key=lambda found: found[0], default=(0, 0, []))


def _says_something(cell: str) -> bool:
    return bool(cell.strip("-:="))  # A ruled line holds nothing.


def _grid(rows: Rows, header_row: int, header: Cells, notices: list[str]) -> Grid:
    if any(header[MAX_COLUMNS:]):
        raise Refusal(f"the file has more than the limit of {MAX_COLUMNS} columns.")
    kept, cells_left = [], MAX_CELLS
    for number, cells in rows:
        if number > header_row and any(map(_says_something, cells)):
            while not cells[-1]:
                cells.pop()
            kept.append((number, cells))
            cells_left -= len(cells)
            if len(kept) > files.MAX_ROWS:
                raise Refusal(f"the file has more than the limit of {files.MAX_ROWS:,} rows.")
            if cells_left < 0:
                raise Refusal(f"the file has more than the limit of {MAX_CELLS:,} cells.")
    return Grid(header_row, [" ".join(cell.split()) for cell in header], kept, notices)


def read_text(text: str, encoding: str) -> Grid:
    if "\0" in text:
        raise Refusal(
            "the file isn't a spreadsheet or text that we can read. Save it as CSV or XLSX."
        )
    start = text[: files.MEGABYTE // 8]
    notices = files.encoding_notices(encoding)
    found = {mark: _header(_text_rows(start, mark, strict=False)) for mark in ",;\t|"}
    mark = max(found, key=lambda each: found[each][0])
    score, header_row, header = found[mark]
    is_delimited = names_the_cast(header) and mark != "|"
    if not is_delimited and text_tables.is_drawn(start):
        if grid := _text_table(text, text_tables.drawn_rows, notices):
            return replace(grid, has_markup=True)
    elif not score and (grid := _text_table(text, text_tables.aligned_rows, notices)):
        return grid
    if not score:
        raise Refusal(NO_HEADER)
    try:
        return _grid(_text_rows(text, mark, strict=True), header_row, header, notices)
    except _LooseQuotes:
        # Pasted cells are rarely quoted, so a quotation mark in one is part of its text.
        rows = _text_rows(text, mark, strict=False, quoted=mark != "\t")
        return _grid(rows, header_row, header, notices)


def _text_table(
    text: str, rows_in: Callable[[text_tables.Lines], Rows], notices: list[str]
) -> Grid | None:
    """Return the table that `rows_in` finds among the text's lines, or None."""
    score, header_row, header = _header(_tidy_rows(rows_in(_lines(text))))
    if not score:
        return None
    return _grid(_tidy_rows(rows_in(_lines(text))), header_row, header, notices)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. StringIO would copy the text, four times as large."""
    for number, line in enumerate(_LINE.finditer(text), 1):
        if number > LAST_ROW:
            raise Refusal(f"the file has more than the limit of {files.MAX_ROWS:,} rows.")
        if line.end() - line.start() > MAX_LINE:
            raise Refusal(f"line {number} is over the limit of {MAX_LINE:,} characters.")
        yield number, line[0]


class _LooseQuotes(Exception):
    """Raised when something follows a closing quotation mark."""


def _text_rows(text: str, mark: str, *, strict: bool, quoted: bool = True) -> Rows:
    reader = csv.reader(
        (line for _, line in _lines(text)),
        delimiter=mark,
        strict=strict,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(_holds_rows(cell, mark, len(cells)) for cell in cells):
                raise csv.Error
            yield number, [_unescaped(_tidy(cell)) for cell in cells[: MAX_COLUMNS + 1]]
    except csv.Error as error:
        if "expected after" in str(error):
            raise _LooseQuotes from error
        # The reader's own errors have a message, and come before their row has been counted.
        row = number + 1 if str(error) else number
        raise Refusal(
            f"row {row} opens a quotation mark that it doesn't close, or has too long a cell."
        ) from error


def _holds_rows(cell: str, mark: str, width: int) -> bool:
    """Return whether a stray quotation mark has swallowed the rows after it."""
    later_lines = cell.splitlines()[1:]
    return any(
        line.count(mark) - line.count(f"{mark} ") >= max(width - 1, 1) for line in later_lines
    )


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_workbook(content: bytes, archive: zipfile.ZipFile | None = None) -> Grid:
    """Return the sheet that was open, if it will do; or else the one that looks most like a log.

    `archive` is the same file, opened, unless it is XLS.
    """
    if archive:
        workbooks.check_bulk(archive)
    sheets = workbooks.visible_sheets(content)

    def suitability(sheet: workbooks.Sheet) -> tuple[bool, int]:
        score, _, header = _header(_tidy_rows(sheet.rows))
        return sheet.is_open and names_the_cast(header), score

    sheet = max(sheets, key=suitability, default=None)
    score, header_row, header = _header(_tidy_rows(sheet.rows if sheet else ()))
    if not sheet or not score:
        raise Refusal(NO_HEADER)
    notices = []
    if others := [f"“{other.name}”" for other in sheets if other is not sheet and other.rows]:
        notices.append(f"The sheet “{sheet.name}” was read, and not {listed(others, 'or')}.")
    if row := sheet.empty_formula:
        notices.append(f"Its formulas, as in row {row}, have no values, so they are empty.")
    return _grid(_tidy_rows(sheet.rows), header_row, header, notices)


Table = Iterable[Sequence[object]]


def write_csv(table: Table) -> str:
    """Return the table as CSV.

    Text that a spreadsheet would take for a formula gets a leading apostrophe, which an import
    takes off again.
    """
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
        text = re.sub("[\ufffe\uffff]", "\ufffd", value)
        # A workbook reads `_x0041_` as a character's code, unless its first mark is spelled so too.
        cell = WriteOnlyCell(sheet, re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text) or None)
        if value:
            cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append([cell_for(value) for value in row])
    book.save(result := io.BytesIO())
    return result.getvalue()
