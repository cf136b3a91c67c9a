"""Writing rows by the ten thousand. The ORM takes far longer over each value than the database does."""

from collections.abc import Iterable, Sequence

from django.db import connection, models

from scriptloom.platform.plain_sql import execute, fetch

# SQLite limits the number of values in one statement.
_IDS_PER_QUERY = 10_000


def insert_rows(
    template: models.Model, columns: Sequence[str], rows: Sequence[Sequence[int | str]]
) -> list[int]:
    """Gives their ids. Other columns are as in the unsaved `template`."""
    fields = [f for f in template._meta.concrete_fields if not f.primary_key and f.column not in columns]
    fixed = [field.get_db_prep_save(getattr(template, field.attname), connection) for field in fields]
    names = [f'"{name}"' for name in (*columns, *(field.column for field in fields))]
    values = ", ".join([_places(len(names))] * len(rows))
    sql = f"INSERT INTO {template._meta.db_table} ({', '.join(names)}) VALUES {values} RETURNING id"
    return [pk for (pk,) in fetch(sql, [value for row in rows for value in (*row, *fixed)])]


def update_rows(model: type[models.Model], pks: Iterable[int], **values: int | str | None) -> None:
    """The keywords are columns."""
    changes = ", ".join(f'"{column}" = %s' for column in values)
    for some in in_chunks(pks):
        sql = f"UPDATE {model._meta.db_table} SET {changes} WHERE id IN {_places(len(some))}"
        execute(sql, [*values.values(), *some])


def delete_rows(model: type[models.Model], pks: Sequence[int]) -> None:
    """Only for rows that nothing refers to."""
    execute(f"DELETE FROM {model._meta.db_table} WHERE id IN {_places(len(pks))}", pks)


def in_chunks(pks: Iterable[int]) -> list[list[int]]:
    ordered = sorted(pks)
    return [ordered[start : start + _IDS_PER_QUERY] for start in range(0, len(ordered), _IDS_PER_QUERY)]


def _places(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"
