"""Lists come as `{"items": [...], "count": N}`, by `limit` and `offset`."""

from collections.abc import Callable
from typing import Any, TypeVar

from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination, paginate

MOST_ON_A_PAGE = 1_000

Route = TypeVar("Route", bound=Callable[..., Any])


class _Paging(LimitOffsetPagination):
    class Input(Schema):
        limit: int = Field(100, ge=1, le=MOST_ON_A_PAGE)
        offset: int = Field(0, ge=0, lt=2**31)

    def __init__(self, describe: Callable[[Any], object]) -> None:
        super().__init__(max_limit=MOST_ON_A_PAGE)
        self.describe = describe

    def paginate_queryset(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        page = super().paginate_queryset(*arguments, **options)
        return {"items": [self.describe(row) for row in page["items"]], "count": page["count"]}


def paged_as(describe: Callable[[Any], object]) -> Callable[[Route], Route]:
    """Page a route's rows, and pass only those of the page through `describe`."""
    decorator: Callable[[Route], Route] = paginate(_Paging, describe=describe)
    return decorator


def paged(route: Route) -> Route:
    return paged_as(lambda row: row)(route)
