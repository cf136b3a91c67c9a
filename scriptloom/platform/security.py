"""Headers that keep users' text from ever running as code."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'"


def policy(*, form_targets: tuple[str, ...] = (), framed_by: tuple[str, ...] = ()) -> str:
    """The content security policy of a page that may also post to, or be framed by, these origins."""
    forms = " ".join(["'self'", *form_targets])
    frames = " ".join(framed_by) or "'none'"
    return f"{_POLICY}; form-action {forms}; frame-ancestors {frames}"


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", policy())
        return response

    return middleware
