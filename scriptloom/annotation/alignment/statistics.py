"""What answers say about the workers who gave them, and how far they agree."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from statistics import median
from typing import Any

from django.db.models import Count, Q, QuerySet

from scriptloom.annotation.models import Answer
from scriptloom.engine.reliability import krippendorff_alpha
from scriptloom.engine.scripts.answers.agreement import meaning
from scriptloom.engine.scripts.settings import CheckGrade


@dataclass(slots=True)
class WorkerFigures:
    answers: int = 0
    checks: int = 0
    right_checks: int = 0
    # Other workers' counted answers to the same questions, and how many of them mean the same.
    compared: int = 0
    agreed: int = 0
    seconds: list[float] = field(default_factory=list)

    @property
    def accuracy(self) -> float | None:
        return self.right_checks / self.checks if self.checks else None

    @property
    def agreement(self) -> float | None:
        return self.agreed / self.compared if self.compared else None

    @property
    def median_seconds(self) -> float | None:
        return median(self.seconds) if self.seconds else None


@dataclass(frozen=True, slots=True)
class CrowdFigures:
    # By the worker's id.
    workers: dict[int, WorkerFigures]
    # Krippendorff's alpha over the counted answers. Every gap means "none", and each step number is a label.
    alpha: float | None
    # Questions with a counted answer, and those with several. Alpha rests on the latter alone.
    answered: int
    compared: int

    @property
    def mostly_single(self) -> bool:
        return 2 * self.compared < self.answered


def crowd_figures(answers: QuerySet[Answer]) -> CrowdFigures:
    """Pass all the answers to the questions of interest, since agreement needs the others'."""
    rows = list(answers.values_list("worker_id", "question_id", "choice", "state", "seconds"))
    label_of = cache(meaning)
    counted, check = Answer.State.COUNTED.value, Answer.State.CHECK.value
    votes: defaultdict[int, list[str]] = defaultdict(list)
    for _, question, choice, state, _ in rows:
        if state == counted:
            votes[question].append(label_of(choice))

    workers: defaultdict[int, WorkerFigures] = defaultdict(WorkerFigures)
    for worker, question, choice, state, seconds in rows:
        figures = workers[worker]
        figures.answers += 1
        if seconds is not None:
            figures.seconds.append(seconds)
        if state != check and (labels := votes.get(question)):
            own = state == counted
            figures.compared += len(labels) - own
            figures.agreed += labels.count(label_of(choice)) - own
    # A query of its own: in the main one Django would convert this column for every row, and few have a
    # grade.
    for worker, correct in answers.exclude(correct=None).values_list("worker_id", "correct"):
        workers[worker].checks += 1
        workers[worker].right_checks += bool(correct)
    compared = sum(len(labels) > 1 for labels in votes.values())
    return CrowdFigures(dict(workers), krippendorff_alpha(map(sorted, votes.values())), len(votes), compared)


def check_grades(worker_ids: QuerySet[Any, Any]) -> tuple[CheckGrade, ...]:
    """Over all of the project's scenarios. Workers whom a researcher trusts are not judged by checks."""
    graded = Answer.objects.filter(worker__in=worker_ids, worker__trusted=False, correct__isnull=False)
    rows = graded.values_list("worker__pseudonym")
    return tuple(rows.annotate(right=Count("pk", filter=Q(correct=True)), checks=Count("pk")))
