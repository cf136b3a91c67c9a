"""Plain SQL, for the few statements that every answer makes and for imports. Everything else uses the ORM.

The ORM takes several times as long to build these as the database takes to run them.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, models

Parameters = Sequence[Any] | Mapping[str, Any]


def execute(sql: str, parameters: Parameters) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)


def fetch(sql: str, parameters: Parameters) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        # The project's lock tells a read by its first word.
        cursor.execute(sql.strip(), parameters)
        return list(cursor.fetchall())


def fetch_models(sql: str, parameters: Parameters, *types: type[models.Model]) -> list[tuple[Any, ...]]:
    """As `Model.objects.raw`, for a join. The query selects the `columns` of each of these models in turn.

    Each row has an instance of each, and then any further values.
    """
    rows = map(iter, fetch(sql, parameters))
    return [(*[_instance(model, row) for model in types], *row) for row in rows]


def columns(**tables: type[models.Model]) -> str:
    """The columns of each model, under the name that its table has in the query."""
    return ", ".join(
        f'{name}."{field.column}"' for name, model in tables.items() for field in model._meta.concrete_fields
    )


def row_lock(clause: str) -> str:
    """SQLite has one writer, and no words for locking rows."""
    return clause if connection.features.has_select_for_update else ""


def _instance(model: type[models.Model], row: Iterator[Any]) -> models.Model:
    names, converters = _layout(model)
    values = list(islice(row, len(names)))
    for place, convert in converters:
        if values[place] is not None:
            values[place] = convert(values[place])
    return model.from_db(DEFAULT_DB_ALIAS, names, values)


def _aware(moment: datetime) -> datetime:
    """SQLite stores UTC, without the zone."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@cache
def _layout(model: type[models.Model]) -> tuple[list[str], list[tuple[int, Callable[[Any], Any]]]]:
    """The names of the fields, and the places of those that a cursor does not give as the model has them."""
    convert: dict[type, Callable[[Any], Any]] = {models.DateTimeField: _aware, models.JSONField: json.loads}
    fields = model._meta.concrete_fields
    places = [(place, convert[type(field)]) for place, field in enumerate(fields) if type(field) in convert]
    return [field.attname for field in fields], places
