"""A project's own settings."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.forms import ProjectNameForm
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
        return redirect("platform:settings", project.pk)
    return render(request, "platform/settings.html", {"section": "settings", "form": form})
