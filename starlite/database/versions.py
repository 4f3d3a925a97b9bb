"""Which release a database belongs to."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError
from django.db.backends.base.base import BaseDatabaseWrapper as Connection
from django.db.migrations.loader import MigrationLoader

OUR_APPS = ("accounts", "campaigns", "rules")
_LOCK = 0x57A7_117E  # any number, so long as every server uses the same


def refuse_if_newer(loader: MigrationLoader, what: str = "The database") -> None:
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if ours := sorted(f"{app}.{name}" for app, name in unknown if app in OUR_APPS):
        raise CommandError(
            f"{what} is from a newer version of Star Lite (it has {ours[-1]}), and was left "
            "untouched. Install that version, or restore an older backup (on PostgreSQL, into an "
            "empty database)."
        )


def is_behind(loader: MigrationLoader) -> bool:
    return bool(loader.graph.nodes.keys() - loader.applied_migrations.keys())


@contextmanager
def one_server_at_a_time(connection: Connection) -> Iterator[None]:
    """Hold a lock, since servers that share a PostgreSQL database may start together."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    try:
        yield
    finally:
        if connection.is_usable():  # Otherwise the lock has gone with the connection.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK])
