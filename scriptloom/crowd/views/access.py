"""What all workers' pages share: a token in place of cookies."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt

from scriptloom.crowd.assignments import find_assignment
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.provider_frame import allow_provider
from scriptloom.platform.project_lock import join_project

View = Callable[..., HttpResponse]


def worker_page(view: View, *, however_old: bool = False) -> View:
    """Turn the URL's `token` into the view's `assignment`.

    The view answers every form with a redirect, also one that it refuses, so that no reload sends it again.
    Sending a form twice must do no more than sending it once.
    """

    @wraps(view)
    def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        assignment = find_assignment(token, however_old=however_old)
        if assignment is None and request.method == "POST":
            return _for_script(request, redirect(request.path))
        if assignment is None:
            return render(request, "work/invalid_link.html", status=404)
        join_project(request, assignment.pool.project_id, as_worker=True)
        return allow_provider(_for_script(request, view(request, assignment, **arguments)), assignment.batch)

    # No cookie gives these pages any authority, so there is no request to forge.
    # With `no-store`, Back would need a network, and browsers would forget what a form held.
    return csrf_exempt(cache_control(private=True, max_age=0)(guarded))


def lasting_page(view: View) -> View:
    """A worker's page whose link never expires."""
    return worker_page(view, however_old=True)


def _for_script(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """`static/js/send.js` cannot read a redirect, and following it would render the next page twice."""
    if "X-Send" in request.headers and response.has_header("Location"):
        return HttpResponse(status=204, headers={"X-Location": response["Location"]})
    return response


def work_page(view: View) -> View:
    """A worker's page that takes no reply from anyone who has not consented, or has withdrawn."""

    @wraps(view)
    def guarded(request: HttpRequest, assignment: Assignment, **arguments: Any) -> HttpResponse:
        if assignment.consent_id is None or assignment.worker.withdrawn:
            return redirect("crowd:visit", assignment.token)
        return view(request, assignment, **arguments)

    return worker_page(guarded)
