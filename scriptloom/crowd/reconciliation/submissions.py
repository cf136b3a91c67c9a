"""Taking in what a provider says about submissions, and sending it our decisions."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from scriptloom.crowd.assignments import expire_assignment
from scriptloom.crowd.models import Batch, Part, Submission
from scriptloom.crowd.models.submissions import LAPSED
from scriptloom.crowd.payments.arrivals import give_up
from scriptloom.crowd.payments.batches import reconcile_soon
from scriptloom.crowd.payments.decisions import routine
from scriptloom.crowd.payments.ledger import enter_reward
from scriptloom.crowd.providers.base import Provider, ProviderError
from scriptloom.crowd.providers.values import Report, Status
from scriptloom.crowd.reconciliation.steps import MOST_PAYMENTS
from scriptloom.crowd.workers import hash_id, recognise_worker

# How often a decision is tried while the provider still shows the worker as active.
MOST_ATTEMPTS = 5
# How long a provider may take to list a submission.
LAG = timedelta(minutes=10)


def record_reports(part: Part, reports: list[Report]) -> None:
    batch, project = part.batch, part.batch.pool.project
    rows = part.submissions.select_related("worker", "assignment")
    known = {(row.external_id, row.worker.id_hash): row for row in rows}
    for report in reports:
        submission = known.pop((report.id, hash_id(project, report.worker)), None)
        if submission is None:
            worker = recognise_worker(project, batch.provider, report.worker)
            submission, _ = part.submissions.get_or_create(external_id=report.id, worker=worker)
        _record(submission, report)
    taken = {report.id for report in reports}
    too_old = timezone.now() - timedelta(minutes=batch.minutes_allowed) - LAG
    for unlisted in (row for row in known.values() if row.status == Status.WORKING):
        if unlisted.external_id in taken:
            give_up(unlisted, Status.RETURNED)
        elif unlisted.entered_at < too_old:
            give_up(unlisted, Status.TIMED_OUT)


def _record(submission: Submission, report: Report) -> None:
    assignment = submission.assignment
    code_matches = assignment is not None and report.code.strip().upper() == assignment.code
    fields = {"status": report.status, "status_text": report.status_text[:100], "code_matches": code_matches}
    if all(getattr(submission, name) == value for name, value in fields.items()):
        return
    with transaction.atomic():
        if assignment and report.status in LAPSED:
            expire_assignment(assignment)
        # Whatever kept a decision from being carried out belonged to the earlier status.
        Submission.objects.filter(pk=submission.pk).update(problem="", **fields)
        if report.status == Status.APPROVED:
            enter_reward(submission)


def send_decisions(batch: Batch, provider: Provider) -> None:
    submissions = Submission.objects.filter(part__batch=batch)
    submissions.filter(pk__in=routine(submissions), decision="").update(decision=Submission.Decision.APPROVE)
    waiting = submissions.filter(status__in=[Status.WORKING, Status.SUBMITTED]).exclude(decision="")
    queue = list(
        waiting.select_related("assignment", "part__batch__pool").order_by("attempts", "pk")[
            : MOST_PAYMENTS + 1
        ]
    )
    for submission in queue[:MOST_PAYMENTS]:
        _send(submission, provider)
    if len(queue) > MOST_PAYMENTS:
        reconcile_soon(batch)


def _send(submission: Submission, provider: Provider) -> None:
    row = Submission.objects.filter(pk=submission.pk)
    row.update(attempts=F("attempts") + 1)
    try:
        if submission.decision == Submission.Decision.APPROVE:
            report = provider.approve(submission.external_id)
        else:
            report = provider.reject(submission.external_id, submission.reason)
    except ProviderError as error:
        if error.retryable:
            raise
        row.update(decision="", problem=str(error))
        return
    _record(submission, report)
    if report.status == Status.WORKING and submission.attempts + 1 >= MOST_ATTEMPTS:
        label = provider.profile.label
        row.update(decision="", problem=f"{label} still shows this worker as active, so it took no decision.")
