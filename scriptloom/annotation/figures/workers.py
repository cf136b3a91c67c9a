"""Workers with their figures, in the order that a researcher asks for."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from scriptloom.annotation.alignment.questions import answers_in
from scriptloom.annotation.alignment.statistics import WorkerFigures, crowd_figures
from scriptloom.annotation.models import Answer, Esd, Study
from scriptloom.crowd.models import Worker
from scriptloom.crowd.workers import hash_id
from scriptloom.platform.models import Project


@dataclass(frozen=True, slots=True)
class WorkerRow:
    worker_id: int
    figures: WorkerFigures
    esds: int


# Sort keys. The busiest, the fastest, the least accurate and the least agreeing workers come first.
ORDERS: dict[str, Callable[[WorkerRow], float | None]] = {
    "answers": lambda row: -row.figures.answers,
    "esds": lambda row: -row.esds,
    "time": lambda row: row.figures.median_seconds,
    "accuracy": lambda row: row.figures.accuracy,
    "agreement": lambda row: row.figures.agreement,
}


def answers_of(project: Project, study: Study | None) -> QuerySet[Answer]:
    if study:
        return answers_in(study)
    return Answer.objects.filter(worker__project=project)


def worker_rows(workers: QuerySet[Worker], figures: dict[int, WorkerFigures], order: str) -> list[WorkerRow]:
    written = dict(Esd.objects.filter(author__in=workers).values_list("author").annotate(Count("pk")))
    rows = [
        WorkerRow(key, figures.get(key) or WorkerFigures(), written.get(key, 0))
        for key in workers.order_by("pk").values_list("pk", flat=True)
    ]
    return sorted(rows, key=lambda row: (1, 0) if (value := ORDERS[order](row)) is None else (0, value))


def figures_of(worker: Worker) -> WorkerFigures:
    on_their_questions = Answer.objects.filter(question__in=worker.answers.values("question"))
    return crowd_figures(on_their_questions).workers.get(worker.pk) or WorkerFigures()


def find_workers(project: Project, name: str) -> QuerySet[Worker]:
    """By their pseudonym, or by the id that they have at a provider."""
    name = name.strip()
    if not name or not name.isprintable():
        return project.workers.none()
    return project.workers.filter(Q(pseudonym__iexact=name) | Q(id_hash=hash_id(project, name)))
