import os
import sqlite3
from pathlib import Path
from typing import Any

from django import db
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db.migrations.loader import MigrationLoader

from ..accounts.models import User
from ..accounts.usernames import accounts_named, is_spelled
from ..database.versions import is_behind, refuse_if_newer


class SiteCommand(BaseCommand):
    """A command that tells of a fault in the disk or the database in a line, not a traceback."""

    requires_system_checks: Any = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (db.DatabaseError, sqlite3.DatabaseError) as error:
            advice = "Check DATABASE_URL, and that its server is running."
            if db.connection.vendor == "sqlite":
                advice = (
                    f"Check that {db.connection.settings_dict['NAME']} and its folder can be "
                    "written to, and that the disk has room. If it is damaged, restore a backup."
                )
            first_line, _, _ = str(error).strip().partition("\n")
            raise CommandError(f"The database failed: {first_line}. {advice}") from error
        except OSError as error:
            raise CommandError(f"{error.filename or 'A file'}: {error.strerror}") from error

    def require_own_folder(self) -> None:
        """Refuse to run as root in another user's folder, where root's files would stop backups."""
        if (
            hasattr(os, "geteuid")
            and os.geteuid() == 0
            and (folder := Path(settings.DATA)).stat().st_uid
        ):
            raise CommandError(f"Run this as the user who owns {folder}, with sudo -u.")

    def account_called(self, username: str) -> User:
        accounts = accounts_named(username)
        if not accounts:
            raise CommandError(f"There is no account called “{username}”.")
        if len(accounts) > 1 and not is_spelled(accounts[0], username):
            names = " or ".join(user.username for user in accounts)
            raise CommandError(f"That could be {names}. Type the one that you mean exactly.")
        return accounts[0]

    def print_link(self, path: str) -> None:
        if not settings.PUBLIC_URL:
            self.stderr.write(
                "STARLITE_URL isn't set, so correct the start of this link if need be."
            )
        self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + path)

    def require_current_database(self) -> None:
        refuse_if_newer(loader := MigrationLoader(db.connection))
        if not loader.applied_migrations:
            raise CommandError(
                "There is no site here yet. Check STARLITE_DATA, or run `starlite serve`."
            )
        if is_behind(loader):
            raise CommandError(
                "The database isn't set up for this version. Run `starlite migrate`."
            )
