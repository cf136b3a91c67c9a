from django.db import models

from scriptloom.annotation.models import Study


class Rehearsal(models.Model):
    """How a study's simulated workers behave."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="rehearsal")
    # By default, how often DeScript's workers missed a match, and how often they saw one that is not there.
    error_rate = models.FloatField(default=0.25)
    clicker_share = models.FloatField(default=0)
    # Whether they come back for each new round, until the study has finished.
    to_the_end = models.BooleanField(default=False)
