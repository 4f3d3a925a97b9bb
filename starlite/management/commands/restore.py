import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command

from ... import data_folder
from ...database import backups
from ..base import SiteCommand


class Command(SiteCommand):
    help = "Replaces the whole site with a backup, after backing up what is there."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        self.require_own_folder()
        kept, key = backups.restore(file)
        is_other_key = key not in ("", settings.SECRET_KEY)
        if is_other_key and not os.environ.get("STARLITE_SECRET_KEY"):
            data_folder.keep_secret_key(key)
            settings.SECRET_KEY = key
            self.stdout.write("The backup's secret key is now this site's. Restart any server.")
        elif is_other_key:
            self.stderr.write(
                "STARLITE_SECRET_KEY isn't the backup's key, so everyone is signed out and guests "
                "can't reach their characters. To mend that, unset it and restore again."
            )
        elif not key:
            self.stderr.write(
                "That file holds no secret key. If it is another site's, copy that site's file "
                "secret-key into the data folder, or guests can't reach their characters."
            )
        if kept and kept.name.startswith(backups.DAMAGED):
            self.stderr.write("The database was damaged, and is set aside. Restart any server now.")
        call_command("migrate", verbosity=0, stdout=self.stdout)
        self.stdout.write(f"Restored {file}.")
        if kept:
            self.stdout.write(f"What was there is in {kept}.")
