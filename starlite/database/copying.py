"""Copying a whole site between SQLite and PostgreSQL, at whatever version it has."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, OperationalError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

BATCH = 500
SURE_SIGN = "campaigns_person"  # a table that every version of the site has
_NOT_MODELS = ("cache", "django_migrations")
# An action takes its first locks in these, in this order, so locking them first lets it finish.
_LOCKED_FIRST = ("campaigns_receipt", "campaigns_campaign", "campaigns_person")
_TRIES_TO_LOCK = 120  # of half a second each


@contextmanager
def connect_to(file: Path) -> Iterator[Connection]:
    alias = str(file)
    settings = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    connections.settings[alias] = connections.configure_settings(settings)[DEFAULT_DB_ALIAS]
    try:
        yield connections[alias]
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def copy_site(source: Connection, target: Connection) -> None:
    """Give the empty target the source's tables, and then its rows."""
    applied, executor = MigrationLoader(source).applied_migrations, MigrationExecutor(target)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in whole if (step[0].app_label, step[0].name) in applied]
    models = executor.migrate(list(applied), plan).apps.get_models(include_auto_created=True)
    with (
        target.constraint_checks_disabled(),
        transaction.atomic(target.alias),
        target.cursor() as cursor,
    ):
        if target.vendor == "postgresql":
            # The migrations have made some of the constraints immediate.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(model: Any, source: Connection, target: Connection) -> None:
    """Copy a table's rows by plain SQL, since saving a model would stamp it with the time."""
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


def _tables_of_site(connection: Connection) -> set[str]:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    return (ours | set(_NOT_MODELS)) & set(connection.introspection.table_names())


def lock_site(connection: Connection) -> None:
    """Keep everyone else out of the site's PostgreSQL tables until this transaction ends.

    A request may hold one table and be waiting for another that is locked here already. So each
    try gives way before PostgreSQL would call that a deadlock and fail one of the two.
    """
    present = set(_tables_of_site(connection))
    first = [name for name in _LOCKED_FIRST if name in present]
    tables = first + sorted(present.difference(first))
    if not tables:
        return
    names = ", ".join(map(connection.ops.quote_name, tables))
    for _ in range(_TRIES_TO_LOCK):
        try:
            with transaction.atomic(connection.alias), connection.cursor() as cursor:
                cursor.execute("SET LOCAL statement_timeout = '500ms'")
                cursor.execute(f"LOCK TABLE {names} IN ACCESS EXCLUSIVE MODE")
                cursor.execute("SET LOCAL statement_timeout TO DEFAULT")
        except OperationalError:
            if not connection.is_usable():
                raise
        else:
            return
    raise CommandError("The site was too busy, so nothing was changed. Stop it, and try again.")


def drop_site(connection: Connection) -> None:
    """Drop the site's tables from a PostgreSQL database, and leave any that aren't ours."""
    present = _tables_of_site(connection)
    if present and SURE_SIGN not in present:
        raise CommandError(
            f"That database has the table {min(present)}, but no Star Lite site. It may be another "
            "program's, so nothing was changed. Set DATABASE_URL to an empty database."
        )
    with connection.cursor() as cursor:
        for table in present:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
