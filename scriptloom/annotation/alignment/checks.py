"""Check questions: where they come from, and when a worker gets one."""

import math
import random
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.annotation.alignment.questions import claim_rows
from scriptloom.annotation.models import Answer, Question, Scenario, Study, Track
from scriptloom.annotation.scenarios import gold_events
from scriptloom.crowd.models import Assignment, Task
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.answers.agreement import meaning
from scriptloom.engine.scripts.answers.choices import NONE

CHECKS_TO_START = 12
# Spare cases are proposed, so that the study still has enough checks if the researcher refuses some.
PROPOSED_FOR_ONE_WANTED = 1.5

# A question, and the choice that is expected.
Case = tuple[values.Question, str]


def checks_of(study: Study) -> QuerySet[Question]:
    """The checks of the study's scenarios, in any state, including those that earlier studies made."""
    return Question.objects.filter(scenario__in=study.tracks.values("scenario")).exclude(check_origin="")


def proposed_checks(study: Study) -> QuerySet[Question]:
    return checks_of(study).filter(check_origin=Question.CheckOrigin.PROPOSED).order_by("pk")


def checks_wanted(study: Study) -> int:
    """At least twice `enough_checks`, since no worker gets a check twice, or one about their own ESD."""
    return max(CHECKS_TO_START, 2 * study.enough_checks) if study.check_share else 0


def checks_in_a_visit(study: Study, size: int) -> int:
    return math.ceil(study.check_share * size)


def checks_to_propose(track: Track) -> int:
    """How many more cases this scenario should add to its study's checks."""
    share = math.ceil(checks_wanted(track.study) / track.study.tracks.count())
    checks = track.scenario.questions
    missing = share - checks.filter(task__grades=True).count()
    waiting = checks.filter(check_origin=Question.CheckOrigin.PROPOSED).count()
    return max(math.ceil(missing * PROPOSED_FOR_ONE_WANTED) - waiting, 0)


def choose_cases(track: Track, cases: Sequence[Case], count: int) -> list[Case]:
    """The first `count` cases whose question is free. One that gold events confirm needs no spare."""
    gold = gold_events(track.scenario)
    chosen: list[Case] = []
    room = float(count)
    for row, case in zip(claim_rows(track, [question for question, _ in cases]), cases, strict=True):
        if room > 0 and row and not row.pk and (verdict := _gold_verdict(case, gold)) is not False:
            chosen.append(case)
            room -= PROPOSED_FOR_ONE_WANTED if verdict else 1
    return chosen


def propose_checks(track: Track, cases: Sequence[Case]) -> None:
    """Store stable cases. Gold events confirm or discard those that they cover; a researcher, the others."""
    gold = gold_events(track.scenario)
    for row, case in zip(claim_rows(track, [question for question, _ in cases]), cases, strict=True):
        verdict = _gold_verdict(case, gold)
        if row is None or row.pk or verdict is False:
            continue
        row.state, row.expected = Question.State.CHECK, case[1]
        row.check_origin = Question.CheckOrigin.GOLD if verdict else Question.CheckOrigin.PROPOSED
        row.task = Task.objects.create(pool_id=track.study.pool_id, slots=0, open=False, grades=bool(verdict))
        row.save()


def _gold_verdict(case: Case, gold: Mapping[values.StepKey, str | None]) -> bool | None:
    """Whether the choice names the source's one match; `None` where the gold events do not cover both."""
    question, choice = case
    source = values.StepKey(question.source_esd, question.source_step)
    target = values.StepKey(question.target_esd, int(choice))
    if source not in gold or target not in gold:
        return None
    matches = [key for key, event in gold.items() if key.esd == target.esd and event == gold[source]]
    return gold[source] is not None and matches == [target]


@transaction.atomic
def discard_proposals(scenario: Scenario) -> None:
    """Drop the proposed checks that wait for a researcher. No worker has seen them, so no grade is lost."""
    waiting = scenario.questions.filter(check_origin=Question.CheckOrigin.PROPOSED, answers=None)
    task_ids = list(waiting.values_list("task", flat=True))
    waiting.delete()
    Task.objects.filter(pk__in=task_ids, question=None).delete()


@transaction.atomic
def confirm_check(question: Question) -> None:
    in_use = not (question.source_esd.excluded or question.target_esd.excluded)
    if question.state == Question.State.CHECK and in_use:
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
    if assignment.checks >= checks_in_a_visit(study, assignment.size):
        return False
    coin = random.Random(f"{assignment.pk}:{assignment.done}").random()
    return 3 * assignment.checks < assignment.done - 1 or coin < 0.5


def grade(question: Question, choice: str) -> bool | None:
    """A gap and "none" are graded alike. A check that was withdrawn meanwhile gives no grade."""
    if question.check_origin == Question.CheckOrigin.REFUSED:
        return None
    return meaning(choice) == meaning(question.expected)
