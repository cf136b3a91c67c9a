"""A project's own settings."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from scriptloom.dashboard.forms.projects import ProjectNameForm
from scriptloom.dashboard.project_deletion import delete_project
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def settings(request: MemberRequest, project: Project) -> HttpResponse:
    posted = request.method == "POST"
    if posted and not request.membership.is_owner:
        raise PermissionDenied("This is for the project's owners.")
    form = ProjectNameForm(request.POST if posted else None, initial={"name": project.name})
    if form.is_valid():
        project.name = form.cleaned_data["name"]
        project.save(update_fields=["name"])
        messages.success(request, "The name is saved.")
        return redirect("dashboard:settings", project.pk)
    return render(request, "dashboard/settings.html", {"section": "settings", "form": form})


@require_POST
@requires(Role.OWNER)
def delete(request: MemberRequest, project: Project) -> HttpResponse:
    try:
        delete_project(project, typed_name=request.POST.get("name", ""))
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect("dashboard:settings", project.pk)
    messages.success(request, f"“{project.name}” is deleted.")
    return redirect("dashboard:home")
