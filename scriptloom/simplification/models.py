"""Offsets count characters: a sentence's from its paragraph, and a clause's from its sentence."""

from functools import cached_property
from typing import cast

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.models import Lease, Pool, Task, Worker
from scriptloom.engine.clauses.constructions.kinds import LABELS
from scriptloom.engine.clauses.values import Analysis, Clause, Construction, Kind
from scriptloom.platform.models import Job, Project
from scriptloom.review.kinds import Verdict
from scriptloom.review.models import Case, Panel

RELATIVE: Kind = "relative"


def only_relative() -> list[str]:
    """What release 0.1.0 split."""
    return [RELATIVE]


class Document(models.Model):
    class State(models.TextChoices):
        ANALYSING = "analysing"
        READY = "ready"
        DELETING = "deleting"

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    panel = models.OneToOneField(Panel, models.CASCADE, related_name="document")
    title = models.CharField(max_length=200)
    digest = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State, default=State.ANALYSING)
    # The latest job that works on it.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    method = models.CharField(max_length=10, blank=True)
    kinds = models.JSONField(default=only_relative)
    refitted = models.BooleanField(default=False)
    # Splits at least this confident skip review, except for a random sample. If null, all are reviewed.
    pass_above = models.FloatField(null=True, blank=True)
    sample_share = models.FloatField()
    sentence_count = models.PositiveIntegerField(default=0)
    word_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "title", "digest"], condition=~Q(state="deleting"), name="document_once"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("simplification:document", args=[self.project_id, self.pk])

    @property
    def kind_labels(self) -> list[str]:
        return ["All kinds"] if len(self.kinds) == len(LABELS) else [LABELS[kind] for kind in self.kinds]

    @property
    def is_ready(self) -> bool:
        return self.state == self.State.READY

    @property
    def is_busy(self) -> bool:
        return self.job is not None and self.job.state in (Job.State.WAITING, Job.State.RUNNING)


class Draft(models.Model):
    """A document's text, until it has been cut into paragraphs."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="draft")
    text = models.TextField()


class Original(models.Model):
    """The Word or Markdown file that a document came from. Its paragraphs hold only the file's prose."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="original")
    suffix = models.CharField(max_length=5)
    content = models.BinaryField()
    # What the paragraphs cannot hold, such as equations.
    warnings = models.JSONField(default=list)


class Paragraph(models.Model):
    """Joined in order, a document's paragraphs are its text, character for character."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="paragraphs", db_index=False)
    number = models.PositiveIntegerField()
    # Where it starts in the document's text. Null in documents of release 0.1.0, which have no file.
    start = models.PositiveIntegerField(null=True, blank=True)
    text = models.TextField()
    sentence_spans = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="paragraphs_in_order")]


class Sentence(models.Model):
    """One that has a clause. Lock it before the case of any of its splits."""

    paragraph = models.ForeignKey(Paragraph, models.CASCADE, related_name="sentences", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    # The text that replaces the sentence under the verdicts so far. Empty if it is unchanged.
    simplified = models.TextField(blank=True)
    # Why the document's file cannot take what the verdicts make of it. It is then unchanged.
    obstacle = models.TextField(blank=True)
    added_sentences = models.IntegerField(default=0)
    added_words = models.IntegerField(default=0)
    stored_analysis = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paragraph", "start"], name="sentences_in_order")]

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis.from_json(self.stored_analysis)


class Split(models.Model):
    """A place to split, and what the engine proposed for it.

    Every kind is stored as a clause. Any other than a relative one has its marker, such as "but", for a
    pronoun, and has no antecedent.
    """

    class Route(models.TextChoices):
        REVIEWED = "reviewed"
        # Confident enough to pass, but drawn for the random share.
        SAMPLED = "sampled"
        PASSED = "passed"
        # One of the engine's rules forbids the split.
        HELD_BACK = "held back"
        # The engine proposed no split, and a member asked for one.
        MISSED = "missed"

    document = models.ForeignKey(Document, models.CASCADE, related_name="splits")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="splits", db_index=False)
    kind = models.CharField(max_length=20, default=RELATIVE)
    pronoun_start = models.PositiveIntegerField()
    confidence = models.FloatField()
    route = models.CharField(max_length=10, choices=Route)
    # A random number from 0 to 1. The splits with the lowest are sampled for review.
    draw = models.FloatField(default=0)
    case = models.OneToOneField(Case, models.SET_NULL, null=True, blank=True, related_name="split")
    stored_clause = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "pronoun_start"], name="clause_once")]

    @cached_property
    def clause(self) -> Clause:
        return Clause.from_json(self.stored_clause)

    @property
    def is_relative(self) -> bool:
        return self.kind == RELATIVE

    @property
    def kind_label(self) -> str:
        return LABELS[cast(Kind, self.kind)]

    @property
    def construction(self) -> Construction:
        clause, kind = self.clause, cast(Kind, self.kind)
        return Construction(kind, clause.pronoun, clause.span, clause.confidence, clause.split, clause.reason)

    @property
    def settled_verdict(self) -> Verdict | None:
        return self.case.decision if self.case else None

    @property
    def status(self) -> str:
        """accepted, mended (corrected), refused, waiting, disputed, passed or held back."""
        if self.settled_verdict:
            return str(self.settled_verdict["verdict"])
        if self.case:
            return self.case.state
        return self.route if self.route in (self.Route.PASSED, self.Route.HELD_BACK) else Case.State.WAITING


class WorkerReview(models.Model):
    """A document's splits, offered to workers. Its pool outlives the document, as the record of their pay."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="worker_reviews")
    pool = models.OneToOneField(Pool, models.CASCADE, related_name="worker_review")


class Question(models.Model):
    """One rewrite as workers see it. It changes only under its task's lock."""

    class State(models.TextChoices):
        OPEN = "open", "With workers"
        ACCEPTED = "accepted"
        # These three have gone to members.
        REFUSED = "refused"
        UNDECIDED = "undecided", "No agreement"
        WITHDRAWN = "withdrawn", "Taken back"
        # It cannot be shown by itself, so no worker sees it.
        UNASKED = "unasked", "Left to members"
        # Checks: splits that members accepted, or refused for their meaning, and splits spoilt on purpose.
        GOOD_CHECK = "good check"
        BAD_CHECK = "bad check"
        SPOILT_CHECK = "spoilt check"

    review = models.ForeignKey(WorkerReview, models.CASCADE, related_name="questions")
    task = models.OneToOneField(Task, models.CASCADE, related_name="split_question")
    # Null once analysing the document again has dropped the split.
    split = models.ForeignKey(Split, models.SET_NULL, null=True, blank=True, related_name="questions")
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    before = models.TextField(blank=True)
    sentence = models.TextField()
    after = models.TextField(blank=True)
    rewrite = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["split"], condition=Q(state="open"), name="split_asked_once")
        ]


class Reply(models.Model):
    """A worker's judgement of a rewrite. It has a vote while its lease fills a slot."""

    class Choice(models.TextChoices):
        GOOD = "good", "It says the same, and reads well"
        MEANING = "meaning", "It does not say the same"
        WORDING = "wording", "It says the same, but reads badly"

    question = models.ForeignKey(Question, models.CASCADE, related_name="replies")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="split_replies")
    lease = models.OneToOneField(Lease, models.CASCADE, related_name="split_reply")
    choice = models.CharField(max_length=10, choices=Choice)
    seconds = models.FloatField()


class Refit(models.Model):
    """Weights fitted on reviews, with how they did on those that were held out."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="refits")
    method = models.CharField(max_length=10)
    in_use = models.BooleanField(default=False)
    used = models.PositiveIntegerField()
    before = models.JSONField()
    after = models.JSONField()
    weights = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "method"], condition=Q(in_use=True), name="one_refit_in_use"
            )
        ]
