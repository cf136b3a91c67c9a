"""Importing ESDs, answers and gold events."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, File, Router, Schema, Status, UploadedFile

from scriptloom.annotation.imports import uploads
from scriptloom.annotation.models import Upload
from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher

router = Router(tags=["imports"])


class ImportOut(Schema):
    id: int
    title: str
    state: str = Field(description="preview, importing, failed or done")
    job_id: int | None
    preview: dict[str, Any] = Field(description="What it would add or, once done, what it added.")
    created_at: datetime

    @staticmethod
    def resolve_state(upload: Upload) -> str:
        return "failed" if upload.failed else upload.state


class StartIn(Schema):
    names: dict[str, str] | None = Field(None, description="New names for the files' scenarios, by old name.")


@router.post("/projects/{project_id}/imports", response={201: ImportOut})
def create_import(
    request: ApiRequest, project_id: Id, files: File[list[UploadedFile]], preview: bool = False
) -> Status[Upload]:
    """Check the files and start to import them. With `preview`, wait for a call to `start`."""
    project = project_for_researcher(request, project_id)
    upload = uploads.create_upload(project, uploads.source_files(files), user=request.auth)
    if not preview:
        uploads.start_import(upload)
    return Status(201, upload)


@router.get("/projects/{project_id}/imports/{import_id}", response=ImportOut)
def read_import(request: ApiRequest, project_id: Id, import_id: Id) -> Upload:
    return get_object_or_404(project_for_researcher(request, project_id).uploads, pk=import_id)


@router.post("/projects/{project_id}/imports/{import_id}/start", response=ImportOut)
def start_import(request: ApiRequest, project_id: Id, import_id: Id, body: StartIn | None = None) -> Upload:
    """Start a previewed import, or try a failed one again. Scenarios given one name are joined."""
    upload = get_object_or_404(project_for_researcher(request, project_id).uploads, pk=import_id)
    if body and body.names is not None:
        uploads.rename_scenarios(upload, body.names)
    uploads.start_import(upload)
    return upload


@router.delete("/projects/{project_id}/imports/{import_id}", response={204: None})
def discard_import(request: ApiRequest, project_id: Id, import_id: Id) -> Status[None]:
    """Drop a previewed or failed import, with its files."""
    uploads.discard_upload(
        get_object_or_404(project_for_researcher(request, project_id).uploads, pk=import_id)
    )
    return Status(204, None)
