"""Studies and answers."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from scriptloom.annotation.alignment.questions import answers_in
from scriptloom.annotation.models import Answer, Study, Track
from scriptloom.annotation.scenarios import WITHDRAWN_ANSWERS
from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher
from scriptloom.dashboard.api.pagination import paged
from scriptloom.platform.models import Project

router = Router(tags=["studies"])


class StudyScenarioOut(Schema):
    id: int = Field(validation_alias="scenario_id")
    budget: int = Field(description="In questions or, if the study's votes are single, in answers.")
    round: int
    state: str = Field(description="waiting, clustering, asking or finished")


class StudyOut(Schema):
    id: int
    title: str = Field(validation_alias="pool.title")
    state: str = Field(validation_alias="pool.state", description="open, paused or closed")
    settings: dict[str, Any]
    round_size: int
    scenarios: list[StudyScenarioOut] = Field(validation_alias="tracks")
    created_at: datetime = Field(validation_alias="pool.created_at")

    @staticmethod
    def resolve_settings(study: Study) -> dict[str, Any]:
        # Check grades belong to a run, which freezes them.
        return {name: value for name, value in asdict(study.settings).items() if name != "check_grades"}


class AnswerOut(Schema):
    id: int
    scenario_id: int = Field(validation_alias="question.scenario_id")
    study_id: int | None = None
    source_esd: str = Field(validation_alias="question.source_esd.name")
    source_step: int = Field(validation_alias="question.source_step")
    target_esd: str = Field(validation_alias="question.target_esd.name")
    worker: str = Field(validation_alias="worker.pseudonym", description="A pseudonym.")
    simulated: bool = Field(validation_alias="worker.simulated")
    answer: str = Field(validation_alias="choice")
    state: str = Field(description="counted, late, check or set aside. Only counted answers are votes.")
    seconds: float | None
    created_at: datetime

    @staticmethod
    def resolve_study_id(answer: Answer) -> int | None:
        """A check may have come from an earlier study than the one in which it was answered."""
        if answer.lease and answer.lease.assignment:
            return answer.lease.assignment.pool.study.pk
        return answer.question.track.study_id if answer.question.track else None


@router.get("/projects/{project_id}/studies", response=list[StudyOut])
@paged
def studies(request: ApiRequest, project_id: Id) -> QuerySet[Study]:
    return _studies_of(project_for_researcher(request, project_id))


@router.get("/projects/{project_id}/studies/{study_id}", response=StudyOut)
def study(request: ApiRequest, project_id: Id, study_id: Id) -> Study:
    return get_object_or_404(_studies_of(project_for_researcher(request, project_id)), pk=study_id)


@router.get("/projects/{project_id}/answers", response=list[AnswerOut])
@paged
def answers(
    request: ApiRequest, project_id: Id, scenario_id: Id | None = None, study_id: Id | None = None
) -> QuerySet[Answer]:
    project = project_for_researcher(request, project_id)
    rows = Answer.objects.filter(~WITHDRAWN_ANSWERS, worker__project=project).order_by("pk")
    if scenario_id is not None:
        rows = rows.filter(question__scenario=get_object_or_404(project.scenarios, pk=scenario_id))
    if study_id is not None:
        study = get_object_or_404(Study, pool__project=project, pk=study_id)
        rows = rows.filter(pk__in=answers_in(study))
    return rows.select_related(
        "worker",
        "lease__assignment__pool__study",
        "question__track",
        "question__source_esd",
        "question__target_esd",
    )


def _studies_of(project: Project) -> QuerySet[Study]:
    rows = Study.objects.filter(pool__project=project).select_related("pool").order_by("pk")
    return rows.prefetch_related(Prefetch("tracks", Track.objects.order_by("pk")))
