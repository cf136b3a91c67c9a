"""Refusing, in one place, requests that hold what no database can store."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from django.conf import settings
from django.db import DataError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from scriptloom.engine.files.limits import MAX_FILE_BYTES, MEGABYTE

# An upload at its limit, with room for the form around it.
MAX_REQUEST_BYTES = MAX_FILE_BYTES + 2 * MEGABYTE
LARGEST_ID = 2**63 - 1

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
# A huge number in any spelling, or a character that is not text inside a field's JSON.
_OUTSIZED = re.compile(r"\d{10}|\de\+?\d|\b(inf|infinity|nan)\b|\\u(0000|d[89a-f])", re.IGNORECASE)


class BadInputMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if not str(length).isdecimal():
            return _refuse(request, 400, "The request does not say how long it is.")
        # Before anything reads the body.
        if float(length) > MAX_REQUEST_BYTES:
            limit = MAX_FILE_BYTES // MEGABYTE
            return _refuse(request, 413, f"The limit for one upload is {limit} MB. Send the files in parts.")
        if any(map(_NOT_TEXT.search, _texts(request))):
            return _refuse(request, 400, "What you sent holds a character that is not text, such as a NUL.")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]) -> None:
        if any(isinstance(value, int) and value > LARGEST_ID for value in kwargs.values()):
            raise Http404

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Digits are fine in a text, so a number shows as too large only where a view uses it as one."""
        out_of_range = isinstance(error, ArithmeticError | DataError | ValueError)
        if out_of_range and any(map(_OUTSIZED.search, _texts(request))):
            return _refuse(request, 400, "What you sent holds a number or a character that is out of range.")
        return None


def _texts(request: HttpRequest) -> Iterator[str]:
    yield request.path
    yield request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    for fields in (request.GET, request.POST):
        for name, values in fields.lists():
            yield name
            yield from values


def _refuse(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    return HttpResponse(render_to_string("400.html", {"cause": cause}), status=status)
