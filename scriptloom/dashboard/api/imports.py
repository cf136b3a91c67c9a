"""Importing ESDs, answers and gold events."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, File, Query, Router, Schema, Status, UploadedFile

from scriptloom.annotation.imports import undo, uploads
from scriptloom.annotation.imports.undo_effects import undo_effects
from scriptloom.annotation.models import Upload
from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher
from scriptloom.dashboard.api.pagination import paged
from scriptloom.engine.scripts.formats import Columns

router = Router(tags=["imports"])


class ImportOut(Schema):
    id: int
    title: str
    state: str = Field(description="reading, refused, preview, importing, failed, done, undoing or undone")
    job_id: int | None
    preview: dict[str, Any] = Field(description="What it would add or, once done, what it added.")
    created_at: datetime

    @staticmethod
    def resolve_state(upload: Upload) -> str:
        return "failed" if upload.failed else upload.state


class StartIn(Schema):
    names: dict[str, str] | None = Field(None, description="New names for the files' scenarios, by old name.")
    on_change: Upload.OnChange | None = Field(None, description="For ESDs whose id is taken by other steps.")


class ColumnsIn(Schema):
    """Which columns hold what, in tables with headings of their own. What is left out is guessed."""

    step_columns: list[str] = Field([], description="Headings, series such as Q1_*, or making tea=Q1_*.")
    author_column: str | None = None
    scenario_column: str | None = None
    order_column: str | None = None


class UndoOut(Schema):
    effects: list[str] = Field(description="What undoing the import would do, in sentences.")


@router.get("/projects/{project_id}/imports", response=list[ImportOut])
@paged
def list_imports(request: ApiRequest, project_id: Id) -> QuerySet[Upload]:
    return project_for_researcher(request, project_id).uploads.select_related("job").order_by("pk")


@router.post("/projects/{project_id}/imports", response={201: ImportOut})
def create_import(
    request: ApiRequest,
    project_id: Id,
    files: File[list[UploadedFile]],
    columns: Query[ColumnsIn],
    preview: bool = False,
    background: bool = False,
    on_change: Upload.OnChange | None = None,
) -> Status[Upload]:
    """Check the files and start to import them. With `preview`, wait for a call to `start`.

    With `preview` and `background`, a job checks a large upload, whose state is `reading` until then.
    """
    project = project_for_researcher(request, project_id)
    choice = Columns(
        columns.step_columns, columns.author_column, columns.scenario_column, columns.order_column
    )
    upload = uploads.create_upload(
        project,
        uploads.source_files(files),
        user=request.auth,
        columns=None if choice == Columns() else choice,
        on_change=on_change or "",
        background=preview and background,
        ask=False,
    )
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
    if body and body.on_change:
        uploads.decide_changes(upload, body.on_change)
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


@router.get("/projects/{project_id}/imports/{import_id}/undo", response=UndoOut)
def read_undo(request: ApiRequest, project_id: Id, import_id: Id) -> UndoOut:
    upload = get_object_or_404(project_for_researcher(request, project_id).uploads, pk=import_id)
    return UndoOut(effects=undo_effects(upload))


@router.post("/projects/{project_id}/imports/{import_id}/undo", response=ImportOut)
def undo_import(request: ApiRequest, project_id: Id, import_id: Id) -> Upload:
    """Start to take a finished import out of the project again."""
    upload = get_object_or_404(project_for_researcher(request, project_id).uploads, pk=import_id)
    undo.start_undo(upload)
    return upload
