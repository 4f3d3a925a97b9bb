"""A program that reads a workbook from standard input, and prints its sheets as lines of JSON.

calamine keeps a place for every cell between a sheet's corners, and ends its whole process when
memory runs out. A file of a few kilobytes can do that, so `workbooks` runs this apart from the
site, with a ceiling on its memory. It imports nothing of ours, so that it starts quickly.
"""

import datetime
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

MAX_MEMORY = 256 * 1024**2
MAX_CELLS = 2_000_000
MAX_TEXT = 20 * 1024**2  # in characters, since one long text can be shared by many cells
DAMAGED, HAS_PASSWORD, TOO_LARGE = 10, 11, 12  # exit statuses

_ODS_ERROR = b' office:string-value="" calcext:value-type="error"'
_FORMULA = rb"<f[^<>]*>(?:[^<]*</f>)?"
_ERROR = re.compile(rb'<c r="([A-Z]+)(\d+)"[^<>]* t="e"[^<>]*>(?:%b)?<v>([^<]*)' % _FORMULA)
_NO_VALUE = re.compile(
    rb'<c r="[A-Z]+(\d+)"(?![^<>]*t="str")[^<>]*>%b(?:<v ?/>|<v></v>)?</c>' % _FORMULA
)


def main() -> int:
    from python_calamine import PasswordError

    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS may refuse the ceiling.
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    try:
        for sheet in _sheets(sys.stdin.buffer.read()):
            sys.stdout.buffer.write(json.dumps(sheet, ensure_ascii=False).encode() + b"\n")
    except PasswordError:
        return HAS_PASSWORD
    except MemoryError:
        return TOO_LARGE
    except BaseException as error:  # A panic in calamine is no Exception.
        # Calamine's own limit on cells has no error class to tell it by.
        return TOO_LARGE if "limit exceeded" in str(error).lower() else DAMAGED
    return 0


def _sheets(content: bytes) -> Iterator[dict[str, Any]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    book = load_workbook((archive and _with_errors_as_text(archive)) or io.BytesIO(content))
    open_sheet = _open_sheet(archive, book.sheet_names) if archive else ""
    cells_left, text_left = MAX_CELLS, MAX_TEXT
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        errors, empty_formula = _passed_over(_sheet_xml(archive, about.name) if archive else b"")
        rows = []
        for number, cells in _rows(book.get_sheet_by_name(about.name), errors):
            cells_left -= len(cells)
            text_left -= sum(map(len, cells))
            if min(cells_left, text_left) < 0:
                raise MemoryError
            rows.append((number, cells))
        is_open = about.name == open_sheet
        yield {"name": about.name, "is_open": is_open, "rows": rows, "empty_formula": empty_formula}


def _rows(sheet: Any, errors: dict[int, dict[int, str]]) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that holds anything, with its number."""
    # Calamine leaves off the empty columns at the left.
    margin = [""] * sheet.start[1] if sheet.start else []
    for number, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") == len(values) and number not in errors:
            continue
        cells = margin + [_text(value) for value in values]
        for column, error in errors.get(number, {}).items():
            cells[column : column + 1] = [error]
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return str(value)


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b""


def _with_errors_as_text(archive: zipfile.ZipFile) -> io.BytesIO | None:
    """Return a copy of an ODS file in which calamine will read #REF! and the like, if it has any.

    LibreOffice gives such a cell an empty value, which hides its text.
    """
    if _ODS_ERROR not in _part(archive, "content.xml"):
        return None
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as changed:
        for name in archive.namelist():
            changed.writestr(name, archive.read(name).replace(_ODS_ERROR, b""))
    copy.seek(0)
    return copy


def _open_sheet(archive: zipfile.ZipFile, names: list[str]) -> str:
    """Return the name of the sheet that was showing when an XLSX or ODS file was saved."""
    if found := re.search(rb'"ActiveTable"[^<>]*>([^<]*)', _part(archive, "settings.xml")):
        return found[1].decode()
    found = re.search(rb'activeTab="(\d+)"', _part(archive, "xl/workbook.xml"))
    return dict(enumerate(names)).get(int(found[1]) if found else 0, "")


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    """Return the part of an XLSX file that holds this sheet. Other formats give nothing."""
    workbook = _part(archive, "xl/workbook.xml")
    relations = _part(archive, "xl/_rels/workbook.xml.rels")
    if not workbook or not relations:
        return b""
    targets = {each.get("Id"): each.get("Target", "") for each in ElementTree.fromstring(relations)}
    for sheet in ElementTree.fromstring(workbook).iterfind(".//{*}sheet"):
        for attribute, value in sheet.items():
            if sheet.get("name") == name and attribute.endswith("}id"):
                return _part(archive, "xl/" + targets.get(value, "").removeprefix("/xl/"))
    return b""


def _passed_over(xml: bytes) -> tuple[dict[int, dict[int, str]], int]:
    """Return what calamine gives as empty cells, and users must hear of.

    That is the errors, such as #REF!, by row and column; and the first row in which a formula was
    saved without its value, or 0.
    """
    errors: dict[int, dict[int, str]] = {}
    for letters, row, error in _ERROR.findall(xml):
        column = 0
        for letter in letters:
            column = column * 26 + letter - ord("A") + 1
        errors.setdefault(int(row), {})[column - 1] = error.decode()
    formula = _NO_VALUE.search(xml)
    return errors, int(formula[1]) if formula else 0


if __name__ == "__main__":
    sys.exit(main())
