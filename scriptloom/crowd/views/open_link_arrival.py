"""Arriving by a batch's link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from scriptloom.crowd.assignments import NoWorkError, start_assignment
from scriptloom.crowd.link_problems import report_placeholder
from scriptloom.crowd.models import Batch
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.payments.erasure import restore_id
from scriptloom.crowd.providers.placeholders import is_placeholder
from scriptloom.crowd.visits import last_earning_visit
from scriptloom.crowd.workers import recognise_visitor
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.project_lock import join_project
from scriptloom.platform.rate_limits import RateLimitError, address_of


@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    batch = Batch.objects.select_related("pool__project").filter(token=token, provider=LINK).first()
    if batch is None:
        return render(request, "work/invalid_link.html", status=404)
    join_project(request, batch.pool.project_id, as_worker=True)
    context: dict[str, object] = {"pool": batch.pool, "batch": batch}
    # A placeholder that a person typed into the form is no sign that the researcher's link is wrong.
    if "typed" not in request.GET and report_placeholder(batch, request.GET.dict()):
        return render(request, "work/enter.html", context | {"unfilled": True})
    if not (worker_id := request.GET.get("worker")):
        return render(request, "work/enter.html", context)
    try:
        if is_placeholder(worker_id):
            raise RefusedError("Others could enter the same. Please enter the id that is yours alone.")
        worker = recognise_visitor(batch.pool.project, worker_id, address_of(request))
    except RateLimitError as error:
        return render(request, "work/rate_limited.html", context | {"wait": error.wait}, status=429)
    except RefusedError as error:
        return render(request, "work/enter.html", context | {"error": error}, status=400)
    try:
        assignment = start_assignment(batch, worker)
    except NoWorkError as error:
        earlier = last_earning_visit(batch.pool, worker)
        context |= {"reason": error.reason, "worker": worker, "earlier": earlier}
        return render(request, "work/no_work.html", context)
    if not worker.external_id:
        restore_id(worker, worker_id)
    return redirect("crowd:visit", assignment.token)
