from django.conf import settings
from django.db import models
from django.urls import reverse

from scriptloom.crowd.models.batches import Batch, new_token
from scriptloom.crowd.models.workers import Worker


class Part(models.Model):
    """One HIT, or one Prolific study, of a batch. The row is stored before the provider hears of it."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="parts")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    external_id = models.CharField(max_length=100, blank=True)
    # A call to create it may have gone out, so the provider may have it though we hold no id.
    attempted = models.BooleanField(default=False)
    # The places that money is committed for, and those that the provider has confirmed.
    places = models.PositiveIntegerField()
    posted = models.PositiveIntegerField(default=0)
    # We opened it and have not closed it since. If it is closed all the same, the provider did that.
    opened = models.BooleanField(default=False)
    stopped = models.BooleanField(default=False)
    unlisted = models.PositiveIntegerField(default=0)
    scheduled = models.BooleanField(default=False)
    # The `Admission` that the provider has confirmed. `visits_each` is 0 while that is in doubt.
    visits_each = models.PositiveIntegerField(default=1)
    at_once = models.PositiveIntegerField(null=True, blank=True)

    @property
    def key(self) -> str:
        return f"scriptloom-{self.token}"

    @property
    def entry_url(self) -> str:
        return settings.SITE_URL + reverse("crowd:arrive", args=[self.token])


class ProviderTurn(models.Model):
    """Lets one process at a time speak to a provider. It lapses, in case that process dies."""

    provider = models.CharField(max_length=20, primary_key=True)
    until = models.DateTimeField()


class ListedWorker(models.Model):
    """A worker who is on an exclusion list at their provider, or, until `confirmed`, may be."""

    worker = models.ForeignKey(Worker, models.CASCADE, related_name="listings")
    exclusion_list = models.CharField(max_length=100)
    confirmed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "exclusion_list"], name="listed_once")]


class Erasure(models.Model):
    """A request to erase a worker's id, which waits while they are owed money."""

    worker = models.OneToOneField(Worker, models.CASCADE, related_name="erasure")
