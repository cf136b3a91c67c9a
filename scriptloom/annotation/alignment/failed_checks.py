"""Stopping workers who fail checks, and what an exclusion does to their answers."""

from collections.abc import Iterable

from scriptloom.annotation.alignment.checks import withdraw_check
from scriptloom.annotation.alignment.tracks import may_reopen, resume_track
from scriptloom.annotation.alignment.votes import answers_missing, counted_choices, is_worth_asking, settle
from scriptloom.annotation.models import Answer, Question, Scenario, Study, Track
from scriptloom.annotation.signals import scenario_changed
from scriptloom.crowd.leases import fill, lock_leases, void
from scriptloom.crowd.models import Task, Worker
from scriptloom.crowd.workers import exclude_worker
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName

STOP_JOB = JobName("annotation.stop_worker")


def _grades(worker_id: int) -> list[bool | None]:
    graded = Answer.objects.filter(worker=worker_id, correct__isnull=False)
    return list(graded.values_list("correct", flat=True))


def is_inaccurate(worker: Worker, study: Study) -> bool:
    """Whether the checks should now stop this worker."""
    if worker.trusted or worker.excluded:
        return False
    grades = _grades(worker.pk)
    return len(grades) >= study.enough_checks and grades.count(True) < study.accuracy_bar * len(grades)


def is_in_doubt(worker: Worker, study: Study) -> bool:
    """Whether the worker has had too few checks to be stopped, and might still fail the bar at the last."""
    grades = _grades(worker.pk)
    too_few = len(grades) < study.enough_checks
    return too_few and not worker.trusted and grades.count(True) < study.accuracy_bar * study.enough_checks


def request_stop(worker: Worker, study: Study) -> None:
    """Stored with the answer that tips the balance, so that no crash can leave the worker's votes in."""
    title = f"Stop {worker}, who failed the checks"
    enqueue(STOP_JOB, worker.project_id, title, worker_id=worker.pk, study_id=study.pk)


def stop_if_inaccurate(worker: Worker, study: Study) -> None:
    if is_inaccurate(worker, study):
        exclude_worker(worker, Worker.Exclusion.CHECKS)


def set_answers_aside(worker: Worker) -> None:
    """Their questions reopen, and scripts that rested on them are made again."""
    leases = {lease.pk: lease for lease in lock_leases(worker.leases.all())}
    counted = worker.answers.filter(state=Answer.State.COUNTED)
    # Locked, or a run could read them between our look at `read` and our commit.
    locked = counted.select_for_update(of=["self"], no_key=True).order_by("pk")
    answers = list(locked.select_related("question__source_esd", "question__target_esd"))
    counted.update(state=Answer.State.SET_ASIDE)
    tracks = _tracks_that_may_reopen(answers)
    for answer in answers:
        question = answer.question
        lease = leases[answer.lease_id] if answer.lease_id else None
        if lease:
            void(lease)
        if question.check_origin == Question.CheckOrigin.UNANIMOUS:
            withdraw_check(question)
        if question.answers_bought and question.state != Question.State.OPEN:
            # Only this answer is bought again, and not a second opinion whose round closed without it.
            question.answers_bought = len(counted_choices(question.pk)) + 1
        may_ask = question.track_id in tracks and is_worth_asking(question)
        settle(question, lease.task if lease else _locked_task(question), may_ask=may_ask)
    for track_id in {answer.question.track_id for answer in answers if answer.question.state == "open"}:
        if track_id in tracks:
            resume_track(tracks[track_id])
    _recluster(answer for answer in answers if answer.read)


def restore_answers(worker: Worker) -> None:
    """A vote comes back only where its slot is still free; the others are kept as late answers."""
    leases = {lease.pk: lease for lease in lock_leases(worker.leases.all())}
    answers = list(worker.answers.filter(state=Answer.State.SET_ASIDE).select_related("question"))
    for answer in answers:
        task = leases[answer.lease_id].task if answer.lease_id else _locked_task(answer.question)
        was_open = task is not None and task.open
        may_be_short = answer.question.answers_bought or answer.question.state == Question.State.UNSETTLED
        if task and not was_open and may_be_short:
            _offer_missing_slot(answer.question, task)
        counts = fill(leases[answer.lease_id]) if answer.lease_id else True
        answer.state = Answer.State.COUNTED if counts else Answer.State.LATE
        answer.save(update_fields=["state"])
        if counts:
            settle(answer.question, task, may_ask=was_open)
    _recluster(answer for answer in answers if answer.state == Answer.State.COUNTED)


def _offer_missing_slot(question: Question, task: Task) -> None:
    """A question that closed short was never refilled, so it has room for a vote that comes back."""
    if answers_missing(question, counted_choices(question.pk)):
        task.open, task.slots = True, task.taken + 1


def _locked_task(question: Question) -> Task | None:
    return Task.objects.select_for_update(of=["self"], no_key=True).filter(question=question).first()


def _tracks_that_may_reopen(answers: Iterable[Answer]) -> dict[int | None, Track]:
    """A scenario is in one study at a time, so of several that have finished only the latest goes on."""
    tracks = Track.objects.filter(pk__in={answer.question.track_id for answer in answers}).order_by("pk")
    latest = {track.scenario_id: track for track in tracks.select_related("study__pool") if may_reopen(track)}
    return {track.pk: track for track in latest.values()}


def _recluster(answers: Iterable[Answer]) -> None:
    for scenario in Scenario.objects.filter(pk__in={answer.question.scenario_id for answer in answers}):
        scenario_changed.send(Scenario, scenario=scenario)
