from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils import timezone

from scriptloom.crowd.models.assignments import Assignment
from scriptloom.crowd.models.parts import Part
from scriptloom.crowd.models.workers import Worker
from scriptloom.crowd.providers.values import Status

# The provider has the worker's claim to be paid, or has paid it.
CLAIMED = (Status.SUBMITTED, Status.APPROVED)
# Over, with neither pay nor a rejection.
LAPSED = (Status.RETURNED, Status.TIMED_OUT, Status.OTHER)
# Our record and the provider's agree that this worker did the work.
VERIFIED = Q(code_matches=True, assignment__state=Assignment.State.FINISHED)


class Submission(models.Model):
    """One worker's attempt at one place, as the provider knows it."""

    class Decision(models.TextChoices):
        APPROVE = "approve"
        REJECT = "reject"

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
    entered_at = models.DateTimeField(default=timezone.now)

    decision = models.CharField(max_length=10, choices=Decision, blank=True)
    reason = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    attempts = models.PositiveIntegerField(default=0)
    # Why the last decision could not be carried out.
    problem = models.TextField(blank=True)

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
        return not self.decision and (self.status == Status.SUBMITTED or ahead)
