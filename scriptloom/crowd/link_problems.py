"""Links that arrive with a placeholder where the worker's id should be."""

from collections.abc import Mapping

from django.db.models import F, QuerySet
from django.utils import timezone

from scriptloom.crowd.models import Batch, LinkProblem, Pool
from scriptloom.crowd.providers.placeholders import is_placeholder
from scriptloom.platform.models import Project

_LONGEST_SHOWN = 100


def report_placeholder(batch: Batch, query: Mapping[str, str]) -> bool:
    """Say whether the address has an id that was never filled in. If so, tell the researcher."""
    for name in batch.profile.id_parameters:
        if name in query and (is_placeholder(query[name]) or not query[name].strip()):
            shown = "".join(filter(str.isprintable, query[name][:_LONGEST_SHOWN]))
            LinkProblem.objects.get_or_create(batch=batch)
            LinkProblem.objects.filter(batch=batch).update(
                parameter=f"{name}={shown}", count=F("count") + 1, seen_at=timezone.now()
            )
            return True
    return False


def link_problems(project: Project) -> QuerySet[LinkProblem]:
    """The latest first. A link that takes no more workers needs no correcting."""
    problems = LinkProblem.objects.filter(batch__pool__project=project).select_related("batch__pool")
    return problems.exclude(batch__pool__state=Pool.State.CLOSED).order_by("-seen_at")
