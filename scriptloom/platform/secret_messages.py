"""Showing a new link or token once, on the page that a form redirects to."""

from django.contrib import messages
from django.http import HttpRequest


def show_secret(request: HttpRequest, advice: str, secret: str) -> None:
    """The secret goes in the messages' cookie, not the database. The next view must be `never_cache`."""
    messages.success(request, advice)
    messages.info(request, secret, extra_tags="secret")
