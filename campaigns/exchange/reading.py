"""Any file that can be imported, and what it leads to. Pages and commands both use this."""

import re
import zipfile
from collections.abc import Set
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from django.utils.text import capfirst

from rules.engine import fold
from rules.engine.house_rules import SESSIONS_ATTENDED
from rules.engine.packs import pack
from rules.engine.refusal import Refusal
from rules.engine.words import counted, listed

from ..models import Campaign, Player
from ..queries.records import Records, blank_row, check_limits
from . import (
    archives,
    attendance_grid,
    campaign_file,
    character_file,
    columns,
    files,
    roster_file,
    seats,
    spreadsheets,
    workbooks,
)
from .attendance_grid import SessionColumn
from .character_file import CharacterFile
from .ledger import Column, Ledger, Problem
from .log_reader import add_nights
from .log_sessions import read_nights

LOG, ROSTER, OWN_FILES = "session log", "roster", "Star Lite file"
ATTENDANCE = "roster with attendance"
IN_CAMPAIGNS = archives.IN_CAMPAIGNS
# A wiki's text may begin with `{|`, `{{` or `[[`, too. JSON under a comment is still meant as JSON.
_JSON = re.compile(r"\s*+(?://.*+\s++)?(?:\{(?![|{])|\[\s*(?:[{\]]|\[(?![^\W\d])))")
_FENCED = re.compile(r"\s*```\w*(\s.*)```\s*", re.S)  # as a chat program shows a file


@dataclass(frozen=True)
class Options:
    name: str = "Imported campaign"
    kind: str = Campaign.Kind.REGULAR
    owner: str = ""  # the name for the referee's seat
    date_order: str = ""
    renumber: bool = False
    outcome: str = fold.SUCCESS  # for the sessions of an attendance grid that gives none


@dataclass
class Reading:
    kind: str
    campaigns: list[Records] = field(default_factory=list)
    characters: list[CharacterFile] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unclear_date: str = ""
    levels: dict[int, int] = field(default_factory=dict)
    lacks_outcomes: bool = False
    seats: list[int] = field(default_factory=list)  # for each campaign file, its exporter's

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]


def read(content: bytes, options: Options, onto: Records | None = None) -> Reading:
    """Read a file of any kind that can be imported.

    `onto` is the log of the campaign that a spreadsheet is to be added to.
    """
    files.check_size(content)
    if content.startswith(b"%PDF"):
        raise Refusal("the file is a PDF. Save it as XLSX or CSV.")
    if content.startswith(workbooks.OLD_EXCEL):
        return _spreadsheet(spreadsheets.read_workbook(content), options, onto)
    allowance = files.Allowance.for_upload(len(content))
    if files.is_zip(content):
        with files.open_zip(content) as archive:
            if workbooks.is_workbook(archive):
                return _spreadsheet(spreadsheets.read_workbook(content, archive), options, onto)
            return _own_archive(archive, allowance, is_limited=True)
    text, encoding = files.decode(content)
    if not text or text.isspace():
        raise Refusal("the file is empty.")
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if _JSON.match(text):
        return _own_file(files.parse_json(text, allowance), encoding, allowance)
    return _spreadsheet(spreadsheets.read_text(text, encoding), options, onto)


def read_without_limits(content: bytes) -> Reading:
    """Return what a Star Lite file of any size holds. It is for files that a host trusts."""
    allowance = files.Allowance()
    if files.is_zip(content):
        with files.open_zip(content, any_size=True) as archive:
            return _own_archive(archive, allowance, is_limited=False)
    text, encoding = files.decode(content)
    return _own_file(files.parse_json(text, allowance), encoding, allowance)


def _own_archive(
    archive: zipfile.ZipFile, allowance: files.Allowance, *, is_limited: bool
) -> Reading:
    whole, copied = Reading(OWN_FILES), archives.copied_characters(archive)
    for member in archives.own_files(archive):
        path = PurePosixPath(member.filename)
        try:
            part = _own_file(*archives.load(archive, member, allowance), allowance, copied)
        except Refusal as refusal:
            raise Refusal(f"{path}: {refusal}") from refusal
        whole.campaigns += part.campaigns
        whole.seats += part.seats
        whole.characters += part.characters
        whole.problems += [each._replace(text=f"{path}: {each.text}") for each in part.problems]
        if is_limited and len(whole.characters) > files.MAX_MEMBERS:
            raise Refusal(f"it is over the limit of {files.MAX_MEMBERS:,} characters.")
        if is_limited and len(whole.campaigns) > archives.MAX_CAMPAIGNS:
            raise Refusal(f"it is over the limit of {archives.MAX_CAMPAIGNS:,} campaigns.")
    if not whole.campaigns and not whole.characters:
        raise Refusal(
            "the zip holds no Star Lite files, and is no workbook. If a spreadsheet is in it, "
            "unpack that first."
        )
    return whole


def _own_file(
    data: Any, encoding: str, allowance: files.Allowance, copied: Set[str] = frozenset()
) -> Reading:
    """Read a campaign file or a character file.

    `copied` names the characters that have a file of their own beside this one.
    """
    reading, notices = Reading(OWN_FILES), files.encoding_notices(encoding)
    if isinstance(data, dict) and data.get("format") == pack.FORMAT:
        raise Refusal("this is a pack. Import it into a campaign, under Manage: Your own rules.")
    if isinstance(data, dict) and data.get("format") == campaign_file.FORMAT:
        records = campaign_file.read(data, allowance)
        seat = data.get("seat") or seats.seat_with_characters(records, copied)
        reading.campaigns, reading.seats = [records], [seat or seats.owners_seat(records)]
        notices += campaign_file.tell_omissions(data.get("omitted", []))
    else:
        found = character_file.from_data(data)
        reading.characters = found.characters
        notices += found.warnings
    reading.problems = [Problem((), capfirst(text), False) for text in notices]
    return reading


def _spreadsheet(grid: spreadsheets.Grid, options: Options, onto: Records | None) -> Reading:
    ledger = Ledger(onto or _new_campaign(options))
    for notice in grid.notices:
        ledger.warn([], notice)
    if not grid.rows:
        raise Refusal(f"there is nothing below the header, in row {grid.header_row}.")
    sessions = attendance_grid.session_columns(grid)
    if _is_log(grid.header, sessions):
        reading = _log(grid, ledger, options)
    elif sessions:
        reading = _attendance(grid, sessions, ledger, options)
    else:
        roster_file.read(grid, ledger)
        reading = Reading(ROSTER)
    check_limits(ledger.records)
    if ignored := [f"“{column.heading}”" for column in ledger.columns if not column.meaning]:
        ledger.warn([], f"Ignored: {listed(ignored)}.")
    problems = sorted(ledger.problems, key=lambda problem: (not problem.is_error, problem.rows))
    return replace(
        reading,
        campaigns=[ledger.records],
        columns=ledger.columns,
        problems=problems,
        levels=ledger.levels,
    )


def _is_log(header: list[str], sessions: list[SessionColumn]) -> bool:
    """Return whether a header is a log's.

    A column headed "#" isn't enough, since any numbered list has one.
    """
    others = set(header) - {session.heading for session in sessions}
    return columns.is_log(
        {
            meaning
            for cell in others
            if (meaning := columns.meaning_of(cell)) != "Session" or not columns.is_weak(cell)
        }
    )


def _log(grid: spreadsheets.Grid, ledger: Ledger, options: Options) -> Reading:
    nights, unclear = read_nights(grid, ledger, options.date_order)
    check_limits(ledger.records | {"sessions": nights})
    if nights and all(night.outcome for night in nights):
        add_nights(nights, ledger, renumber=options.renumber)
    return Reading(LOG, unclear_date=unclear)


def _attendance(
    grid: spreadsheets.Grid, sessions: list[SessionColumn], ledger: Ledger, options: Options
) -> Reading:
    grid = attendance_grid.without_session_rows(grid, sessions, ledger)
    cast = roster_file.read_cast(grid, ledger)
    headings = {session.heading[:40] for session in sessions}
    ledger.columns = [
        column._replace(meaning="A session") if column.heading in headings else column
        for column in ledger.columns
    ]
    nights, unclear = attendance_grid.read_nights(sessions, cast, ledger, options.date_order)
    undecided = [night for night in nights if not night.outcome]
    for night in undecided:
        night.outcome = options.outcome
    if undecided:
        ledger.warn(
            [],
            f"The grid gives no outcome for {counted(len(undecided), 'session')}, so each is taken "
            f"as a {options.outcome}. To say how each ended, add a row labelled Outcome.",
        )
    if nights:
        add_nights(nights, ledger, renumber=options.renumber)
    roster_file.set_standings([part for part in cast if part.character["id"] < 0], ledger)
    return Reading(ATTENDANCE, unclear_date=unclear, lacks_outcomes=bool(undecided))


def _new_campaign(options: Options) -> Records:
    rules = {"rest_counts": SESSIONS_ATTENDED} if options.kind == Campaign.Kind.OPEN else {}
    campaign = {"id": -1, "name": options.name, "kind": options.kind, "house_rules": rules}
    owner = blank_row("players") | {"id": -1, "name": options.owner, "role": Player.Role.OWNER}
    return {"campaign": [blank_row("campaign") | campaign], "players": [owner]}
