import secrets
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from campaigns.exchange import site_files
from campaigns.exchange.paper import PAPERS
from rules.engine.sites.measures import DANGERS, SIZES, USUAL_DANGER, USUAL_SIZE

MAX_COUNT = 10_000


class Command(BaseCommand):
    help = "Rolls a Colossus to explore. Stores nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--seed", type=int, help="the same seed gives the same Colossus")
        parser.add_argument("--size", choices=SIZES, default=USUAL_SIZE, type=str.lower)
        parser.add_argument("--danger", choices=DANGERS, default=USUAL_DANGER, type=str.lower)
        parser.add_argument("--count", type=int, help="a JSON list, for this many seeds in a row")
        parser.add_argument(
            "--format", choices=site_files.FORMATS, help="default: the output's extension, or json"
        )
        parser.add_argument("--output", type=Path, help="write to this file")
        parser.add_argument("--paper", choices=PAPERS, default="a4", type=str.lower)

    def handle(
        self, *, seed: int | None, count: int | None, output: Path | None, **options: Any
    ) -> None:
        suffix = output.suffix.lower()[1:] if output else ""
        format = options["format"] or suffix or "json"
        seed = secrets.randbelow(site_files.SEEDS_HANDED_OUT) if seed is None else seed
        if format not in site_files.FORMATS:
            raise CommandError(f"“.{suffix}” isn't a format that we know. Give --format.")
        if not 0 <= seed <= site_files.MAX_SEED:
            raise CommandError(f"--seed runs from 0 to {site_files.MAX_SEED:,}.")
        if count is not None and not 1 <= count <= MAX_COUNT:
            raise CommandError(f"--count runs from 1 to {MAX_COUNT:,}.")
        if count is not None and format != "json":
            raise CommandError("--count gives a JSON list. For a map or a PDF, leave it out.")
        if format == "pdf" and not output and sys.stdout.isatty():
            raise CommandError("A PDF can't be shown here. Name a file for it with --output.")
        size, danger = options["size"], options["danger"]
        if count is None:
            content = site_files.colossus_file(seed, size, danger, format, options["paper"])
        else:
            seeds = range(seed, seed + count)
            content = site_files.as_json([site_files.colossus_data(n, size, danger) for n in seeds])
        try:
            if output:
                output.write_bytes(content)
            else:
                sys.stdout.buffer.write(content)
        except OSError as error:
            raise CommandError(f"{output or 'The output'}: {error.strerror}") from error
