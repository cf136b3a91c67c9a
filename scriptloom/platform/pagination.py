"""Long lists on pages. The template `parts/pages.html` has the links between them."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest


def requested_page(request: HttpRequest, rows: QuerySet[Any] | Sequence[Any], size: int) -> Page[Any]:
    """The page that `?page=` names. Anything else gives the first page, or the last."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
