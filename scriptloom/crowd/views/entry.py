"""Arriving by a batch's link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from scriptloom.crowd.assignments import NoWorkError, start_assignment
from scriptloom.crowd.models import Batch
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.workers import recognise_worker
from scriptloom.platform.errors import RefusedError


@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    batch = get_object_or_404(Batch.objects.select_related("pool__project"), token=token, provider=LINK)
    context: dict[str, object] = {"pool": batch.pool}
    if "worker" not in request.GET:
        return render(request, "work/enter.html", context)
    try:
        worker = recognise_worker(batch.pool.project, batch.provider, request.GET["worker"])
        assignment = start_assignment(batch, worker)
    except NoWorkError as error:
        return render(request, "work/no_work.html", context | {"reason": error.reason})
    except RefusedError as error:
        return render(request, "work/enter.html", context | {"error": error}, status=400)
    return redirect("crowd:visit", assignment.token)
