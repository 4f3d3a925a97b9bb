"""Writing rows by plain SQL, where the ORM would take longer than the database does.

`bulk_create` spends nine tenths of its time making models and converting their values, inside its
transaction. Here that is `prepare`, which can be done before taking a lock.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

MOST_PARAMETERS = 10_000  # in one statement. SQLite takes 32,766.
_Row = TypeVar("_Row", bound=Model)


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in _fields(model)]


def prepare(model: type[Model], rows: Iterable[Mapping[str, Any]]) -> list[list[Any]]:
    """Return each row's values for `columns_of`, as the database takes them, defaults included."""
    connection, fields = connections[DEFAULT_DB_ALIAS], _fields(model)

    def value(field: "Field[Any, Any]", row: Mapping[str, Any]) -> Any:
        given = row[field.attname] if field.attname in row else field.get_default()
        return given if type(given) is int else field.get_db_prep_save(given, connection)

    return [[value(field, row) for field in fields] for row in rows]


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[int]:
    """Store rows that need no more converting, and return their keys."""
    connection, keys = connections[DEFAULT_DB_ALIAS], list[int]()
    quote, at_once = connection.ops.quote_name, MOST_PARAMETERS // len(columns)
    table, key = quote(model._meta.db_table), quote(str(model._meta.pk.column))
    names, places = ", ".join(map(quote, columns)), f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for start in range(0, len(rows), at_once):
            batch = rows[start : start + at_once]
            values = ", ".join([places] * len(batch))
            cursor.execute(
                f"INSERT INTO {table} ({names}) VALUES {values} RETURNING {key}",
                [value for row in batch for value in row],
            )
            keys += [pk for (pk,) in cursor.fetchall()]
    return keys


def insert_row(row: _Row) -> _Row:
    """Store a new row that has no field which fills itself in. It is for what every roll writes."""
    model = type(row)
    [row.pk] = insert(model, columns_of(model), prepare(model, [vars(row)]))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update_row(row: Model, values: Mapping[str, Any]) -> None:
    """Store these values in a row, and leave our copy alone. It is for what every tap writes."""
    connection, meta = connections[DEFAULT_DB_ALIAS], row._meta
    quote, fields = connection.ops.quote_name, [f for f in meta.fields if f.name in values]
    changes = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    stored = [field.get_db_prep_save(values[field.name], connection) for field in fields]
    with connection.cursor() as cursor:
        table, key = quote(meta.db_table), quote(str(meta.pk.column))
        cursor.execute(f"UPDATE {table} SET {changes} WHERE {key} = %s", [*stored, row.pk])


def set_column(model: type[Model], column: str, pairs: Sequence[tuple[int, int]]) -> None:
    """Store a number in each of these rows. A pair is the number and then the row's key."""
    connection = connections[DEFAULT_DB_ALIAS]
    names = (model._meta.db_table, column, str(model._meta.pk.column))
    table, column, key = map(connection.ops.quote_name, names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {table} SET {column} = %s WHERE {key} = %s", pairs)


def _fields(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.fields if field is not model._meta.auto_field]
