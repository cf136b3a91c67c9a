"""Arriving from a paying provider."""

import logging

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from scriptloom.crowd.assignments import NoWorkError
from scriptloom.crowd.kinds import instructions_of
from scriptloom.crowd.link_problems import report_placeholder
from scriptloom.crowd.models import Part
from scriptloom.crowd.payments.arrivals import admit, find_entry
from scriptloom.crowd.providers.base import EntryRefused, ProviderError
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.providers.values import Entry
from scriptloom.crowd.views.provider_frame import allow_provider
from scriptloom.platform.project_lock import join_project
from scriptloom.platform.rate_limits import RateLimitError, address_of

logger = logging.getLogger(__name__)


@never_cache
def arrive(request: HttpRequest, token: str) -> HttpResponse:
    part = Part.objects.select_related("batch__pool__project").filter(token=token).first()
    if part is None:
        return render(request, "work/invalid_link.html", status=404)
    join_project(request, part.batch.pool.project_id, as_worker=True)
    return allow_provider(_respond(request, part), part.batch)


def _respond(request: HttpRequest, part: Part) -> HttpResponse:
    batch = part.batch
    context: dict[str, object] = {"pool": batch.pool, "batch": batch, "provider_label": batch.profile.label}
    typed = "typed" in request.GET and batch.profile.reports_working
    if not typed and report_placeholder(batch, request.GET.dict()):
        if batch.profile.reports_working:
            return render(request, "work/enter.html", context | {"unfilled": True})
        refusal = f"This link does not say who you are. Please open the task from {batch.profile.label}."
        return render(request, "work/not_admitted.html", context | {"refusal": refusal}, status=400)
    entry: Entry | None
    try:
        if typed:
            entry = find_entry(part, request.GET.get("worker", ""), address_of(request))
        elif (entry := get_provider(batch.provider).read_entry(request.GET.dict())) is None:
            return render(
                request, "work/preview.html", context | {"instructions": instructions_of(batch.pool)}
            )
        return redirect("crowd:visit", admit(part, entry).token)
    except NoWorkError as error:
        return render(
            request, "work/no_work.html", context | {"reason": error.reason, "worker": error.worker}
        )
    except RateLimitError as error:
        return render(request, "work/enter.html", context | {"error": error}, status=429)
    except EntryRefused as error:
        if typed:
            return render(request, "work/enter.html", context | {"error": error}, status=400)
        return render(request, "work/not_admitted.html", context | {"refusal": error}, status=400)
    except ProviderError as error:
        logger.warning("An entry to batch %s could not be checked. %s", batch.pk, error)
        return render(request, "work/not_admitted.html", context, status=503)
