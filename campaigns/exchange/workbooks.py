"""The sheets of an XLSX, XLS or ODS file, read within limits."""

import json
import signal
import zipfile
from dataclasses import dataclass

from rules.engine.refusal import Refusal

from . import apart, files, workbook_process

MAX_TAGS = 80 * files.MAX_ROWS
OLD_EXCEL = b"\xd0\xcf\x11\xe0"  # how an XLS file begins, and any workbook with a password
_TOO_LARGE = (
    f"the workbook has too many cells. The limit is {files.MAX_ROWS:,} rows of the usual columns, "
    "and a stray cell far from the rest counts all those between. Save just that sheet as CSV."
)


@dataclass(frozen=True)
class Sheet:
    name: str
    is_open: bool  # it was showing when the file was saved
    rows: list[tuple[int, list[str]]]  # each with its number
    empty_formula: int  # the first row with a formula that has no saved value, or 0


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


def check_bulk(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook with far too many cells, before any of it is parsed."""
    tags = 0
    for member in archive.infolist():
        with archive.open(member) as part:
            while chunk := part.read(files.MEGABYTE // 4):
                if member.filename.endswith(".xml"):
                    tags += chunk.count(b"<")
                is_one_row = chunk.count(b"<") > 20_000 and b"row>" not in chunk
                if tags > MAX_TAGS or (is_one_row and "worksheets/" in member.filename):
                    raise Refusal(_TOO_LARGE)


def visible_sheets(content: bytes) -> list[Sheet]:
    status, output = apart.run(workbook_process, content)
    if status == 0:
        return [Sheet(**json.loads(line)) for line in output.splitlines()]
    if status in (workbook_process.TOO_LARGE, -signal.SIGABRT):
        raise Refusal(_TOO_LARGE)
    if status == workbook_process.HAS_PASSWORD:
        raise Refusal("the workbook has a password. Save a copy without one.")
    if content.startswith(OLD_EXCEL):
        raise Refusal(
            "the file is a damaged old Excel workbook, or no spreadsheet. Save it as XLSX or CSV."
        )
    raise Refusal(
        "the workbook is damaged, or is no spreadsheet. Open it, and save it again as XLSX or CSV."
    )
