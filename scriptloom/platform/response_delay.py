"""Slowing a client down without holding one of the web server's few threads."""

from django.http import HttpRequest

# A key of the WSGI environment, which no header can set. `asgi` does the waiting.
DELAY_KEY = "scriptloom.delay_seconds"


def delay_response(request: HttpRequest, seconds: float) -> None:
    request.META[DELAY_KEY] = seconds
