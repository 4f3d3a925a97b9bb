"""Copying a whole site between SQLite and PostgreSQL, at whatever version it has."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

BATCH = 500
_ALIAS = "file"
_NOT_MODELS = ("cache", "django_migrations")


@contextmanager
def connect_to(file: Path) -> Iterator[Connection]:
    settings = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    connections.settings[_ALIAS] = connections.configure_settings(settings)[DEFAULT_DB_ALIAS]
    try:
        yield connections[_ALIAS]
    finally:
        connections[_ALIAS].close()
        del connections[_ALIAS], connections.settings[_ALIAS]


def copy_site(source: Connection, target: Connection) -> None:
    """Give the empty target the source's tables, and then its rows."""
    loader = MigrationLoader(source)
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    executor = MigrationExecutor(target)
    models = executor.migrate(applied, executor.migration_plan(applied)).apps.get_models(True)
    with target.constraint_checks_disabled(), atomic(target), target.cursor() as cursor:
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(model: Any, source: Connection, target: Connection) -> None:
    """By plain SQL, since saving a model would stamp it with the time."""
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    names = ", ".join(quote(field.column) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})"
    table = model._base_manager.using(source.alias).order_by("pk")
    rows = table.values_list(*(field.attname for field in fields)).iterator(BATCH)
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH)):
            values = [
                [
                    field.get_db_prep_save(value, target)
                    for field, value in zip(fields, row, strict=True)
                ]
                for row in batch
            ]
            cursor.executemany(statement, values)
    if table.count() != table.using(target.alias).count():
        raise CommandError(f"The table {model._meta.db_table} wasn't copied whole.")


def drop_site(connection: Connection) -> None:
    """From PostgreSQL. Any tables that aren't ours are left."""
    prefixes = tuple(f"{app}_" for app in MigrationLoader(None).migrated_apps)
    named = (*_NOT_MODELS, "django_admin_log", "django_content_type", "django_session")
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes) or table in named:
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")


def atomic(connection: Connection) -> Any:
    return transaction.atomic(using=connection.alias)
