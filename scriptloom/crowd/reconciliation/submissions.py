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
from scriptloom.crowd.providers.extras import Returns
from scriptloom.crowd.providers.values import Report, Status
from scriptloom.crowd.reconciliation.steps import MOST_ATTEMPTS, MOST_PAYMENTS
from scriptloom.crowd.workers import hash_id, recognise_worker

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
    assignment, code = submission.assignment, report.code.strip().upper()
    exits = {code: way for way, code in submission.part.batch.exit_codes.items()}
    fields: dict[str, object] = {
        "status": report.status,
        "status_text": report.status_text[:100],
        "code_matches": assignment is not None and code == assignment.code,
        "exit": exits.get(code, ""),
        "submitted_at": report.submitted_at,
        "return_requested_at": report.return_requested_at,
    }
    if all(getattr(submission, name) == value for name, value in fields.items()):
        return
    if report.status != submission.status:
        # Whatever kept a decision from being carried out belonged to the earlier status.
        fields |= {"problem": "", "status_changed_at": timezone.now()}
    with transaction.atomic():
        if assignment and (report.status in LAPSED or fields["exit"]):
            expire_assignment(assignment)
        Submission.objects.filter(pk=submission.pk).update(**fields)
        if report.status == Status.APPROVED:
            enter_reward(submission)


def send_decisions(batch: Batch, provider: Provider) -> None:
    submissions = Submission.objects.filter(part__batch=batch)
    submissions.filter(pk__in=routine(submissions), decision="").update(decision=Submission.Decision.APPROVE)
    waiting = submissions.filter(status__in=[Status.WORKING, Status.SUBMITTED]).exclude(decision="")
    waiting = waiting.exclude(decision=Submission.Decision.RETURN, return_requested_at__isnull=False)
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
    row = Submission.objects.filter(pk=submission.pk, decision=submission.decision)
    row.update(attempts=F("attempts") + 1)
    try:
        if submission.decision == Submission.Decision.APPROVE:
            report = provider.approve(submission.external_id)
        elif submission.decision == Submission.Decision.REJECT:
            report = provider.reject(submission.external_id, submission.reason, submission.category)
        else:
            report = _request_return(submission, provider)
    except ProviderError as error:
        if error.retryable:
            raise
        row.update(decision="", problem=str(error))
        return
    _record(submission, report)
    asked = submission.decision == Submission.Decision.RETURN
    if report.status == Status.WORKING and submission.attempts + 1 >= MOST_ATTEMPTS and not asked:
        label = provider.profile.label
        row.update(decision="", problem=f"{label} still shows this worker as active, so it took no decision.")


def _request_return(submission: Submission, provider: Provider) -> Report:
    label = provider.profile.label
    if not isinstance(provider, Returns):
        raise ProviderError(f"{label} cannot ask a worker for a return.")
    report = provider.request_return(submission.external_id, submission.reason)
    # Trying again would write to the worker every minute.
    if report.status in (Status.WORKING, Status.SUBMITTED) and not report.return_requested_at:
        raise ProviderError(f"{label} took the request for a return, but does not show it.")
    return report
