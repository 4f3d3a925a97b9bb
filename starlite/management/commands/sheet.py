import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaigns.exchange import character_file, files, pack_file, sheet_formats
from campaigns.exchange.paper import PAPERS, blank_pdf
from campaigns.presenters.sheet import present_sheet
from rules.engine.house_rules import HouseRules
from rules.engine.packs.compiling import rulebook_of
from rules.engine.packs.contradictions import against_house_rules
from rules.engine.packs.doubts import guesses
from rules.engine.packs.editing import Packs
from rules.engine.packs.faults import refuse_any
from rules.engine.packs.versions import with_packs
from rules.engine.refusal import Refusal


class Command(BaseCommand):
    help = "Prints the sheet for a character file, or for a list of them. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?")
        parser.add_argument(
            "--format",
            choices=sheet_formats.CONTENT_TYPES,
            help="default: the output's extension, or md",
        )
        parser.add_argument("--output", type=Path, help="write to this file")
        parser.add_argument("--paper", choices=PAPERS, default="a4", type=str.lower)
        parser.add_argument("--private", action="store_true", help="include private notes")
        parser.add_argument(
            "--pack",
            type=Path,
            action="append",
            default=[],
            help="play by this pack file's rules too; give it again for each further pack",
        )
        parser.add_argument("--blank", action="store_true", help="a blank PDF sheet, from no file")

    def handle(
        self, *, file: Path | None, output: Path | None, blank: bool, **options: Any
    ) -> None:
        if blank == bool(file):
            raise CommandError("Give either a character file or --blank.")
        suffix = output.suffix.lower()[1:] if output else ""
        format = options["format"] or suffix or ("pdf" if blank else "md")
        if format not in sheet_formats.CONTENT_TYPES:
            raise CommandError(f"“.{suffix}” isn't a format that we know. Give --format.")
        if blank and format != "pdf":
            raise CommandError("The blank sheet is a PDF.")
        if format == "pdf" and not output and sys.stdout.isatty():
            raise CommandError("A PDF can't be shown here. Name a file for it with --output.")
        try:
            paper, private = options["paper"], options["private"]
            packs, rules = self.rules(options["pack"])
            content = (
                self.sheets(file, format, paper, private, packs, rules)
                if file
                else blank_pdf(paper)
            )
            if output:
                output.write_bytes(content)
            else:
                sys.stdout.buffer.write(content)
        except Refusal as refusal:
            raise CommandError(f"{file}: {refusal}") from refusal
        except OSError as error:
            raise CommandError(f"{error.filename or file}: {error.strerror}") from error

    def rules(self, paths: list[Path]) -> tuple[Packs, HouseRules]:
        """Return the packs in these files, and their house rules. Each may build on the last."""
        packs: Packs = ()
        settings: dict[str, Any] = {}
        for path in map(Path, paths):
            try:
                with path.open("rb") as source:
                    offer, notices = pack_file.read(source.read(files.MAX_BYTES + 1))
                if any(p.id == offer.packs[-1].id and p != offer.packs[-1] for p in packs):
                    raise Refusal(f"an earlier pack has the id “{offer.packs[-1].id}” too.")
                packs, settings = (
                    with_packs(packs, offer.packs),
                    settings | offer.extras.house_rules,
                )
                rulebook, rules = rulebook_of(packs), HouseRules.of(settings)
                rules.check()
                refuse_any(against_house_rules(rulebook, rules))
            except Refusal as refusal:
                raise CommandError(f"{path}: {refusal}") from refusal
            for notice in notices:
                self.stderr.write(f"{path}: {notice}")
        for guess in guesses(rulebook_of(packs)):
            self.stderr.write(guess)
        return packs, HouseRules.of(settings)

    def sheets(
        self, file: Path, format: str, paper: str, private: bool, packs: Packs, rules: HouseRules
    ) -> bytes:
        with file.open("rb") as source:
            found = character_file.read(source, packs)
        for warning in found.warnings:
            self.stderr.write(f"{file}: {warning}")
        for character in found.characters:
            if not character.character_class:
                raise Refusal(f"{character.name} is name only, so there is no sheet yet.")
        sheets = [present_sheet(c.kit(rules), c.life(private=private)) for c in found.characters]
        return sheet_formats.write(sheets if found.is_list else sheets[0], format, paper)
