from datetime import datetime

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scriptloom.crowd.models.assignments import Assignment
from scriptloom.crowd.models.parts import Part
from scriptloom.crowd.models.workers import Worker
from scriptloom.crowd.providers.values import Status

# The provider has the worker's claim to be paid, or has paid it.
CLAIMED = (Status.SUBMITTED, Status.PROCESSING, Status.APPROVED)
# It may yet be paid or rejected.
PENDING = (Status.WORKING, Status.SUBMITTED, Status.PROCESSING)
# Paid, but less than the reward.
UNDERPAID = (Status.PARTLY_PAID, Status.SCREENED_OUT)
# Over, with neither the reward nor a rejection.
LAPSED = (Status.RETURNED, Status.TIMED_OUT, *UNDERPAID)
# The worker has been asked to return it, or went back with a code that asks for that.
ASKED_TO_RETURN = Q(return_requested_at__isnull=False) | ~Q(exit="")
# Our record and the provider's agree that this worker did the work.
VERIFIED = Q(code_matches=True, assignment__state=Assignment.State.FINISHED)


class Submission(models.Model):
    """One worker's attempt at one place, as the provider knows it."""

    class Decision(models.TextChoices):
        APPROVE = "approve"
        REJECT = "reject"
        # The worker is free to refuse, so an approval or a rejection can follow.
        RETURN = "return", "Ask for a return"

    part = models.ForeignKey(Part, models.CASCADE, related_name="submissions")
    # MTurk hands a returned id to the next worker, so only the pair names an attempt.
    external_id = models.CharField(max_length=100)
    worker = models.ForeignKey(Worker, models.RESTRICT, related_name="submissions")
    # Empty for someone who submitted without doing the work here.
    assignment = models.OneToOneField(
        Assignment, models.RESTRICT, null=True, blank=True, related_name="submission"
    )
    status = models.CharField(max_length=12, default=Status.WORKING.value)
    # The provider's own word for the status; empty until it has named this worker for this id.
    status_text = models.CharField(max_length=100, blank=True)
    code_matches = models.BooleanField(default=False)
    # The `Exit` whose code the worker handed in, if any.
    exit = models.CharField(max_length=20, blank=True)
    entered_at = models.DateTimeField(default=timezone.now)
    submitted_at = models.DateTimeField(null=True, blank=True)
    return_requested_at = models.DateTimeField(null=True, blank=True)
    status_changed_at = models.DateTimeField(null=True, blank=True)

    decision = models.CharField(max_length=10, choices=Decision, blank=True)
    reason = models.TextField(blank=True)
    category = models.CharField(max_length=40, blank=True)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    attempts = models.PositiveIntegerField(default=0)
    # Why the last decision could not be carried out.
    problem = models.TextField(blank=True)
    # An owner has seen that the provider paid for it after it was compensated.
    overpayment_noted = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["part", "external_id", "worker"], name="one_submission_per_attempt"
            )
        ]

    @property
    def finished(self) -> bool:
        return self.assignment is not None and self.assignment.state == Assignment.State.FINISHED

    @property
    def verified(self) -> bool:
        return self.finished and self.code_matches

    @property
    def decidable(self) -> bool:
        """Finished work that the provider still shows as active can be decided ahead of its hand-off."""
        ahead = self.status == Status.WORKING and bool(self.status_text) and self.finished
        undecided = not self.decision or (self.decision == self.Decision.RETURN and self.asked_to_return)
        return undecided and (self.status == Status.SUBMITTED or ahead)

    @property
    def asked_to_return(self) -> bool:
        return bool(self.return_requested_at or self.exit)

    @property
    def category_label(self) -> str:
        return self.part.batch.profile.rejection_categories.get(self.category, "")

    @property
    def approved_by_default_at(self) -> datetime:
        """When the provider approves it unasked; a little early where it has not said when it came in."""
        return (self.submitted_at or self.entered_at) + self.part.batch.profile.approves_after
