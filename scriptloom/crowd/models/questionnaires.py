from django.db import models
from django.utils import timezone

from scriptloom.crowd.models.workers import Worker
from scriptloom.platform.models import Project


class Questionnaire(models.Model):
    """One version of what a project asks its workers about themselves. An edit makes the next version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="questionnaires")
    version = models.PositiveIntegerField()
    # [[question, [option, ...]], ...]. A question with no options takes a line of text.
    questions = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="one_questionnaire_per_version")
        ]


class QuestionnaireReply(models.Model):
    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="replies")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="questionnaire_replies")
    # By question, without those that were left blank.
    answers = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["questionnaire", "worker"], name="one_reply_per_questionnaire")
        ]


class WorkerDemographics(models.Model):
    """What a worker's provider has told us about them."""

    worker = models.OneToOneField(Worker, models.CASCADE, related_name="demographics")
    answers = models.JSONField()


class Debrief(models.Model):
    """What a project's workers read after the work, before they get their code."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="debrief")
    text = models.TextField()
