"""A researcher's verdict on a question, which runs take in place of its votes."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from scriptloom.annotation.alignment.checks import withdraw_check
from scriptloom.annotation.models import Question
from scriptloom.clustering.job_requests import request_run
from scriptloom.engine.scripts.answers.agreement import meaning
from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.platform.errors import RefusedError

DECIDABLE_STATES = [Question.State.UNSETTLED, Question.State.ACCEPTED, Question.State.ANSWERED]


def waiting_for_verdict(questions: QuerySet[Question]) -> QuerySet[Question]:
    in_use = questions.filter(source_esd__excluded=False, target_esd__excluded=False)
    return in_use.filter(state=Question.State.UNSETTLED, verdict="")


@transaction.atomic
def adjudicate(question: Question, member: User, choice: str) -> None:
    if choice not in possible_choices(question.target_esd.numbers):
        raise RefusedError("Choose a step, or that no step matches.")
    decidable = Question.objects.filter(pk=question.pk, state__in=DECIDABLE_STATES)
    if not decidable.update(verdict=choice, adjudicator=member):
        raise RefusedError("Only a question whose answers are all in can be adjudicated.")
    if question.expected and meaning(choice) != meaning(question.expected):
        # Workers must not be graded by a link that a researcher has overruled.
        withdraw_check(question)
    request_run(question.scenario)


@transaction.atomic
def withdraw_verdict(question: Question) -> None:
    if Question.objects.filter(pk=question.pk).exclude(verdict="").update(verdict="", adjudicator=None):
        request_run(question.scenario)
