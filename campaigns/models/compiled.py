"""Queries that are turned into SQL once, and not at every request.

The ORM takes ten times as long to write an everyday query as the database takes to answer it. So
the queries of the commonest pages are written like this, and give a list:

    @compiled
    def _rolls_since(campaign: Campaign, since: datetime, *, most: int) -> QuerySet[Roll]:
        return Roll.objects.filter(campaign=campaign, created__gt=since)[:most]

The function is called once, with stand-ins for its positional arguments, so it may only hand those
to the ORM, and mustn't read the clock. Keyword arguments and None arrive as they are, and each
combination of them is compiled apart. No rows are ever remembered.
"""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import Expression, Model, QuerySet, query

_Arguments = ParamSpec("_Arguments")
_Row = TypeVar("_Row")
LONGEST_LIST = 32  # Each length is compiled apart, so a longer list is left to the ORM.
_FIELDS: dict[type, Any] = {
    int: models.BigIntegerField,
    float: models.FloatField,
    str: models.CharField,
    datetime.datetime: models.DateTimeField,
}


class Compiled(Generic[_Arguments, _Row]):
    def __init__(self, build: Callable[_Arguments, QuerySet[Any, _Row]]) -> None:
        self.build: Any = build
        self.statements: dict[object, _Statement] = {}
        update_wrapper(self, build)

    def __call__(self, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> list[_Row]:
        if any(isinstance(each, list) and len(each) > LONGEST_LIST for each in args):
            return list(self.build(*args, **kwargs))
        values = [value.pk if isinstance(value, Model) else value for value in _flat(args)]
        lengths = [len(each) if isinstance(each, list) else None for each in args]
        shape = (*map(type, values), *lengths, *kwargs.items())
        if (statement := self.statements.get(shape)) is None:
            statement = _Statement(self.build(*_stand_ins(values, lengths), **kwargs))
            self.statements[shape] = statement
        return statement.run(values, [each for each in args if isinstance(each, Model)])

    def first(self, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Row | None:
        """Return the first row, if any. It is for the query itself to ask for no more."""
        return next(iter(self(*args, **kwargs)), None)


def compiled(build: Callable[_Arguments, QuerySet[Any, _Row]]) -> Compiled[_Arguments, _Row]:
    return Compiled(build)


def _flat(arguments: tuple[object, ...]) -> Iterator[object]:
    for argument in arguments:
        yield from argument if isinstance(argument, list) else [argument]


@dataclass(frozen=True)
class _Slot:
    """The place of a value among a statement's parameters."""

    place: int
    field: Any


class _StandIn(Expression):
    """An expression that stands in a query for a value, or for a list of them."""

    def __init__(self, slots: tuple[_Slot, ...]) -> None:
        super().__init__(slots[0].field)
        self.slots = slots

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return f"({', '.join(['%s'] * len(self.slots))})", list(self.slots)


def _stand_ins(values: list[Any], lengths: list[int | None]) -> Iterator[object]:
    """Yield a stand-in for each argument. `lengths` has None for an argument that isn't a list."""
    start = 0
    for length in lengths:
        places = range(start, start + (1 if length is None else length))
        start = places.stop
        if not places:
            yield []
        elif values[places[0]] is None:
            yield None
        else:
            field = next(f for kind, f in _FIELDS.items() if isinstance(values[places[0]], kind))
            yield _StandIn(tuple(_Slot(place, field()) for place in places))


class _Statement:
    """What Django's own iterables work out each time that a queryset is read."""

    def __init__(self, rows: Any) -> None:
        assert not rows._prefetch_related_lookups, "prefetch afterwards"
        self.iterable, self.model = rows._iterable_class, rows.model
        assert self.iterable is not query.ValuesIterable, "use values_list"
        self.compiler = compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self.sql, self.parameters = compiler.as_sql()
        except EmptyResultSet:
            self.sql = ""
            return
        columns = [column for column, *_ in compiler.select[: compiler.col_count]]
        self.converters = compiler.get_converters(columns)
        if self.iterable is query.ModelIterable:
            own = compiler.klass_info["select_fields"]
            self.own = slice(own[0], own[-1] + 1)
            self.names = [column.target.attname for column in columns[self.own]]
            self.related = query.get_related_populators(  # type: ignore[attr-defined]
                compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
            )
            self.links = [field for field in self.model._meta.fields if field.is_relation]

    def run(self, values: list[Any], given: list[Model]) -> list[Any]:
        if not self.sql:
            return []
        connection = connections[DEFAULT_DB_ALIAS]
        parameters = [
            each.field.get_db_prep_value(values[each.place], connection)
            if isinstance(each, _Slot)
            else each
            for each in self.parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, parameters)
            found = cursor.fetchall()
        rows = self.compiler.apply_converters(found, self.converters)
        if self.iterable is query.ModelIterable:
            return [self._instance(row, given) for row in rows]
        if self.iterable is query.FlatValuesListIterable:
            return [row[0] for row in rows]
        return [tuple(row[: self.compiler.col_count]) for row in rows]

    def _instance(self, row: list[Any], given: list[Model]) -> Model:
        made: Model = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[self.own])
        for related in self.related:
            related.populate(row, made)
        for name, place in self.compiler.annotation_col_map.items():
            setattr(made, name, row[place])
        # As with `campaign.sessions`, a link to a row that we were given needs no query.
        for known in given:
            for link in self.links:
                is_to_it = (
                    link.related_model is type(known) and vars(made).get(link.attname) == known.pk
                )
                if is_to_it and not link.is_cached(made):
                    link.set_cached_value(made, known)
        return made
