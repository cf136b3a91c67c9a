"""Queries whose SQL is built once. On a worker's path, building it costs ten times as much as running it."""

from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row")

# Stand-ins for the arguments while the SQL is built. No real id or constant comes near them.
_FIRST_STAND_IN = 2_123_456_789_000


class Prepared(Generic[Row]):
    """Decorates a function that builds a queryset; calling the result gives the rows.

    The arguments are ids or strings, and the function may use them only as values to filter by.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._plans: dict[tuple[type, ...], _Plan[Row]] = {}

    def __call__(self, *arguments: int | str) -> list[Row]:
        kinds = tuple(map(type, arguments))
        if kinds not in self._plans:
            stand_ins = [kind(_FIRST_STAND_IN + place) for place, kind in enumerate(kinds)]
            self._plans[kinds] = _Plan(self._build(*stand_ins), stand_ins)
        return self._plans[kinds].run(arguments)


class _Plan(Generic[Row]):
    def __init__(self, queryset: QuerySet[Any, Row], stand_ins: list[int | str]) -> None:
        self._queryset, self._stand_ins = queryset, stand_ins
        # `connection` stands for each thread's own, so one compiler serves them all.
        compiler: Any = queryset.query.get_compiler(connection=connection)
        self._sql, self._parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda _: converters
        self._compiler = compiler

    def run(self, arguments: tuple[int | str, ...]) -> list[Row]:
        real = dict(zip(self._stand_ins, arguments, strict=True))
        parameters = tuple(real.get(value, value) for value in self._parameters)
        compiler = copy(self._compiler)
        compiler.as_sql = lambda: (self._sql, parameters)
        queryset: Any = self._queryset.all()
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)


def save_fields(row: Model, *names: str) -> None:
    """As `row.save(update_fields=names)`, for fields that hold plain values."""
    sql, fields = _update(type(row), names)
    with connection.cursor() as cursor:
        values = [field.get_db_prep_save(getattr(row, field.attname), cursor.db) for field in fields]
        cursor.execute(sql, [*values, row.pk])


@cache
def _update(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    quote = connection.ops.quote_name
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes = ", ".join(f"{quote(field.column)} = %s" for field in fields)
    return f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE id = %s", fields
