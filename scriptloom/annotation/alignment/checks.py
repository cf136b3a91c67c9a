"""Check questions: where they come from, and when a worker gets one."""

import math
import random
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.annotation.alignment.questions import claim_rows
from scriptloom.annotation.models import Answer, Question, Study, Track
from scriptloom.annotation.scenarios import gold_events
from scriptloom.crowd.models import Assignment, Task
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.agreement import meaning
from scriptloom.engine.scripts.choices import NONE

CHECKS_TO_START = 12


def propose_checks(track: Track, cases: Sequence[tuple[values.Question, str]]) -> None:
    """Store stable cases. Gold events confirm or discard those that they cover; a researcher, the others."""
    gold = gold_events(track.scenario)
    for row, (case, choice) in zip(claim_rows(track, [case for case, _ in cases]), cases, strict=True):
        source = values.StepKey(case.source_esd, case.source_step)
        target = values.StepKey(case.target_esd, int(choice))
        covered = source in gold and target in gold
        matches = [key for key, event in gold.items() if key.esd == target.esd and event == gold.get(source)]
        if row is None or row.pk or (covered and (gold[source] is None or matches != [target])):
            continue
        row.state, row.expected = Question.State.CHECK, choice
        row.check_origin = Question.CheckOrigin.GOLD if covered else Question.CheckOrigin.PROPOSED
        row.task = Task.objects.create(pool_id=track.study.pool_id, slots=0, open=False, grades=covered)
        row.save()


def proposed_checks(study: Study) -> QuerySet[Question]:
    proposed = Question.objects.filter(track__study=study, check_origin=Question.CheckOrigin.PROPOSED)
    return proposed.order_by("pk")


@transaction.atomic
def confirm_check(question: Question) -> None:
    if question.state == Question.State.CHECK:
        Task.objects.filter(question=question).update(grades=True)
        Question.objects.filter(pk=question.pk).update(check_origin=Question.CheckOrigin.CONFIRMED)


@transaction.atomic
def withdraw_check(question: Question) -> None:
    """Grade nobody by this question, and forget the grades that it gave."""
    Task.objects.filter(question=question).update(grades=False)
    Question.objects.filter(pk=question.pk).update(check_origin=Question.CheckOrigin.REFUSED)
    question.answers.filter(state=Answer.State.CHECK).update(correct=None)


def promote_unanimous_links(track: Track, script: values.Script) -> None:
    """Make checks of links that no worker disputed, where the script too has just that one match."""
    event_of = {step.key: event.id for event in script.events for step in event.descriptions}
    links = track.questions.filter(state=Question.State.ACCEPTED, check_origin="", verdict="")
    # Three answers settle a question only when all agree.
    undisputed = links.filter(task__filled=3).exclude(accepted=NONE)
    for link in undisputed.select_related("source_esd", "target_esd"):
        event = event_of.get(values.StepKey(link.source_esd.name, link.source_step))
        target = link.target_esd
        matches = [
            step for step in target.numbers if event_of.get(values.StepKey(target.name, step)) == event
        ]
        if matches == [int(link.accepted)]:
            Task.objects.filter(question=link).update(grades=True)
            link.expected, link.check_origin = link.accepted, Question.CheckOrigin.UNANIMOUS
            link.save(update_fields=["expected", "check_origin"])


def check_is_due(assignment: Assignment, study: Study) -> bool:
    """Checks come early, at least every third answer, but in no pattern that a worker could learn."""
    if assignment.checks >= math.ceil(study.check_share * assignment.size):
        return False
    coin = random.Random(f"{assignment.pk}:{assignment.done}").random()
    return 3 * assignment.checks < assignment.done - 1 or coin < 0.5


def grade(question: Question, choice: str) -> bool | None:
    """A gap and "none" are graded alike. A check that was withdrawn meanwhile gives no grade."""
    if question.check_origin == Question.CheckOrigin.REFUSED:
        return None
    return meaning(choice) == meaning(question.expected)
