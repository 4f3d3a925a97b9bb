"""XLSX, XLS and ODS files. Those in cases/workbooks were saved by LibreOffice."""

import io
import zipfile

import pytest
from openpyxl import Workbook, load_workbook

from campaigns.exchange import files
from rules.engine.refusal import Refusal

from ..helpers import CASES
from .test_spreadsheets import ROSTER, WAYS, read, roster_of, workbook

SAVED = CASES / "workbooks"


def edited(content, change):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return files.write_zip({name: change(archive.read(name)) for name in archive.namelist()})


def strict(xml):
    """Return the XML as Strict XLSX, which is the same but for its namespaces."""
    for part in (b"spreadsheetml/2006/main", b"officeDocument/2006/relationships"):
        new = b"http://purl.oclc.org/ooxml/" + part.replace(b"/2006", b"")
        xml = xml.replace(b"http://schemas.openxmlformats.org/" + part, new)
    return xml


@pytest.mark.parametrize("name", ["log.ods", "log.xls"])
def test_other_kinds_of_workbook_are_read(name):
    content = (SAVED / name).read_bytes()
    assert roster_of(content) == ROSTER
    assert str(read(content).campaigns[0]["sessions"][0]["date"]) == "2026-10-16"


def test_strict_xlsx_is_read():
    assert roster_of(edited(WAYS["xlsx"], strict)) == ROSTER


@pytest.mark.parametrize("name", ["errors.ods", "errors.xlsx"])
def test_a_formula_that_failed_is_named(name):
    errors = [str(error) for error in read((SAVED / name).read_bytes()).errors]
    assert errors[0].startswith("Row 3: Level “#N/A”")
    assert errors[1].startswith("Row 4: Character “#DIV/0!”")


def test_a_formula_with_no_value_is_named():
    found = read(workbook([["Player", "Character", "Level"], ["A", "B", "=1+1"]]))
    assert "Its formulas, as in row 2, have no values" in str(found.problems[0])


def test_the_sheet_that_was_open_is_read():
    head = ["Player", "Character"]
    book = load_workbook(io.BytesIO(workbook([head, ["A", "Old"]], [head, ["A", "New"]])))
    book.active = 1
    book.save(file := io.BytesIO())
    assert "A,New" in roster_of(file.getvalue())


def far_corner():
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "Player", "x"
    book.save(file := io.BytesIO())
    return file.getvalue()


def repeated_rows():
    row = (
        b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        b'table:number-columns-repeated="90" office:value-type="string"><text:p>x</text:p>'
        b"</table:table-cell></table:table-row></table:table>"
    )
    return edited((SAVED / "log.ods").read_bytes(), lambda xml: xml.replace(b"</table:table>", row))


def one_text_in_many_cells():
    return workbook([["Player", "Character"], *[["x" * 30_000] * 20] * 40])


@pytest.mark.parametrize("make", [far_corner, repeated_rows, one_text_in_many_cells])
def test_a_small_workbook_that_would_fill_memory_is_refused(make):
    content = make()
    assert len(content) < 100_000
    with pytest.raises(Refusal, match="too many cells"):
        read(content)


@pytest.mark.parametrize("name", ["log.ods", "log.xls"])
def test_half_a_workbook_is_refused(name):
    with pytest.raises(Refusal, match="damaged"):
        read((SAVED / name).read_bytes()[:3_000])
