"""Refusing, in one place, requests that hold what no database can store."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from scriptloom.engine.files.limits import MAX_FILE_BYTES, MEGABYTE

# An upload at its limit, with room for the form around it.
MAX_REQUEST_BYTES = MAX_FILE_BYTES + 2 * MEGABYTE
LARGEST_ID = 2**63 - 1

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def read_id(text: str | None) -> int | None:
    """An id or a count from a form or an address. None for anything that a database could not compare."""
    return int(text) if text and text.isdecimal() and len(text) < len(str(LARGEST_ID)) else None


class BadInputMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if not str(length).isdecimal():
            return _refuse(request, 400, "The request does not say how long it is.")
        # Checked first, since looking at the form would read the whole body.
        if float(length) > MAX_REQUEST_BYTES:
            limit = MAX_FILE_BYTES // MEGABYTE
            return _refuse(request, 413, f"The limit for one upload is {limit} MB. Send the files in parts.")
        if any(map(_NOT_TEXT.search, _texts(request))):
            return _refuse(request, 400, "What you sent holds a character that is not text, such as a NUL.")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]) -> None:
        if any(isinstance(value, int) and value > LARGEST_ID for value in kwargs.values()):
            raise Http404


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


def posted_number(request: HttpRequest, name: str) -> int:
    """The id or offset that a hidden field or a button sent. Anything else is a 404."""
    if (number := read_id(request.POST.get(name))) is None:
        raise Http404
    return number
