from django.contrib.auth.models import User
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from scriptloom.annotation.models.hidden_rows import Staged
from scriptloom.annotation.models.scenarios import Esd, Scenario
from scriptloom.annotation.models.studies import Track
from scriptloom.crowd.models import Lease, Task, Worker


class Question(Staged):
    """Which step of the target ESD is the same event as the source step? An imported one has no track."""

    class State(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        UNSETTLED = "unsettled"
        # It has the one or two single answers that were bought, and they do not disagree.
        ANSWERED = "answered"
        # Its round closed before anybody answered. It spends no budget, and may be chosen again.
        UNASKED = "unasked"
        # Made only to grade workers.
        CHECK = "check"

    class CheckOrigin(models.TextChoices):
        PROPOSED = "proposed", "A stable case that waits for a researcher"
        REFUSED = "refused", "A stable case that a researcher refused"
        CONFIRMED = "confirmed", "A stable case that a researcher confirmed"
        GOLD = "gold", "From gold events"
        UNANIMOUS = "unanimous", "A link with unanimous support"

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="questions")
    source_esd = models.ForeignKey(Esd, models.CASCADE, related_name="+", db_index=False)
    source_step = models.IntegerField()
    target_esd = models.ForeignKey(Esd, models.CASCADE, related_name="+")
    track = models.ForeignKey(Track, models.RESTRICT, null=True, blank=True, related_name="questions")
    round = models.PositiveIntegerField(default=0)
    task = models.OneToOneField(Task, models.RESTRICT, null=True, blank=True, related_name="question")
    reason = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # With single answers, how many counted ones it is to have. Otherwise three of four decide.
    answers_bought = models.PositiveSmallIntegerField(null=True, blank=True)
    # What the counted answers agree on, and what a researcher decided in their place.
    accepted = models.CharField(max_length=50, blank=True)
    verdict = models.CharField(max_length=50, blank=True)
    adjudicator = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    # As a check, the right answer and why it is known.
    expected = models.CharField(max_length=50, blank=True)
    check_origin = models.CharField(max_length=10, choices=CheckOrigin, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source_esd", "source_step", "target_esd"], name="asked_once"),
            models.CheckConstraint(condition=~Q(source_esd=F("target_esd")), name="question_spans_two_esds"),
        ]
        indexes = [models.Index(fields=["track", "state"], name="questions_by_state")]

    @property
    def source_text(self) -> str:
        return self.source_esd.text_of(self.source_step)


class Answer(Staged):
    """One worker's reply. Only an undone import or an erasure deletes it. Links come from counted ones."""

    class State(models.TextChoices):
        COUNTED = "counted"
        LATE = "late"
        CHECK = "check"
        SET_ASIDE = "set aside"

    question = models.ForeignKey(Question, models.RESTRICT, related_name="answers", db_index=False)
    worker = models.ForeignKey(Worker, models.RESTRICT, related_name="answers")
    lease = models.OneToOneField(Lease, models.RESTRICT, null=True, blank=True, related_name="answer")
    choice = models.CharField(max_length=50)
    state = models.CharField(max_length=10, choices=State, default=State.COUNTED)
    # The grade of an answer to a check.
    correct = models.BooleanField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    # A run has used it, so its worker can no longer correct it.
    read = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "worker"], name="one_answer_per_worker")]
