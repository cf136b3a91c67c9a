"""How many more workers a pool needs, and recruiting them within the money limit."""

import math

from django.db import transaction
from django.db.models import F, Max, Q, Sum

from scriptloom.crowd.models import Assignment, Batch, Pool, Submission
from scriptloom.crowd.models.submissions import CLAIMED
from scriptloom.crowd.payments.batches import MOST_PLACES, add_places, count_places
from scriptloom.crowd.payments.ledger import lock_money, money_left
from scriptloom.crowd.providers.values import Admission, Status


def visits_needed(pool: Pool) -> int:
    """The fewest visits that can fill the open slots. One worker fills at most one slot of a task."""
    empty = F("slots") - F("filled")
    slots = pool.tasks.filter(open=True).aggregate(total=Sum(empty), most=Max(empty))
    return int(max(math.ceil((slots["total"] or 0) / pool.assignment_size), slots["most"] or 0))


def admission_for(batch: Batch) -> Admission:
    """No provider takes a limit of 0, so one person at a time can still arrive between rounds."""
    # The pool's limit may have been lowered since, and whoever came more often would be turned away.
    visits = min(batch.visits_each, batch.pool.assignments_per_worker or batch.visits_each)
    return Admission(visits, max(visits_needed(batch.pool), 1) if batch.paces_itself else None)


def places_wanted(pool: Pool) -> int:
    """Visits that are needed beyond those that are under way or already on offer."""
    spent = Q(status__in=CLAIMED) | Q(status=Status.WORKING, assignment__state=Assignment.State.FINISHED)
    coming = sum(
        max(batch.held - Submission.objects.filter(spent, part__batch=batch).count(), 0)
        for batch in pool.batches.filter(state=Batch.State.OPEN, held__gt=0)
    )
    return max(visits_needed(pool) - coming, 0)


@transaction.atomic
def extend_to_demand(batch: Batch) -> None:
    # Counted under the lock, so that two callers cannot both add the same places or spend the same money.
    project = lock_money(batch.pool.project_id)
    batch = Batch.objects.select_related("pool").get(pk=batch.pk)
    active = batch.extends_itself and batch.wanted_state == Batch.State.OPEN
    wanted = min(places_wanted(batch.pool), MOST_PLACES - count_places(batch)) if active else 0
    affordable = min(wanted, money_left(project) // batch.place_cost)
    if affordable > 0:
        add_places(batch, affordable, "added for open tasks")
    Batch.objects.filter(pk=batch.pk).update(unfunded=max(wanted - affordable, 0))
