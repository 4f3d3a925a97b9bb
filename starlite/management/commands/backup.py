from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from ...database import backups
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Writes the whole site to one file, and checks it. Safe while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        backups.back_up(file)
        self.stdout.write(f"Backed up to {file}, and checked. It holds every secret of the site.")
