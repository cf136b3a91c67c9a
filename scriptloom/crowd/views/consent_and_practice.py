"""Before the work: consent, instructions and practice."""

from collections.abc import Mapping
from urllib.parse import urlencode

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse

from scriptloom.crowd.assignments import expire_assignment, is_recent
from scriptloom.crowd.consent import current_text, give_consent
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Assignment
from scriptloom.crowd.views.access import lasting_page, work_page, worker_page
from scriptloom.crowd.views.page_context import render_visit
from scriptloom.crowd.visits import mark_prepared
from scriptloom.platform.downloads import attachment, download


@worker_page
def consent(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if assignment.consent_id or not assignment.room:
        return redirect("crowd:visit", assignment.token)
    text = current_text(assignment.pool.project)
    if request.method == "POST" and request.POST.get("version") == str(text.version):
        if set(request.POST.getlist("ticked")) != {str(index) for index in range(len(text.statements))}:
            return redirect(request.path + "?unticked")
        give_consent(assignment, text)
        return redirect("crowd:visit", assignment.token)
    if request.method == "POST":
        return redirect(request.path + "?changed")
    return render_visit(request, assignment, "work/consent.html", text=text, changed="changed" in request.GET)


@lasting_page
def consent_copy(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    """What the worker agreed to, or is being asked to. It holds their link for withdrawing."""
    given = assignment.consent
    text = given.text if given else current_text(assignment.pool.project)
    link = settings.SITE_URL + reverse("crowd:withdraw", args=[assignment.token])
    context = {"text": text, "given": given, "link": link, "is_recent": is_recent(assignment)}
    if "download" in request.GET:
        return consent_file(assignment, context)
    return render_visit(request, assignment, "work/consent_copy.html", 200, **context)


def consent_file(assignment: Assignment, context: Mapping[str, object]) -> HttpResponse:
    copy = render_to_string("work/consent_copy.txt", {"assignment": assignment, **context})
    return attachment(download(assignment.pool.title, "consent.txt", copy))


@worker_page
def decline(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if request.method == "POST" and assignment.consent_id is None:
        expire_assignment(assignment)
    return redirect("crowd:visit", assignment.token)


@work_page
def instructions(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    if request.method == "POST":
        return _after_exercise(assignment, 0)
    exercises = len(KINDS[assignment.pool.kind].practice)
    return render_visit(request, assignment, "work/instructions.html", exercises=exercises)


@work_page
def practice(request: HttpRequest, assignment: Assignment, number: int) -> HttpResponse:
    """Any answer gets the explanation and leads on. None is stored."""
    exercises = KINDS[assignment.pool.kind].practice
    if not 1 <= number <= len(exercises):
        raise Http404
    if "explained" in request.POST:
        return _after_exercise(assignment, number)
    if request.method == "POST":
        return redirect(f"{request.path}?{urlencode({'answer': request.POST.get('answer', '')[:100]})}")
    return render_visit(
        request,
        assignment,
        "work/practice.html",
        exercise=exercises[number - 1],
        number=number,
        exercises=len(exercises),
        chosen=request.GET.get("answer"),
    )


def _after_exercise(assignment: Assignment, number: int) -> HttpResponse:
    if number < len(KINDS[assignment.pool.kind].practice):
        return redirect("crowd:practice", assignment.token, number + 1)
    mark_prepared(assignment)
    return redirect("crowd:visit", assignment.token)
