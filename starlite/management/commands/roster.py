import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaigns.exchange import files, reading, roster_file, spreadsheets
from campaigns.models import Campaign
from campaigns.presenters.records import roster_rows
from rules.engine import fold
from rules.engine.refusal import Refusal


class Command(BaseCommand):
    help = "Prints the roster that a session log, roster or campaign file leads to. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--format", choices=["table", "csv"], default="table")
        parser.add_argument(
            "--open-table",
            action="store_true",
            help="rest runs down only with the sessions that its player attends",
        )
        parser.add_argument(
            "--outcome",
            choices=[fold.SUCCESS, fold.FAILURE],
            default=fold.SUCCESS,
            help="for the sessions of an attendance grid that gives no outcomes",
        )

    def handle(
        self, *, file: Path, format: str, open_table: bool, outcome: str = fold.SUCCESS, **_: Any
    ) -> None:
        kind = Campaign.Kind.OPEN if open_table else Campaign.Kind.REGULAR
        options = reading.Options(kind=kind, outcome=outcome)
        try:
            with file.open("rb") as source:
                found = reading.read(source.read(files.MAX_BYTES + 1), options)
        except Refusal as refusal:
            raise CommandError(f"{file}: {refusal}") from refusal
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from error
        if found.errors:
            raise CommandError("\n".join(f"{file}: {problem}" for problem in found.errors))
        if len(found.campaigns) != 1:
            raise CommandError(f"{file}: give one campaign or log. For characters, use `sheet`.")
        for problem in found.problems:
            self.stderr.write(f"{file}: {problem}")
        table = roster_file.write(roster_rows(found.campaigns[0]), with_class=False)
        text = spreadsheets.write_csv(table) if format == "csv" else _aligned(table)
        if hasattr(self.stdout._out, "buffer") and self.stdout._out is sys.stdout:
            sys.stdout.buffer.write(
                text.encode()
            )  # the same bytes, whatever the terminal's code page
        else:
            self.stdout.write(text, ending="")


def _aligned(table: spreadsheets.Table) -> str:
    rows = [["" if cell is None else str(cell) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(lines) + "\n"
