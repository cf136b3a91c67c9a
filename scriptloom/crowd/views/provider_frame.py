"""Letting a provider, and nobody else, frame a worker's page and receive its last form."""

from contextlib import suppress

from django.http import HttpResponse

from scriptloom.crowd.models import Batch
from scriptloom.crowd.providers.base import ProviderError
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.platform.security import policy


def allow_provider(response: HttpResponse, batch: Batch) -> HttpResponse:
    with suppress(ProviderError):
        if origins := get_provider(batch.provider).origins:
            response["Content-Security-Policy"] = policy(form_targets=origins, framed_by=origins)
            response.xframe_options_exempt = True
    return response
