"""What all workers' pages share: a token in place of cookies."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from scriptloom.crowd.assignments import find_assignment
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.framing import allow_provider

View = Callable[..., HttpResponse]


def worker_page(view: View) -> View:
    """Turn the URL's `token` into the view's `assignment`."""

    @wraps(view)
    def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        assignment = find_assignment(token)
        if assignment is None:
            return render(request, "work/unknown.html", status=404)
        return allow_provider(view(request, assignment, **arguments), assignment.batch)

    # No cookie gives these pages any authority, so there is no request to forge.
    return csrf_exempt(never_cache(guarded))


def work_page(view: View) -> View:
    """A worker's page that takes no reply from anyone who has not consented."""

    @wraps(view)
    def guarded(request: HttpRequest, assignment: Assignment, **arguments: Any) -> HttpResponse:
        if assignment.consent_id is None:
            return redirect("crowd:visit", assignment.token)
        return view(request, assignment, **arguments)

    return worker_page(guarded)
