from typing import Any

from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.loader import MigrationLoader

from ...database import backups, versions
from ..base import SiteCommand


class Command(SiteCommand, migrate.Command):
    help = "Brings the database up to this version, after backing it up."

    def handle(self, *args: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        with versions.one_server_at_a_time(connection):
            versions.refuse_if_newer(loader := MigrationLoader(connection))
            only_looking = options["plan"] or options["check_unapplied"]
            changes = (versions.is_behind(loader) or options["migration_name"]) and not only_looking
            if changes and connection.alias == DEFAULT_DB_ALIAS and backups.has_data():
                # There is one backup for each version, so that a migration that keeps failing can't
                # push out the backup from before it.
                version = f"{len(loader.applied_migrations):04}"
                file = backups.back_up_as("before-migration", label=version)
                self.stdout.write(f"Backed up to {file}")
            super().handle(*args, **options)
