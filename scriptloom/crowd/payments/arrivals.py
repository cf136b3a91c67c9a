"""A worker's way in from a paying provider, and back out to it."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.assignments import expire_assignment, start_assignment
from scriptloom.crowd.models import Assignment, Part, Submission, Worker
from scriptloom.crowd.models.submissions import CLAIMED, UNDERPAID
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.payments.batches import HAND_OFF_MINUTES
from scriptloom.crowd.payments.erasure import restore_id
from scriptloom.crowd.providers.base import EntryRefused
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.providers.values import Entry, HandOff, Status
from scriptloom.crowd.workers import recognise_worker
from scriptloom.platform.rate_limits import count_attempt

DECIDED_OR_CLAIMED = (*CLAIMED, *UNDERPAID, Status.REJECTED)
# Each lookup of an id calls the provider, and must not use up the rate limit that payments need.
LOOKUPS_PER_HOUR = 20


def find_entry(part: Part, worker_id: str, address: str) -> Entry:
    """The attempt that this worker has under way, for one who came by a link that did not name it."""
    count_attempt(f"entry-lookup {part.batch_id} {address}", LOOKUPS_PER_HOUR, timedelta(hours=1))
    reports = get_provider(part.batch.provider).reports(part.external_id) if part.external_id else []
    for report in reports:
        if report.worker == worker_id.strip() and report.status == Status.WORKING:
            return Entry(report.worker, report.id, report.part)
    label = part.batch.profile.label
    raise EntryRefused(
        f"{label} has no place for this id. Check it, and that you have started the study there."
    )


def admit(part: Part, entry: Entry) -> Assignment:
    """The visit of this attempt, new or resumed. Raises `EntryRefused` or `NoWorkError`."""
    # Workers can arrive before the provider's reply has given us the part's id, so an empty id admits them.
    if part.external_id not in ("", entry.part):
        raise EntryRefused("This address belongs to another task.")
    worker = recognise_worker(part.batch.pool.project, part.batch.provider, entry.worker)
    attempts = part.submissions.filter(external_id=entry.submission)
    handed_in = attempts.filter(status__in=DECIDED_OR_CLAIMED).exists()
    if not handed_in:
        # The place has gone to this worker, so whoever had it before has left.
        for earlier in attempts.filter(status=Status.WORKING).exclude(worker=worker):
            give_up(earlier, Status.RETURNED)
    with transaction.atomic():
        # Two tabs that enter at once must get the same visit.
        Worker.objects.select_for_update(no_key=True).get(pk=worker.pk)
        known = attempts.filter(worker=worker).first()
        may_start = entry.may_start and not handed_in
        assignment = known.assignment if known else None
        if assignment is None or (may_start and _lapsed_unused(assignment)):
            if not may_start:
                raise EntryRefused("This place has been handed in or given up, so it cannot be started.")
            assignment = _start(part, worker)
            restore_id(worker, entry.worker)
        if may_start:
            part.submissions.update_or_create(
                external_id=entry.submission,
                worker=worker,
                defaults={"assignment": assignment, "status": Status.WORKING, "entered_at": timezone.now()},
            )
    return assignment


def _lapsed_unused(assignment: Assignment) -> bool:
    over = assignment.state == Assignment.State.EXPIRED or assignment.deadline <= timezone.now()
    return over and not assignment.done and assignment.state != Assignment.State.FINISHED


def _start(part: Part, worker: Worker) -> Assignment:
    batch = part.batch
    visits = Submission.objects.filter(
        worker=worker, assignment__pool=batch.pool, assignment__state=Assignment.State.WORKING
    )
    # A visit that has been claimed under one place cannot be claimed under another.
    for claimed in visits.filter(status__in=DECIDED_OR_CLAIMED):
        if claimed.assignment:
            expire_assignment(claimed.assignment)
    assignment = start_assignment(batch, worker)
    # Someone who gave up one place and took another carries on, and hands in the new one.
    Submission.objects.filter(assignment=assignment).update(assignment=None)
    assignment.batch = batch
    if batch.profile.shares_code:
        assignment.code = batch.code
    # The pool's time may have been raised since publishing, but the provider's cannot be.
    allowed = timedelta(minutes=batch.minutes_allowed - HAND_OFF_MINUTES)
    assignment.deadline = min(assignment.deadline, timezone.now() + allowed)
    assignment.save(update_fields=["batch", "code", "deadline"])
    return assignment


@transaction.atomic
def give_up(submission: Submission, status: Status) -> None:
    """End an attempt that its provider does not list. Its slots go to others, and its answers stay."""
    if submission.assignment:
        expire_assignment(submission.assignment)
    Submission.objects.filter(pk=submission.pk, status=Status.WORKING).update(status=status)


def hand_off(assignment: Assignment) -> HandOff:
    """How the worker of a finished visit tells their provider."""
    paid = assignment.batch.profile.pays
    submission = Submission.objects.filter(assignment=assignment).first() if paid else None
    return get_provider(assignment.batch.provider).hand_off(
        submission.external_id if submission else "", assignment.code
    )


def way_in(assignment: Assignment) -> str:
    """The address at which this worker can ask for a new visit; empty where only their provider has one."""
    batch = assignment.batch
    query = {"worker": assignment.worker.external_id, "typed": "1"}
    if batch.provider == LINK:
        return reverse("crowd:enter", args=[batch.token], query=query)
    places = Submission.objects.filter(assignment=assignment, status=Status.WORKING)
    token = places.values_list("part__token", flat=True).first()
    return (
        reverse("crowd:arrive", args=[token], query=query) if token and batch.profile.reports_working else ""
    )
