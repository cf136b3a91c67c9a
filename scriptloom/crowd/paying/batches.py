"""Publishing, pausing, extending and stopping batches."""

import math
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Batch, Part, Pool
from scriptloom.crowd.models.assignments import new_code
from scriptloom.crowd.paying.ledger import hold_places, lock_money, require_room
from scriptloom.crowd.paying.quotes import Quote
from scriptloom.platform.errors import RefusedError

MOST_PLACES = 5000
# The provider's clock runs this much longer than ours, so that a visit's last answer can still be handed in.
HAND_OFF_MINUTES = 10


@transaction.atomic
def publish_batch(pool: Pool, quote: Quote, *, token: str, member: User) -> Batch:
    """Commit the money and queue the publishing. The same `token` again gives the same batch."""
    project = lock_money(pool.project_id)
    if existing := pool.batches.filter(token=token).first():
        return existing
    if KINDS[pool.kind].preparing(pool) and not pool.tasks.exists():
        raise RefusedError(
            "There is no work yet, so workers would be turned away. Publish once a round is open."
        )
    terms = quote.terms
    require_room(project, quote.total)
    batch = Batch.objects.create(
        pool=pool,
        provider=terms.provider,
        token=token,
        title=terms.title,
        description=terms.description,
        reward=terms.reward,
        fee=quote.fee,
        minutes=terms.minutes,
        minutes_allowed=math.ceil(pool.assignment_seconds / 60) + HAND_OFF_MINUTES,
        requirements=asdict(terms.requirements),
        code=new_code(),
        extends_itself=terms.extends_itself,
        approves_itself=terms.approves_itself,
    )
    add_places(batch, terms.places, "ordered", member=member)
    return batch


@transaction.atomic
def extend_batch(batch: Batch, *, before: int, more: int, member: User) -> None:
    """Add places only if there are still as many as `before`, so that asking twice adds them once."""
    project = lock_money(batch.pool.project_id)
    batch.refresh_from_db(fields=["state", "held"])
    if batch.wanted_state == Batch.State.CLOSED:
        raise RefusedError("This batch was stopped for good. Publish a new one.")
    places = count_places(batch)
    if places == before + more:
        return
    if places != before:
        raise RefusedError(f"The batch has {places} places by now. Open it again if it still needs more.")
    require_room(project, more * batch.place_cost)
    add_places(batch, more, "added", member=member)


def count_places(batch: Batch) -> int:
    return batch.parts.aggregate(places=Sum("places"))["places"] or 0


def add_places(batch: Batch, count: int, note: str, *, member: User | None = None) -> None:
    """Fill the last part, then start new ones. Call under `lock_money`, having checked the limit."""
    if count_places(batch) + count > MOST_PLACES:
        raise RefusedError(f"A batch has at most {MOST_PLACES:,} places.")
    hold_places(batch, batch.held + count, note, member=member)
    size = batch.profile.part_size or MOST_PLACES
    if (last := batch.parts.order_by("pk").last()) and (fitting := min(count, size - last.places)) > 0:
        Part.objects.filter(pk=last.pk).update(places=F("places") + fitting)
        count -= fitting
    Part.objects.bulk_create(
        Part(batch=batch, places=min(size, count - done)) for done in range(0, count, size)
    )
    wake(batch)


@transaction.atomic
def set_batch_state(batch: Batch, state: Batch.State) -> None:
    """Pause, resume or stop. People who have started may finish either way."""
    lock_money(batch.pool.project_id)
    changed = (
        Batch.objects.filter(pk=batch.pk).exclude(state=Batch.State.CLOSED).update(state=state, notice="")
    )
    if not changed and state != Batch.State.CLOSED:
        raise RefusedError("This batch was stopped for good. Publish a new one.")
    batch.state = state
    wake(batch)


def set_automation(batch: Batch, *, extends_itself: bool, approves_itself: bool) -> None:
    Batch.objects.filter(pk=batch.pk).update(extends_itself=extends_itself, approves_itself=approves_itself)
    wake(batch)


def wake(batch: Batch) -> None:
    """Have the batch reconciled within seconds."""
    now = timezone.now()
    Batch.objects.filter(pk=batch.pk).exclude(due_at__lt=now).update(due_at=now)
