"""Arriving from a paying provider."""

import logging

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from scriptloom.crowd.assignments import NoWorkError
from scriptloom.crowd.kinds import instructions_of
from scriptloom.crowd.models import Part
from scriptloom.crowd.paying.arrivals import admit
from scriptloom.crowd.providers.base import EntryRefused, ProviderError
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.views.framing import allow_provider
from scriptloom.platform.project_lock import join_project

logger = logging.getLogger(__name__)


@never_cache
def arrive(request: HttpRequest, token: str) -> HttpResponse:
    part = Part.objects.select_related("batch__pool__project").filter(token=token).first()
    if part is None:
        return render(request, "work/unknown.html", status=404)
    join_project(request, part.batch.pool.project_id, as_worker=True)
    return allow_provider(_respond(request, part), part.batch)


def _respond(request: HttpRequest, part: Part) -> HttpResponse:
    batch = part.batch
    context: dict[str, object] = {"pool": batch.pool, "batch": batch, "provider_label": batch.profile.label}
    try:
        entry = get_provider(batch.provider).read_entry(request.GET.dict())
        if entry is None:
            return render(
                request, "work/preview.html", context | {"instructions": instructions_of(batch.pool)}
            )
        return redirect("crowd:visit", admit(part, entry).token)
    except NoWorkError as error:
        return render(request, "work/no_work.html", context | {"reason": error.reason})
    except EntryRefused as error:
        return render(request, "work/not_admitted.html", context | {"refusal": error}, status=400)
    except ProviderError as error:
        logger.warning("An entry to batch %s could not be checked. %s", batch.pk, error)
        return render(request, "work/not_admitted.html", context, status=503)
