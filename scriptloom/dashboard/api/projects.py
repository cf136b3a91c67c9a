"""Projects and their jobs."""

from datetime import datetime

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher
from scriptloom.dashboard.api.pagination import paged
from scriptloom.platform.models import Job, Membership, Role

router = Router(tags=["projects"])


class ProjectOut(Schema):
    id: int = Field(validation_alias="project.id")
    name: str = Field(validation_alias="project.name")
    rehearsal: bool = Field(validation_alias="project.rehearsal")
    created_at: datetime = Field(validation_alias="project.created_at")
    role: Role = Field(description="Yours.")


class JobOut(Schema):
    id: int
    title: str
    state: Job.State
    progress: float = Field(description="From 0 to 1.")
    note: str
    error: str
    created_at: datetime
    finished_at: datetime | None


@router.get("/projects", response=list[ProjectOut])
@paged
def projects(request: ApiRequest) -> QuerySet[Membership]:
    return request.auth.memberships.select_related("project").order_by("project_id")


@router.get("/projects/{project_id}", response=ProjectOut)
def project(request: ApiRequest, project_id: Id) -> Membership:
    return get_object_or_404(request.auth.memberships, project_id=project_id)


@router.get("/projects/{project_id}/jobs", response=list[JobOut])
@paged
def jobs(request: ApiRequest, project_id: Id, state: Job.State | None = None) -> QuerySet[Job]:
    rows = project_for_researcher(request, project_id).jobs.order_by("pk")
    return rows.filter(state=state) if state else rows


@router.get("/projects/{project_id}/jobs/{job_id}", response=JobOut)
def job(request: ApiRequest, project_id: Id, job_id: Id) -> Job:
    return get_object_or_404(project_for_researcher(request, project_id).jobs, pk=job_id)
