"""Showing a new link or token once, on the page that a form redirects to."""

from django.contrib import messages
from django.http import HttpRequest


def show_secret(request: HttpRequest, advice: str, secret: str) -> None:
    """It travels in the messages' cookie, so the database never holds it. Let nobody cache the next page."""
    messages.success(request, advice)
    messages.info(request, secret, extra_tags="secret")
