"""The readers, with no database."""

import contextlib
import csv
import datetime
import io
import itertools
import random
import tracemalloc
import zipfile

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from campaigns.exchange import files, reading, roster_file, spreadsheets
from campaigns.presenters.records import roster_rows
from rules.engine.dice import parse
from rules.engine.refusal import Refusal

from ..helpers import CASES
from ..server import starlite

LOG = (CASES / "log.csv").read_text(encoding="utf-8")
ROSTER = (CASES / "log.roster.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(LOG)))
HEAD = "Session,Outcome,Player,Character,Level,Sanity roll,Rest,Fate\n"


def read(content, **options):
    content = content if isinstance(content, bytes) else content.encode()
    return reading.read(content, reading.Options(**options))


def roster_of(content):
    found = read(content)
    assert found.errors == []
    return spreadsheets.write_csv(
        roster_file.write(roster_rows(found.campaigns[0]), with_class=False)
    )


def saved(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def each(column, change, rows=ROWS):
    i = rows[0].index(column)
    return [rows[0], *([*row[:i], change(row[i]), *row[i + 1 :]] for row in rows[1:])]


def workbook(*sheets):
    book = Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def first_rows_only():
    rows = [ROWS[0]]
    for above, row in itertools.pairwise(ROWS):
        rows.append([""] * 4 + row[4:] if above[0] == row[0] else row)
    return rows


def with_cell_types():
    rows = each("Date", datetime.datetime.fromisoformat)
    return [
        [int(c) if isinstance(c, str) and c.isdigit() else c or None for c in row] for row in rows
    ]


WORDS = {"success": "Won", "failure": "FAILED", "continues": "ongoing"}
HEADINGS = [
    "#",
    "DATE",
    "Title",
    "Result",
    "Played By",
    "PC",
    "class",
    "Lvl",
    "d20",
    "Rest (d4)",
    "Fate",
]
WAYS = {
    **{name: LOG.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "semicolons": saved(ROWS, delimiter=";"),
    "tabs": saved(ROWS, delimiter="\t"),
    "old line ends": saved(ROWS, lineterminator="\r"),
    "all quoted": saved(ROWS, quoting=csv.QUOTE_ALL),
    "a title": "sep=,\nOur log, by session\n,,,\n" + LOG,
    "blank rows": LOG.replace("\n", "\n\n,,\n"),
    "stray spaces": saved([[f" {cell}\xa0" for cell in row] for row in ROWS]),
    "spaces round quotes": LOG.replace(',"', ', "').replace('",', '" ,'),
    "decimals": saved(each("Level", "{}.0".format, each("Session", "{},00".format))),
    "other words": saved(each("Outcome", WORDS.get)),
    "other headings": saved([HEADINGS, *ROWS[1:]]),
    "other orders": saved([row[::-1] for row in [ROWS[0], *ROWS[:0:-1]]]),
    "first rows only": saved(first_rows_only()),
    "skipped numbers": saved(each("Session", lambda n: int(n) * 7)),
    "class with level": saved([[*row[:6], f"{row[6]} {row[7]}", *row[8:]] for row in ROWS]),
    "xlsx": workbook([["Notes"]], [["Our log"], [], *with_cell_types()]),
}
WAYS["other spellings"] = LOG.replace("Mara,Ka'Reth,Warrior,2", "MARA,ka’reth ,Warrior,2")


@pytest.mark.parametrize("way", WAYS)
def test_a_log_gives_the_same_roster_however_it_is_saved(way):
    assert roster_of(WAYS[way]) == ROSTER


@pytest.mark.parametrize("case", ["log", "open-table"])
def test_the_command_prints_the_cases_roster_and_stores_nothing(case, tmp_path):
    done = starlite("roster", CASES / f"{case}.csv", "--format", "csv", data=tmp_path / "data")
    assert (done.returncode, done.stdout) == (0, (CASES / f"{case}.roster.csv").read_text("utf-8"))
    assert not (tmp_path / "data").exists()


def test_the_command_names_every_bad_row(tmp_path):
    (file := tmp_path / "bad.csv").write_text(HEAD + "1,won,A,B,4\n1,won,A,C,1,21\n")
    with pytest.raises(CommandError, match=r"(?s)Row 2: Level “4”.*Row 3: Sanity roll “21”"):
        call_command("roster", file)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,,A,B\n1,,C,D", "Rows 2 and 3: Session 1 has no Outcome"),
        ("1,won,A,B\n1,lost,C,D", "Rows 2 and 3: Session 1 has more than one Outcome"),
        ("1,drawn,A,B", "Row 2: Outcome “drawn” should be success, failure or continues"),
        ("1,won,A,B\n,,a, b", "Rows 2 and 3: B is in session 1 twice"),
        ("2,won,A,B\n1,won,A,B,,,,dead", "Rows 3 and 2: B plays in session 2, but is dead"),
        ("1,won,A,B,1,0", "Row 2: Sanity roll “0” should be a whole number from 1 to 20"),
        ("1,won,A,B,1,19,0", "Row 2: Rest “0” is below 1"),
        ("1,won,A,B,1.5", "Row 2: Level “1.5”"),
        ("1.000,won,A,B", "Row 2: Session “1.000”"),
        ("1,won,A,B,1,18", "Row 2: B's 18 + level 1 + streak 1 is 20, which breaks"),
        ("1,won,A,B\nSession,Outcome,Player,Character,Class", "Row 3: This is another header"),
        ("1,won,A,#REF!", "Row 2: Character “#REF!” stands for something else"),
        (",won,A,B", "Row 2: It has no Session"),
        ("1,won,,B", "Row 2: It has no Player"),
        ("1,won", "Row 2: Nobody plays in session 1"),
        ("1,won,A,B,1,5,,,extra", "Row 2: It has more cells than the header"),
        (f"1,won,A,{'B' * 101}", "is over the limit of 100 characters"),
    ],
)
def test_errors_name_their_rows(rows, message):
    assert [error for error in read(HEAD + rows).errors if message in str(error)]


@pytest.mark.parametrize(
    ("rows", "warning", "roster"),
    [
        ("1,won,A,B,1,5,2", "which would hold", "A,B,1,resting,0,2,1,"),
        ("1,won,A,B,1,,3", "", "A,B,1,resting,0,3,1,"),
        ("1,lost,A,B,1,20,2", "No check is due", "A,B,1,ready,1,0,0,20"),
        ("1,continues,A,B,2,20,2", "No check is due", "A,B,2,ready,0,0,0,20"),
        ("1,won,A,B,1,20,,dead", "No check is due", "A,B,1,dead,0,0,0,"),
        ("1,won,A,B,2\n2,won,A,B", "", "A,B,2,ready,2,0,2,30"),
        ("1,won,A,B,1,20,2\n2,won,A,B,,19,1", "fielded anyway", "A,B,1,resting,0,3,2,"),
        ("1,won,A,B,1,20,40", "more than a d4", "A,B,1,resting,0,40,1,"),
        ("1,lost,A,B,2\n2,lost,,B,1", "goes down", "A,B,1,ready,2,0,0,25"),
        ('1,lost,"A, C",B', "one player", '"A, C",B,1,ready,1,0,0,20'),
        ("1,lost,Zoë,B\n1,,Zoe,B", "other than", "Zoe,B,1,ready,1,0,0,20\nZoë,B,1,ready,1,0,0,20"),
        ("0,won,A,B", "goes up by 1", "A,B,1,ready,1,0,1,20"),
        ("1,won,A,Zed\n1,,C,Zed", "", "A,Zed,1,ready,1,0,1,20\nC,Zed,1,ready,1,0,1,20"),
    ],
)
def test_what_is_odd_but_clear_is_read_with_a_warning(rows, warning, roster):
    assert roster_of(HEAD + rows).split("\n", 1)[1] == f"{roster}\n"
    problems = " ".join(map(str, read(HEAD + rows).problems))
    assert warning in problems if warning else not problems


def dates_of(*texts, **options):
    rows = [["Session", "Date", "Outcome", "Player", "Character"]]
    found = read(
        saved(rows + [[n, t, "lost", "A", "B"] for n, t in enumerate(texts, 1)]), **options
    )
    return [row["date"] and str(row["date"]) for row in found.campaigns[0]["sessions"]], found


@pytest.mark.parametrize(
    "text",
    [
        "2026-11-06",
        "2026/11/6",
        "6 Nov 2026",
        "November 6, 2026",
        "Fri 6th November 2026",
        "06-Nov-26",
        "2026-11-06T19:30:00Z",
        "46332",
        "20261106",
    ],
)
def test_dates_that_are_clear(text):
    dates, found = dates_of(text)
    assert (dates, found.unclear_date) == (["2026-11-06"], "")


def test_day_or_month_first_is_settled_by_the_file_or_else_asked():
    assert dates_of("6/11/2026", "13/11/2026")[0] == ["2026-11-06", "2026-11-13"]
    assert dates_of("11.06.26", "11.13.26")[0] == ["2026-11-06", "2026-11-13"]
    assert dates_of("6/11/2026", "5/5/2026")[1].unclear_date == "6/11/2026"
    assert dates_of("6/11/2026", date_order="month-first")[0] == ["2026-06-11"]
    dates, found = dates_of("6 Nov")
    assert (dates, "“6 Nov” is left empty" in str(found.problems[0])) == ([None], True)


def test_a_plain_roster():
    text = "Player;Name;Class;Status;Streak;Rest\nAda;Rook;Warrior 2;;3;\n"
    text += ";Pike;Lvl 3 mind mage;resting;0;2\nBo;Old;;died;;"
    assert roster_of(text).splitlines()[1:] == [
        "Ada,Pike,3,resting,0,2,0,",
        "Ada,Rook,2,ready,3,0,0,35",
        "Bo,Old,1,dead,0,0,0,",
    ]
    assert roster_of(ROSTER) == ROSTER
    noted = 'Player,Character,Sessions,Notes\nA,B,3,"One,\ntwo, three, four, five"'
    assert roster_of(noted).splitlines()[1:] == ["A,B,1,ready,0,0,0,15"]
    assert "Say for how many sessions" in str(
        read("Player,Character,Status\nA,B,resting").errors[0]
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"\xd0\xcf\x11\xe0", "old Excel"),
        (b"PK\x03\x04junk", "damaged"),
        (b'{"\\ud800": 1, "\\ud800": 2}', "“” is given twice"),
        (files.write_zip({"./a.json": b"{}"}), "a.json: this is not a character file"),
        (b'// Mine\n{"level": 1}', "isn't valid JSON at line 1"),
        (b'{"level": NaN}', "not a character file"),
        (b"just some words", "no header"),
        (HEAD, "nothing below the header"),
        ("Session,Player,Character\n1,A,B", "has no Outcome column"),
        ("Player,Character,Level,Lvl\nA,B,1,2", "both mean Level"),
        (HEAD + '1,won,A,"B\n2,won,A,C', "row 2 opens a quotation mark"),
        (HEAD + '1,won,A,B,1,1,,"x\n2,won,A,C,1,1,,y"\n', "row 2 opens a quotation mark"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def one_endless_row():
    sheet = b"<worksheet><sheetData><row>" + b"<c/>" * 500_000
    return files.write_zip({"[Content_Types].xml": b"", "xl/worksheets/sheet1.xml": sheet})


def zip_bomb(name):
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("[Content_Types].xml" if name.endswith("xml") else "README", "")
        with archive.open(name, "w") as member:
            for _ in range(101):
                member.write(b" " * files.MEGABYTE)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "limit", "megabytes"),
    [
        (lambda: zip_bomb("xl/sharedStrings.xml"), "100 MB", 1),
        (lambda: zip_bomb("campaign.json"), "100 MB", 1),
        (lambda: one_endless_row(), "too many cells", 2),
        (lambda: b"[" + b"{}," * 1_000_001, "1,000,000 entries", 8),
        (lambda: b"x" * (files.MAX_BYTES + 1), "20 MB", 1),
        (lambda: b'{"a":' * 900_000, "32 levels", 12),
        (lambda: (HEAD + "1,won,A,B\n" * 1_000_000).encode(), "50,000 rows", 25),
    ],
)
@pytest.mark.sweep
def test_past_a_limit_the_refusal_is_small_in_memory(make, limit, megabytes):
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match=limit):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < megabytes * files.MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_campaigns_limits_hold_for_an_import():
    with pytest.raises(Refusal, match="5,000 sessions"):
        read(HEAD + "".join(f"{n},won,A,B\n" for n in range(1, 5002)))


CHARACTER = (CASES / "sheets.json").read_text(encoding="utf-8")
SAMPLES = {
    "log": LOG.encode(),
    "roster": ROSTER.encode(),
    "xlsx": WAYS["xlsx"],
    "character": files.write_json(files.parse_json(CHARACTER)[0]["character"]),
}


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.sweep
def test_a_damaged_file_is_read_or_clearly_refused(sample):
    dice, refused = random.Random(sample), 0
    for _ in range(300):
        content = bytearray(SAMPLES[sample])
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(content))
            junk = dice.choice(
                [b'"', b",", b"\n", b"\0", b"\xff", b"-", b"9" * 30, b"", b"{", b"\\ud800"]
            )
            replaced = dice.choice([0, 1, 1, 20])
            if sample == "xlsx":
                replaced = len(junk)  # A zip whose length has changed can't be opened at all.
            content[at : at + replaced] = junk
        try:
            messages = [str(error) for error in read(bytes(content)).errors]
        except Refusal as refusal:
            messages = [str(refusal)]
        assert all(len(message.encode()) > 15 and message.endswith(".") for message in messages)
        refused += bool(messages)
    assert refused > 100


@settings(max_examples=300)
@given(st.lists(st.lists(st.text(max_size=8) | st.sampled_from(ROWS[1]), max_size=12), max_size=5))
def test_any_cells_under_a_good_header_are_read_or_refused(rows):
    with contextlib.suppress(Refusal):
        found = read(saved([ROWS[0], *rows]).encode(errors="replace"))
        assert found.errors or roster_rows(found.campaigns[0])


@settings(max_examples=500)
@given(st.text("0123456789dDkhlx×*+-−()% ", max_size=14) | st.text(max_size=10))
def test_any_dice_text_rolls_or_is_refused(text):
    with contextlib.suppress(Refusal):
        expression = parse(text)
        assert parse(str(expression)).total(int) == expression.roll(int).total
