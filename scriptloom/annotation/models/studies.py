from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.models.scenarios import Scenario
from scriptloom.crowd.models import Pool
from scriptloom.crowd.pools import link_batch
from scriptloom.engine.scripts.settings import Settings

# In B-Cubed F for 100 answers.
LITTLE_GAIN = 0.01
LITTLE_GAIN_OF_SINGLE_ANSWERS = 0.02


class Study(models.Model):
    """A budgeted campaign of questions over scenarios. Its pool has its title and its terms for workers."""

    pool = models.OneToOneField(Pool, models.CASCADE, related_name="study")
    # The engine's `Settings` that differ from its defaults.
    options = models.JSONField(default=dict, blank=True)
    round_size = models.PositiveIntegerField(default=40)
    # With no answer for this long, a round closes; sooner if only stragglers are left.
    idle_seconds = models.PositiveIntegerField(default=30 * 60)
    straggler_seconds = models.PositiveIntegerField(default=2 * 60)
    stop_when_still = models.BooleanField(default=False)
    # A scenario finishes when its next round is expected to add less B-Cubed F than this for 100 answers.
    least_gain = models.FloatField(null=True, blank=True)
    check_share = models.FloatField(default=0.15)
    # A worker is stopped once they have had enough checks and their accuracy is below the bar.
    accuracy_bar = models.FloatField(default=0.5)
    enough_checks = models.PositiveIntegerField(default=4)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.pool.title

    def get_absolute_url(self) -> str:
        return reverse(settings.STUDY_ROUTE, args=[self.pool.project_id, self.pk])

    @property
    def worker_link(self) -> str:
        return link_batch(self.pool).worker_link

    @property
    def settings(self) -> Settings:
        return Settings(**self.options)

    @property
    def single_answers(self) -> bool:
        """Whether each question buys one answer, and not three or four."""
        return bool(self.options.get("votes") == "single")

    @property
    def stops_below_a_gain(self) -> bool:
        """Only the adaptive method estimates one."""
        return bool(self.least_gain) and self.settings.method == "adaptive"

    @property
    def unit(self) -> str:
        """What its budgets and rounds count."""
        return "answer" if self.single_answers else "question"


class Track(models.Model):
    """One scenario's way through a study: its budget, and the round that it is in."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting for ESDs"
        CLUSTERING = "clustering"
        ASKING = "asking"
        FINISHED = "finished"

    class Closing(models.TextChoices):
        SETTLED = "settled", "Every question had its answers"
        STRAGGLERS = "stragglers", "The last questions waited for workers who did not come"
        IDLE = "idle", "No answer came for a long time"
        RESEARCHER = "researcher", "A researcher closed it"
        GOLD = "gold", "It asked about ESDs without gold events, so it was chosen again"

    class Ending(models.TextChoices):
        SPENT = "spent", "The budget is spent"
        EXHAUSTED = "exhausted", "No question is left to ask"
        STILL = "still", "The script no longer moves"
        LITTLE_GAIN = "little gain", "More answers would buy little"
        STOPPED = "stopped", "A researcher stopped the study"

    study = models.ForeignKey(Study, models.CASCADE, related_name="tracks")
    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="tracks")
    budget = models.PositiveIntegerField()
    state = models.CharField(max_length=12, choices=State, default=State.WAITING)
    # The latest round, or 0 before the first; when its questions last opened, and why it closed.
    round = models.PositiveIntegerField(default=0)
    opened_at = models.DateTimeField(default=timezone.now)
    closing = models.CharField(max_length=12, choices=Closing, blank=True)
    ending = models.CharField(max_length=12, choices=Ending, blank=True)
    # The rise in B-Cubed F that the open round should bring or, once finished, one more round; and its price.
    expected_gain = models.FloatField(null=True, blank=True)
    expected_answers = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "scenario"], name="one_track_per_scenario"),
            models.UniqueConstraint(
                fields=["scenario"], condition=~Q(state="finished"), name="one_study_at_a_time"
            ),
        ]

    @property
    def stopped_early(self) -> bool:
        """By one of its study's rules, and so with budget left."""
        return self.ending in (self.Ending.STILL, self.Ending.LITTLE_GAIN)

    @property
    def gain_for_100_answers(self) -> float | None:
        if self.expected_gain is None or not self.expected_answers:
            return None
        return 100 * self.expected_gain / self.expected_answers

    @property
    def buys_little(self) -> bool:
        """By the study's own level, or by the usual one if it has none."""
        gain = self.gain_for_100_answers
        usual = LITTLE_GAIN_OF_SINGLE_ANSWERS if self.study.single_answers else LITTLE_GAIN
        return gain is not None and gain < (self.study.least_gain or usual)
