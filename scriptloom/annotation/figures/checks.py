"""Whether a study's check questions can stop a careless worker, and how many wait for a researcher."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q

from scriptloom.annotation.alignment.checks import checks_in_a_visit, checks_wanted
from scriptloom.annotation.models import Question, Study
from scriptloom.engine.scripts.formats.read_result import counted


@dataclass(frozen=True, slots=True)
class CheckStatus:
    study: Study
    in_use: int
    proposed: int

    @property
    def to_confirm(self) -> int:
        """How many proposed checks to put before a researcher: no more than the study still lacks."""
        return max(min(self.proposed, checks_wanted(self.study) - self.in_use), 0)

    @property
    def visits_to_stop(self) -> int:
        """In which of their visits a newcomer can first be stopped; 0 with checks turned off."""
        each = checks_in_a_visit(self.study, self.study.pool.assignment_size)
        return math.ceil(self.study.enough_checks / each) if each else 0

    @property
    def obstacle_in_terms(self) -> str:
        """Why the study's terms let nobody be stopped, if they do."""
        study, most_visits = self.study, self.study.pool.assignments_per_worker
        if not study.check_share:
            return "check questions are turned off"
        if not study.accuracy_bar:
            return "the accuracy bar is 0%"
        if most_visits and most_visits < self.visits_to_stop:
            most = most_visits * checks_in_a_visit(study, study.pool.assignment_size)
            return f"a worker gets at most {counted(most, 'check')}, and the bar needs {study.enough_checks}"
        return ""

    @property
    def obstacle(self) -> str:
        """Why nobody can be stopped, if that is so."""
        if self.obstacle_in_terms or self.in_use >= self.study.enough_checks:
            return self.obstacle_in_terms
        needed = counted(self.study.enough_checks, "check question")
        return f"the bar needs {needed}, and the study has {self.in_use or 'none'} in use"


def check_statuses(studies: Sequence[Study]) -> list[CheckStatus]:
    """A check belongs to its scenario, so it counts for every study of that scenario."""
    checks = Question.objects.filter(scenario__tracks__study__in=studies).exclude(check_origin="")
    rows = checks.values_list("scenario__tracks__study").annotate(
        in_use=Count("pk", filter=Q(task__grades=True)),
        proposed=Count("pk", filter=Q(check_origin=Question.CheckOrigin.PROPOSED)),
    )
    counts = {study_id: (in_use, proposed) for study_id, in_use, proposed in rows}
    return [CheckStatus(study, *counts.get(study.pk, (0, 0))) for study in studies]


def check_status(study: Study) -> CheckStatus:
    return check_statuses([study])[0]
