"""Who took part in a study, a collection or a review."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from scriptloom.crowd.participants import questionnaire_summary
from scriptloom.platform.access import requires
from scriptloom.platform.models import Project, Role


@require_safe
@requires(Role.RESEARCHER)
def participants(request: HttpRequest, project: Project, pool_id: int) -> HttpResponse:
    pool = get_object_or_404(project.pools, pk=pool_id)
    workers = project.workers.filter(pk__in=pool.assignments.filter(done__gt=0).values("worker"))
    context = {
        "pool": pool,
        "summary": questionnaire_summary(project, workers),
        "workers": workers.filter(withdrawn_at=None).count(),
        "withdrawals": workers.exclude(withdrawn_at=None).count(),
    }
    return render(request, "crowd/participants.html", context)
