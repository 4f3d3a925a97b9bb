"""Any file that can be imported, and what it leads to. Pages and commands both use this."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from rules.engine.house_rules import SESSIONS_ATTENDED
from rules.engine.refusal import Refusal

from ..models import Campaign, Player
from ..queries.records import Records, blank_row, check_limits
from . import campaign_file, character_file, columns, files, roster_file, spreadsheets
from .character_file import CharacterFile
from .ledger import Column, Ledger, Problem
from .log_reader import add_nights
from .log_sessions import read_nights

LOG, ROSTER, OWN_FILES = "session log", "roster", "Star Lite file"
IN_CAMPAIGNS = "in campaigns"  # the folder for characters that a campaign file beside it holds
_OTHER_KINDS = {b"%PDF": "a PDF", b"\xd0\xcf\x11\xe0": "an old Excel workbook, or has a password"}


@dataclass(frozen=True)
class Options:
    name: str = "Imported campaign"
    kind: str = Campaign.Kind.REGULAR
    owner: str = ""  # the name for the referee's seat
    date_order: str = ""
    renumber: bool = False


@dataclass
class Reading:
    kind: str
    campaigns: list[Records] = field(default_factory=list)
    characters: list[CharacterFile] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unclear_date: str = ""
    levels: dict[int, int] = field(default_factory=dict)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]


def read(content: bytes, options: Options, onto: Records | None = None) -> Reading:
    """`onto` is the log of the campaign that a spreadsheet is to be added to."""
    files.check_size(content)
    for mark, what in _OTHER_KINDS.items():
        if content.startswith(mark):
            raise Refusal(f"the file is {what}. Save it as XLSX or CSV.")
    if files.is_zip(content):
        return _archive(content, options, onto)
    text, encoding = files.decode(content)
    if not text.strip():
        raise Refusal("the file is empty.")
    if text.lstrip()[0] == "{" or "".join(text[:200].split())[:2] in ("[{", "[[", "[]"):
        return _own_file(files.parse_json(text), Reading(OWN_FILES))
    return _spreadsheet(spreadsheets.read_text(text, encoding), options, onto)


def _archive(content: bytes, options: Options, onto: Records | None) -> Reading:
    reading = Reading(OWN_FILES)
    with files.open_zip(content) as archive:
        if "[Content_Types].xml" in archive.namelist():
            return _spreadsheet(spreadsheets.read_workbook(content, archive), options, onto)
        for member in archive.infolist():
            path = PurePosixPath(member.filename)
            if path.suffix == ".json" and IN_CAMPAIGNS not in path.parts and path.name[0] != ".":
                with archive.open(member) as packed:  # reading by size stops a lying header
                    text = files.decode(packed.read(member.file_size))[0]
                try:
                    _own_file(files.parse_json(text), reading)
                except Refusal as refusal:
                    raise Refusal(f"{path}: {refusal}") from refusal
                if len(reading.characters) > character_file.MAX_CHARACTERS:
                    raise Refusal(
                        f"it is over the limit of {character_file.MAX_CHARACTERS:,} characters."
                    )
    if not reading.campaigns and not reading.characters:
        raise Refusal("the file holds no Star Lite files, and isn't XLSX. Save it as XLSX or CSV.")
    return reading


def _own_file(data: Any, reading: Reading) -> Reading:
    if isinstance(data, dict) and data.get("format") == campaign_file.FORMAT:
        reading.campaigns.append(campaign_file.read(data))
    else:
        found = character_file.from_data(data)
        reading.characters += found.characters
        reading.problems += [
            Problem((), text[0].upper() + text[1:], False) for text in found.warnings
        ]
    return reading


def _spreadsheet(grid: spreadsheets.Grid, options: Options, onto: Records | None) -> Reading:
    ledger, unclear = Ledger(onto or _new_campaign(options)), ""
    for notice in grid.notices:
        ledger.warn([], notice)
    if not grid.rows:
        raise Refusal(f"there is nothing below the header, in row {grid.header_row}.")
    # A numbered list has a column headed "#", and is no log for that.
    is_log = columns.is_log(
        {
            m
            for cell in grid.header
            if (m := columns.meaning_of(cell)) != "Session" or not columns.is_weak(cell)
        }
    )
    if is_log:
        nights, unclear = read_nights(grid, ledger, options.date_order)
        check_limits(ledger.records | {"sessions": nights})
        if nights and all(night.outcome for night in nights):
            add_nights(nights, ledger, renumber=options.renumber)
    else:
        roster_file.read(grid, ledger)
    check_limits(ledger.records)
    problems = sorted(ledger.problems, key=lambda problem: (not problem.is_error, problem.rows))
    kind = LOG if is_log else ROSTER
    return Reading(kind, [ledger.records], [], ledger.columns, problems, unclear, ledger.levels)


def _new_campaign(options: Options) -> Records:
    rules = {"rest_counts": SESSIONS_ATTENDED} if options.kind == Campaign.Kind.OPEN else {}
    campaign = {"id": -1, "name": options.name, "kind": options.kind, "house_rules": rules}
    owner = blank_row("players") | {"id": -1, "name": options.owner, "role": Player.Role.OWNER}
    return {"campaign": [blank_row("campaign") | campaign], "players": [owner]}
