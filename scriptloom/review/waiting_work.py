"""The work of every kind that waits for one member."""

from dataclasses import dataclass

from django.db.models import Count, Q
from django.urls import reverse

from scriptloom.crowd.leases import new_to
from scriptloom.crowd.models import Lease, Task
from scriptloom.crowd.models.tasks import HAS_FREE_SLOT
from scriptloom.platform.models import Membership
from scriptloom.review.kinds import REVIEW_KINDS, ReviewKind
from scriptloom.review.models import Panel, Review


@dataclass(frozen=True, slots=True)
class Work:
    panel: Panel
    to_review: int
    to_adjudicate: int
    done: int

    @property
    def kind(self) -> ReviewKind:
        return REVIEW_KINDS[self.panel.kind]

    @property
    def review_url(self) -> str:
        return reverse(self.kind.review_route, args=[self.panel.project_id, self.panel.pk])

    @property
    def adjudication_url(self) -> str:
        return reverse(self.kind.adjudication_route, args=[self.panel.project_id, self.panel.pk])


def work_for(membership: Membership, *, panel: Panel | None = None) -> list[Work]:
    """One entry for each open panel, oldest first, or for the one given. Only researchers adjudicate."""
    member = membership.user
    panels = [panel] if panel else list(membership.project.panels.filter(open=True).order_by("pk"))
    pools = [pool_id for each in panels for pool_id in (each.pool_id, each.dispute_pool_id)]
    held = Lease.objects.filter(member=member, state=Lease.State.HELD).values("task")
    tasks = Task.objects.filter(HAS_FREE_SLOT & new_to(member) | Q(pk__in=held), pool__in=pools)
    waiting = dict(tasks.values_list("pool").annotate(count=Count("pk")))
    reviews = Review.objects.filter(member=member, case__panel__in=panels, is_ruling=False)
    done = dict(reviews.values_list("case__panel").annotate(count=Count("pk")))
    return [
        Work(
            each,
            to_review=waiting.get(each.pool_id, 0),
            to_adjudicate=waiting.get(each.dispute_pool_id, 0) if membership.is_researcher else 0,
            done=done.get(each.pk, 0),
        )
        for each in panels
    ]
