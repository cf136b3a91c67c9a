"""The release's page, which shows whichever stage it has reached."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from scriptloom.dashboard.models import Release
from scriptloom.dashboard.releases import states
from scriptloom.dashboard.releases.details import DetailsForm
from scriptloom.dashboard.releases.findings import list_token
from scriptloom.dashboard.releases.offline_page import card_as_html
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.downloads import attachment
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def release(request: MemberRequest, project: Project) -> HttpResponse:
    stored = states.release_of(project)
    if stored is None:
        return redirect("dashboard:release_details", project.pk)
    if "HX-Request" in request.headers and not stored.busy:
        return HttpResponseClientRefresh()
    context = {"section": "data", "release": stored}
    if not stored.busy:
        context |= _list(stored)
    if stored.state == Release.State.READY:
        context |= {"card": card_as_html(stored.summary["card"]), "outdated": states.is_outdated(stored)}
    return render(request, "dashboard/release/release.html", context)


@requires(Role.RESEARCHER)
def details(request: MemberRequest, project: Project) -> HttpResponse:
    stored = states.release_of(project)
    data = request.POST if request.method == "POST" else None
    form = DetailsForm(project, data, stored=stored.details if stored else None)
    if form.is_valid():
        try:
            states.request_search(project, form.cleaned_data)
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            return redirect("dashboard:release", project.pk)
    context = {"section": "data", "form": form, "release": stored}
    return render(request, "dashboard/release/details.html", context)


@require_POST
@requires(Role.RESEARCHER)
def search(request: MemberRequest, project: Project) -> HttpResponse:
    try:
        if stored := states.release_of(project):
            states.request_search(project, stored.details)
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect("dashboard:release", project.pk)


@require_POST
@requires(Role.RESEARCHER)
def build(request: MemberRequest, project: Project) -> HttpResponse:
    try:
        states.request_build(
            project, token=request.POST.get("list", ""), left_out=set(request.POST.getlist("chosen"))
        )
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect("dashboard:release", project.pk)


@requires(Role.RESEARCHER)
def download(request: MemberRequest, project: Project) -> HttpResponse:
    try:
        return attachment(states.stored_file(project))
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect("dashboard:release", project.pk)


def _list(release: Release) -> dict[str, Any]:
    decisions = release.decisions
    rows = [
        one | {"out": decisions.get(one["key"], one["suggested"]), "new": one["key"] not in decisions}
        for one in release.findings
    ]
    return {
        "findings": rows,
        "token": list_token(release.findings),
        # On the first list every text is new, and marking them all would say nothing.
        "new": sum(row["new"] for row in rows) if release.was_decided else 0,
        "left_out": sum(row["out"] for row in rows),
    }
