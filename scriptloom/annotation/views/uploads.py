"""Uploading files, and the preview from which they are imported."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from scriptloom.annotation.imports import uploads
from scriptloom.annotation.models import Upload
from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def upload(request: MemberRequest, project: Project) -> HttpResponse:
    errors = []
    if request.method == "POST":
        try:
            files = uploads.source_files(request.FILES.getlist("files"))
            return redirect(uploads.create_upload(project, files, user=request.user))
        except ScriptloomError as error:
            errors = str(error).splitlines()
    context = {
        "section": "data",
        "errors": errors,
        "max_files": uploads.MAX_FILES,
        "max_bytes": uploads.MAX_UPLOAD_BYTES,
    }
    return render(request, "annotation/upload.html", context, status=400 if errors else 200)


@requires(Role.RESEARCHER)
def preview(request: MemberRequest, project: Project, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(project.uploads.select_related("job"), pk=upload_id)
    rows, error = upload.preview["scenarios"], ""
    if request.method == "POST":
        for index, row in enumerate(rows):
            typed = request.POST.get(f"name-{index}", row["target"])
            row["target"] = row["similar"] if request.POST.get("join") == str(index) else typed
        try:
            return _act(request, upload, {row["name"]: row["target"] for row in rows})
        except ScriptloomError as refusal:
            error = str(refusal)
    scenarios = dict(project.scenarios.order_by("name").values_list("name", "pk"))
    context = {
        "section": "data",
        "upload": upload,
        "error": error,
        "rows": [row | {"scenario_id": scenarios.get(row["target"])} for row in rows],
        "names": sorted({*scenarios, *(row["target"] for row in rows)}),
        "adds": any(upload.preview["new"].values()),
    }
    return render(request, "annotation/preview.html", context, status=400 if error else 200)


def _act(request: MemberRequest, upload: Upload, names: dict[str, str]) -> HttpResponse:
    if "discard" in request.POST:
        uploads.discard_upload(upload)
        messages.info(request, "The upload was discarded.")
        return redirect("annotation:upload", upload.project_id)
    uploads.rename_scenarios(upload, names)
    if "import" in request.POST:
        uploads.start_import(upload)
    return redirect(upload)
