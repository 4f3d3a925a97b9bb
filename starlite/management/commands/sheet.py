import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaigns.exchange import character_file, sheet_formats
from campaigns.presenters.sheet import present_build
from rules.engine.refusal import Refusal


class Command(BaseCommand):
    help = "Prints the sheet for a character file, or for a list of them. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--format", choices=sheet_formats.WRITERS, default="md")
        parser.add_argument("--output", type=Path, help="write to this file")

    def handle(self, *, file: Path, format: str, output: Path | None, **_: Any) -> None:
        try:
            with file.open("rb") as source:
                found = character_file.read(source)
            sheets = [present_build(c.build(), off_book=c.off_book) for c in found.characters]
            content = sheet_formats.WRITERS[format](sheets if found.is_list else sheets[0])
            for warning in found.warnings:
                self.stderr.write(f"{file}: {warning}")
            if output:
                output.write_bytes(content)
            else:
                sys.stdout.buffer.write(content)
        except Refusal as refusal:
            raise CommandError(f"{file}: {refusal}") from refusal
        except OSError as error:
            raise CommandError(f"{error.filename or file}: {error.strerror}") from error
