"""The list of projects, and a project's overview."""

from typing import cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.forms import ProjectForm
from scriptloom.platform.models import Project, Role
from scriptloom.platform.projects import create_project


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(create_project(user, **form.cleaned_data))
    memberships = user.memberships.select_related("project").order_by("-project_id")
    return render(request, "dashboard/home.html", {"form": form, "memberships": memberships})


@requires(Role.RESEARCHER)
def overview(request: MemberRequest, project: Project) -> HttpResponse:
    return render(request, "dashboard/project.html", {"section": "overview"})
