"""Rows that an import writes in short steps, and that become visible a scenario at a time."""

from typing import ClassVar, Self, TypeVar

from django.db import models

from scriptloom.platform.models import Job

Row = TypeVar("Row", bound=models.Model)


class VisibleRows(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(staged_by=None)


class Staged(models.Model):
    # No index: nearly every row is null, and SQLite would pick it over a better one.
    staged_by = models.ForeignKey(
        Job, models.RESTRICT, null=True, blank=True, related_name="+", editable=False, db_index=False
    )

    objects: ClassVar[VisibleRows[Self]] = VisibleRows()
    with_staged: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
