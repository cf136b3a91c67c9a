"""Storing a page of answers."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from django.db import OperationalError, transaction
from django.utils import timezone

from scriptloom.annotation.alignment.checks import grade
from scriptloom.annotation.alignment.failed_checks import is_inaccurate, request_stop
from scriptloom.annotation.alignment.next_page import lease_next_page
from scriptloom.annotation.alignment.rounds import close_if_settled
from scriptloom.annotation.alignment.tracks import may_reopen, resume_track
from scriptloom.annotation.alignment.votes import is_worth_asking, settle
from scriptloom.annotation.models import Answer, Esd, Question, Study
from scriptloom.crowd.assignments import count_replies, lock_worker
from scriptloom.crowd.leases import fill, save_slots, void
from scriptloom.crowd.models import Assignment, Lease, Task, Worker
from scriptloom.crowd.workers import exclude_worker
from scriptloom.engine.scripts.answers.agreement import QUORUM
from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.plain_sql import columns, fetch_models, row_lock
from scriptloom.platform.project_lock import project_transactions

# The leases that are answered or held, in the order in which `crowd.leases.lock_leases` locks them.
_PAGE = f"""
    SELECT {columns(lease=Lease, task=Task, question=Question, target=Esd, study=Study)},
        assignment.state, assignment.done, assignment.checks, worker.exclusion
    FROM crowd_lease lease
    JOIN crowd_task task ON task.id = lease.task_id
    JOIN annotation_question question ON question.task_id = task.id
    JOIN annotation_esd target ON target.id = question.target_esd_id
    JOIN crowd_assignment assignment ON assignment.id = lease.assignment_id
    JOIN crowd_worker worker ON worker.id = assignment.worker_id
    JOIN annotation_study study ON study.pool_id = assignment.pool_id
    WHERE lease.assignment_id = %s AND (lease.state = 'held' OR lease.id IN ({{ids}}))
    ORDER BY lease.task_id {{lock}}
"""


@dataclass(frozen=True, slots=True)
class Receipt:
    # Changed answers that a run had read already, and that therefore stay as they were.
    too_late_to_correct: int


def record_answers(assignment: Assignment, choices: Mapping[int, str]) -> Receipt:
    """Store the choice for each lease's id, and lease the next page.

    Sending the same choices again changes nothing; sending others corrects the answers.
    """
    with transaction.atomic():
        locked = _lock_page(assignment, choices) if choices else []
        leases = [lease for lease in locked if lease.pk in choices]
        _check_choices(leases, choices)
        too_late = sum(
            not _correct(assignment, lease, choices[lease.pk]) for lease in leases if lease.has_reply
        )
        new = [lease for lease in leases if not lease.has_reply]
        for lease in new:
            _store(assignment, lease, choices[lease.pk], sharing_time=len(new))
        if new:
            count_replies(assignment, len(new), checks=sum(lease.is_check for lease in new))
        study = assignment.pool.study
        graded = any(lease.is_check for lease in leases)
        if failed := graded and is_inaccurate(assignment.worker, study):
            request_stop(assignment.worker, study)
        elif new and not any(lease.state == Lease.State.HELD for lease in locked):
            lease_next_page(assignment, study)
    if failed:
        # A transaction of its own, as it needs the project's lock alone. If this fails, the job does it.
        with suppress(OperationalError), project_transactions(assignment.pool.project_id):
            exclude_worker(assignment.worker, Worker.Exclusion.CHECKS)
    closed = [lease.task.question for lease in leases if not (lease.task.open or lease.is_check)]
    for track_id in {question.track_id for question in closed if question.track_id}:
        close_if_settled(track_id)
    return Receipt(too_late)


def _lock_page(assignment: Assignment, lease_ids: Collection[int]) -> list[Lease]:
    """Lock these leases and any that are held, and bring the assignment and its study up to date."""
    lock_worker(assignment.worker_id)
    sql = _PAGE.format(
        ids=", ".join(["%s"] * len(lease_ids)), lock=row_lock("FOR NO KEY UPDATE OF lease, task")
    )
    rows = fetch_models(sql, [assignment.pk, *lease_ids], Lease, Task, Question, Esd, Study)
    for lease, task, question, target, study, *progress in rows:
        lease.task, task.question, question.target_esd, assignment.pool.study = task, question, target, study
        assignment.state, assignment.done, assignment.checks, assignment.worker.exclusion = progress
    return [lease for lease, *_ in rows]


def _check_choices(leases: list[Lease], choices: Mapping[int, str]) -> None:
    if not choices or len(leases) != len(choices):
        raise RefusedError("These questions are not part of this visit.")
    for lease in leases:
        if choices[lease.pk] not in possible_choices(lease.task.question.target_esd.numbers):
            raise RefusedError("Choose one of the answers on the page.")


def _store(assignment: Assignment, lease: Lease, choice: str, *, sharing_time: int) -> None:
    question = lease.task.question
    if assignment.worker.excluded and not lease.is_check:
        void(lease)
        state = Answer.State.SET_ASIDE
    elif fill(lease):
        state = Answer.State.COUNTED
    else:
        state = Answer.State.CHECK if lease.is_check else Answer.State.LATE
    Answer.objects.create(
        question=question,
        worker=assignment.worker,
        lease=lease,
        choice=choice,
        state=state,
        correct=grade(question, choice) if lease.is_check else None,
        seconds=(timezone.now() - lease.taken_at).total_seconds() / sharing_time,
    )
    if state == Answer.State.COUNTED:
        settle(question, lease.task, may_ask=True)
    elif not lease.is_check:
        save_slots(lease.task)


def _correct(assignment: Assignment, lease: Lease, choice: str) -> bool:
    """Say whether the stored answer is now this choice."""
    answer = Answer.objects.get(lease=lease)
    if answer.choice == choice:
        return True
    question = lease.task.question
    correct = grade(question, choice) if lease.is_check else None
    unread = Answer.objects.filter(pk=answer.pk, read=False)
    if assignment.worker.excluded or not unread.update(choice=choice, correct=correct):
        return False
    if answer.state == Answer.State.COUNTED:
        # Only a question that closed with all its answers can need another because of this change.
        closed_short = not lease.task.open and lease.task.filled < QUORUM
        may_ask = not closed_short and is_worth_asking(question) and may_reopen(question.track)
        settle(question, lease.task, may_ask=may_ask)
        if lease.task.open and question.track:
            resume_track(question.track)
    return True
