"""The list of a project's imports, and undoing one."""

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET

from scriptloom.annotation.imports.undo import start_undo
from scriptloom.annotation.imports.undo_effects import undo_effects
from scriptloom.annotation.models import ImportRecord
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page

PAGE_SIZE = 25


@requires(Role.RESEARCHER)
@require_GET
def imports(request: MemberRequest, project: Project) -> HttpResponse:
    uploads = project.uploads.select_related("job", "user").order_by("-pk")
    recorded = uploads.annotate(has_record=Exists(ImportRecord.objects.filter(upload=OuterRef("pk"))))
    context = {"section": "data", "page": requested_page(request, recorded, PAGE_SIZE)}
    return render(request, "annotation/imports.html", context)


@requires(Role.RESEARCHER)
def undo(request: MemberRequest, project: Project, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(project.uploads, pk=upload_id)
    try:
        if request.method != "POST":
            context = {"section": "data", "upload": upload, "effects": undo_effects(upload)}
            return render(request, "annotation/undo_import.html", context)
        start_undo(upload)
    except RefusedError as error:
        messages.error(request, str(error))
    return redirect(upload)
