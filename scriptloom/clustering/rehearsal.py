"""Simulated workers, who answer from gold events through the same services as people."""

import random
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Sum

from scriptloom.annotation.alignment.answers import record_answers
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.tracks import close_round
from scriptloom.annotation.models import GoldStep, Study, Track
from scriptloom.annotation.scenarios import gold_events
from scriptloom.clustering.models import Rehearsal
from scriptloom.crowd.assignments import NoWorkError, finish_assignment, start_assignment
from scriptloom.crowd.models import Assignment, Batch, Lease, Pool, Worker
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.workers import recognise_worker
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.answers.choices import possible_choices
from scriptloom.engine.scripts.answers.simulation import simulate_choice
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError

REHEARSE_JOB = JobName("clustering.rehearse")
WORKERS_AT_ONCE = 8
# Checks are easy: those who err on a quarter of the questions miss a tenth of the checks.
CHECK_ERRORS_PER_ERROR = 0.4
# Each worker who fails the checks is replaced. Without a limit, a rehearsal in which all fail would not end.
MOST_WORKERS_PER_SLOT = 2


@transaction.atomic
def start_rehearsal(
    study: Study, *, error_rate: float = 0.25, clicker_share: float = 0, to_the_end: bool = False
) -> None:
    """Have simulated workers finish the open rounds or, `to_the_end`, the whole study."""
    if not study.pool.project.rehearsal:
        raise RefusedError("Simulated workers answer only in a project that is marked as a rehearsal.")
    if study.pool.state != Pool.State.OPEN:
        raise RefusedError(f"The study is {study.pool.state}, so no worker can enter it.")
    tracks = study.tracks.exclude(state=Track.State.FINISHED).select_related("scenario")
    if not tracks:
        raise RefusedError("The study has finished. Add to a scenario's budget to go on.")
    for track in tracks:
        if not GoldStep.objects.filter(esd__scenario=track.scenario).exists():
            raise RefusedError(f"Simulated workers need gold events, and “{track.scenario}” has none.")
    behaviour = {"error_rate": error_rate, "clicker_share": clicker_share, "to_the_end": to_the_end}
    Rehearsal.objects.update_or_create(study=study, defaults=behaviour)
    _request(study)


def continue_rehearsal(study: Study) -> None:
    if Rehearsal.objects.filter(study=study, to_the_end=True).exists():
        _request(study)


def _request(study: Study) -> None:
    title = f"Simulated workers answer in “{study}”"
    enqueue(REHEARSE_JOB, study.pool.project_id, title, study_id=study.pk)


def is_clicker(rehearsal: Rehearsal, worker: Worker) -> bool:
    """Whether this simulated worker answers at random."""
    seed = rehearsal.study.settings.seed
    return random.Random(f"{seed}:{worker.external_id}").random() < rehearsal.clicker_share


def rehearse(study_id: int, report: Callable[[float, str], None]) -> None:
    """Answer until nothing is on offer. Visits stay open for the next round, as people's would."""
    rehearsal = Rehearsal.objects.select_related("study__pool__project").get(study=study_id)
    pool = rehearsal.study.pool
    rounds = list(rehearsal.study.tracks.filter(state=Track.State.ASKING).select_related("scenario"))
    crowd = _Crowd(rehearsal, gold={})
    slots = _free_slots(pool)
    batch, _ = Batch.objects.get_or_create(pool=pool, provider=SIMULATED)
    visiting = batch.assignments.filter(state=Assignment.State.WORKING)
    turns = deque(visiting.select_related("worker", "pool__study").order_by("pk"))
    newcomers = answered = 0
    while True:
        while len(turns) < WORKERS_AT_ONCE and (visit := _newcomer(batch)):
            turns.append(visit)
            newcomers += 1
        if not turns or newcomers > WORKERS_AT_ONCE + MOST_WORKERS_PER_SLOT * slots:
            break
        visit = turns.popleft()
        if page := current_page(visit):
            record_answers(visit, {lease.pk: crowd.choose(visit.worker, lease) for lease in page})
            turns.append(visit)
            answered += len(page)
            report(answered / (answered + _free_slots(pool) + 1), f"{answered} simulated answers")
        elif not visit.room:
            finish_assignment(visit)

    # Any question that is still open is held by a real person, who may never answer, so the round is closed.
    for track in rounds if pool.state == Pool.State.OPEN else []:
        close_round(track, Track.Closing.RESEARCHER)
    if not rehearsal.study.tracks.exclude(state=Track.State.FINISHED).exists():
        Rehearsal.objects.filter(pk=rehearsal.pk).update(to_the_end=False)
        for visit in visiting.select_related("worker"):
            finish_assignment(visit)


def _free_slots(pool: Pool) -> int:
    return pool.tasks.filter(open=True).aggregate(free=Sum(F("slots") - F("filled")))["free"] or 0


def _newcomer(batch: Batch) -> Assignment | None:
    number = batch.assignments.count() + 1
    with suppress(NoWorkError), transaction.atomic():
        return start_assignment(
            batch, recognise_worker(batch.pool.project, SIMULATED, f"{batch.pk}-{number}")
        )
    return None


@dataclass(frozen=True, slots=True)
class _Crowd:
    rehearsal: Rehearsal
    gold: dict[int, dict[values.StepKey, str | None]]

    def choose(self, worker: Worker, lease: Lease) -> str:
        row = lease.task.question
        question = values.Question(
            row.scenario.name, row.source_esd.name, row.source_step, row.target_esd.name
        )
        rng = random.Random(f"{self.rehearsal.study.settings.seed}:{worker.external_id}:{question}")
        choices = possible_choices(row.target_esd.numbers)
        error_rate = self.rehearsal.error_rate
        if is_clicker(self.rehearsal, worker):
            return rng.choice(choices)
        if lease.is_check:
            errs = rng.random() < CHECK_ERRORS_PER_ERROR * error_rate
            return (
                rng.choice([choice for choice in choices if choice != row.expected]) if errs else row.expected
            )
        if row.scenario_id not in self.gold:
            self.gold[row.scenario_id] = gold_events(row.scenario)
        esds = values.Scenario(question.scenario, (row.source_esd.as_value(), row.target_esd.as_value()))
        gold = self.gold[row.scenario_id]
        return simulate_choice(question, esds, gold, find_rate=1 - error_rate, false_rate=error_rate, rng=rng)
