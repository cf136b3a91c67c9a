"""One lock for each project, which rules out deadlocks on PostgreSQL (docs/architecture.md).

Services only open transactions. Whoever calls them names the project, and the lock is then taken as each
transaction's first statement, so it is never asked for while another lock is held.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from psycopg.pq import TransactionStatus

from scriptloom.platform.models import Project

# Advisory locks are granted in the order of asking. With a row lock, workers' overlapping shared locks could
# keep a job that needs the exclusive one waiting for ever.
_EXCLUSIVE = "SELECT pg_advisory_xact_lock(%s)"
_SHARED = "SELECT pg_advisory_xact_lock_shared(%s)"


class _Wanted(threading.local):
    lock: tuple[str, list[int]] | None = None


_wanted = _Wanted()


@contextmanager
def project_transactions(project_id: int, *, shared: bool = False) -> Iterator[None]:
    """Have each transaction that begins in this block hold the project's lock until it ends.

    The innermost block decides, and a transaction that has begun keeps the lock that it has. Nothing is held
    between transactions. SQLite has one writer, and needs no lock.
    """
    if connection.vendor != "postgresql":
        yield
        return
    outer, _wanted.lock = _wanted.lock, (_SHARED if shared else _EXCLUSIVE, [project_id])
    try:
        with connection.execute_wrapper(_lock_first):
            yield
    finally:
        _wanted.lock = outer


def _lock_first(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    begun = connection.connection.info.transaction_status != TransactionStatus.IDLE
    only_reads = not connection.in_atomic_block and sql.lstrip("( ").startswith("SELECT")
    if begun or only_reads or sql in (_EXCLUSIVE, _SHARED) or _wanted.lock is None:
        return execute(sql, *arguments)
    # A write outside any transaction is a transaction too, and can lock several rows.
    with transaction.atomic(savepoint=False):
        with connection.cursor() as cursor:
            cursor.execute(*_wanted.lock)
        return execute(sql, *arguments)


def join_project(request: HttpRequest, project_id: int, *, as_worker: bool = False) -> None:
    """As `project_transactions`, for the rest of this request. Workers share the lock."""
    scope: _RequestScope = request.project_scope  # type: ignore[attr-defined]
    scope.project_id, scope.as_worker = project_id, as_worker
    scope.enter_context(project_transactions(project_id, shared=as_worker))


class _RequestScope(ExitStack):
    project_id: int | None = None
    as_worker = False


class ProjectLockMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with _RequestScope() as request.project_scope:  # type: ignore[attr-defined]
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Answer 404 to a request that failed because its project was deleted while it ran."""
        scope: _RequestScope = request.project_scope  # type: ignore[attr-defined]
        if scope.project_id is None or connection.in_atomic_block:
            return None
        if Project.objects.filter(pk=scope.project_id).exists():
            return None
        return render(request, "work/invalid_link.html" if scope.as_worker else "404.html", status=404)
