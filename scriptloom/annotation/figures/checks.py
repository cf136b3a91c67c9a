"""Whether a study's check questions can stop a careless worker, and how many wait for a researcher."""

import math
from dataclasses import dataclass

from django.db.models import Count, Q

from scriptloom.annotation.alignment.checks import checks_in_a_visit, checks_of, checks_wanted
from scriptloom.annotation.models import Question, Study
from scriptloom.engine.scripts.formats.read_result import counted


@dataclass(frozen=True, slots=True)
class CheckStatus:
    study: Study
    in_use: int
    proposed: int

    @property
    def to_confirm(self) -> int:
        """No more than the study wants, however many scenarios have proposed one."""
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


def check_status(study: Study) -> CheckStatus:
    counts = checks_of(study).aggregate(
        in_use=Count("pk", filter=Q(task__grades=True)),
        proposed=Count("pk", filter=Q(check_origin=Question.CheckOrigin.PROPOSED)),
    )
    return CheckStatus(study, **counts)
