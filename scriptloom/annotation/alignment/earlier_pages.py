"""Finding pages that a worker has seen before."""

from collections.abc import Collection

from django.db.models import QuerySet

from scriptloom.crowd.models import Assignment, Lease


def previous_page(assignment: Assignment) -> list[Lease]:
    """The leases of the page that was answered last, each with its `answer`."""
    answered = _with_questions(assignment).filter(answer__isnull=False).select_related("answer")
    last = answered.order_by("answer__pk").last()
    return list(answered.filter(taken_at=last.taken_at)) if last else []


def page_of(assignment: Assignment, lease_ids: Collection[int]) -> list[Lease]:
    """Those of these leases that are the assignment's, even if they have run out."""
    return list(_with_questions(assignment).filter(pk__in=lease_ids))


def _with_questions(assignment: Assignment) -> QuerySet[Lease]:
    return assignment.leases.order_by("pk").select_related(
        "task__question__source_esd", "task__question__target_esd", "task__question__scenario"
    )
