"""Uploading files, and the preview from which they are imported."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from scriptloom.annotation.imports import uploads
from scriptloom.annotation.imports.tables import STEPS
from scriptloom.annotation.models import Upload
from scriptloom.engine.errors import ScriptloomError
from scriptloom.engine.files.limits import MAX_NAME_LENGTH
from scriptloom.engine.files.records import clean_name
from scriptloom.engine.scripts.formats.columns import ROLES, Columns
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role

_ROLES = {"": "Not used", STEPS: "Steps", "author": "Author", "scenario": "Scenario", "order": "Step number"}


@requires(Role.RESEARCHER)
def upload(request: MemberRequest, project: Project) -> HttpResponse:
    errors = []
    if request.method == "POST":
        try:
            files = uploads.source_files(request.FILES.getlist("files"))
            return redirect(uploads.create_upload(project, files, user=request.user, background=True))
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
    rows, error = upload.preview.get("scenarios", []), ""
    if request.method == "POST":
        for index, row in enumerate(rows):
            typed = request.POST.get(f"name-{index}", row["target"])
            row["target"] = row["similar"] if request.POST.get("join") == str(index) else typed
        try:
            return _act(request, upload, {row["name"]: row["target"] for row in rows})
        except ScriptloomError as refusal:
            error = str(refusal)
    scenarios = dict(project.scenarios.order_by("name").values_list("name", "pk"))
    # Until the import starts, the researcher can still decide otherwise about the changed ESDs.
    changed = upload.preview.get("changed", {}) if upload.state == Upload.State.PREVIEW else {}
    context = {
        "section": "data",
        "new_esds": upload.preview.get("new", {}).get("esds", 0) - changed.get("added", 0),
        "undecided": changed.get("count", 0),
        "upload": upload,
        "error": error,
        "rows": [row | {"scenario_id": scenarios.get(row["target"])} for row in rows],
        "names": sorted({*scenarios, *(row["target"] for row in rows)}),
        "adds": any(upload.preview.get("new", {}).values()),
        "roles": _ROLES,
        "errors": upload.preview.get("error", "").splitlines(),
    }
    return render(request, "annotation/preview.html", context, status=400 if error else 200)


def _act(request: MemberRequest, upload: Upload, names: dict[str, str]) -> HttpResponse:
    if "discard" in request.POST:
        uploads.discard_upload(upload)
        messages.info(request, "The upload was discarded.")
        return redirect("annotation:upload", upload.project_id)
    if "columns" in request.POST:
        tables = enumerate(upload.preview.get("tables", ()))
        sent = {
            t["signature"]: _columns(request.POST, n, t) for n, t in tables if t["signature"] in request.POST
        }
        uploads.choose_columns(upload, sent, background=True)
        return redirect(upload)
    if "on_change" in request.POST:
        uploads.decide_changes(upload, request.POST["on_change"])
    uploads.rename_scenarios(upload, names, background=True, preview="import" not in request.POST)
    if "import" in request.POST:
        uploads.start_import(upload)
    return redirect(upload)


def _columns(sent: QueryDict, index: int, table: dict[str, Any]) -> Columns:
    """The table's roles are updated too, so that a refused form shows what was chosen."""
    columns = table["columns"]
    for place, column in enumerate(columns):
        column["role"] = sent.get(f"role-{index}-{place}", "")
        column["scenario"] = clean_name(sent.get(f"scenario-{index}-{place}", "")[:MAX_NAME_LENGTH])
    steps, scenario = [], ""
    for column in (column for column in columns if column["role"] == STEPS):
        # A name goes for the columns below it too, so that it need be typed only once.
        scenario = column["scenario"] or scenario
        steps.append(f"{scenario}={column['heading']}" if scenario else column["heading"])
    if not steps:
        raise RefusedError(f"Choose at least one column of steps in {table['file']}.")
    chosen = {}
    for role in ROLES:
        chosen[role], *more = [column["heading"] for column in columns if column["role"] == role] or [""]
        if more:
            raise RefusedError(f"Only one column of {table['file']} can be “{_ROLES[role]}”.")
    return Columns(steps, chosen["author"], chosen["scenario"], chosen["order"])
