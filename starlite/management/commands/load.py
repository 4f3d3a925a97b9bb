from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from campaigns.actions import imports, people
from campaigns.exchange import reading, seats
from rules.engine.refusal import Refusal

from ..base import SiteCommand


class Command(SiteCommand):
    help = "Imports a Star Lite file or zip of any size, for an account on this site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--user", required=True, help="the account that gets it")

    def handle(self, *, file: Path, user: str, **_: Any) -> None:
        self.require_current_database()
        person = people.person_for(self.account_called(user))
        try:
            content = file.read_bytes()
            found = reading.read_without_limits(content)
            campaigns = list(map(seats.owned_from, found.campaigns, found.seats))
            characters = [character.to_store() for character in found.characters]
            upload = imports.note_upload(person, file.name, content)
            for _progress in imports.import_upload(person, upload, campaigns, characters):
                pass
        except Refusal as refusal:
            raise CommandError(f"{file}: {refusal}") from refusal
        for problem in found.problems:
            self.stderr.write(f"{file}: {problem}")
        self.stdout.write(f"Imported for {person.name}: {upload.result_url}")
