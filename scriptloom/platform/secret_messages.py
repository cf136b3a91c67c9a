"""Showing a new link or token once, on the page that a form redirects to."""

from django.contrib import messages
from django.http import HttpRequest


def show_secret(request: HttpRequest, advice: str, secret: str) -> None:
    """The secret goes in the messages' cookie, not the database. The next view must be `never_cache`."""
    messages.success(request, advice)
    messages.info(request, secret, extra_tags="secret")


def shows_secret(request: HttpRequest) -> bool:
    """Whether the page just rendered has one. If the redirect after it was lost, that can be any page."""
    shown = messages.get_messages(request)
    # Reading messages that the page has not shown would use them up.
    return getattr(shown, "used", False) and any(message.extra_tags == "secret" for message in shown)
