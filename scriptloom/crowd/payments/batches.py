"""Publishing, pausing, extending and stopping batches."""

import json
import math
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Sum
from django.template.defaultfilters import pluralize
from django.utils import timezone

from scriptloom.crowd.models import Batch, Part, Pool
from scriptloom.crowd.models.assignments import new_code
from scriptloom.crowd.payments.errors import SupersededError
from scriptloom.crowd.payments.ledger import hold_places, lock_money, require_room
from scriptloom.crowd.payments.quotes import Quote, Terms, require_unfinished, require_visits_allowed
from scriptloom.crowd.providers.registry import PROFILES
from scriptloom.crowd.providers.values import Exit, Requirements
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.template_filters import money

MOST_PLACES = 5000
# The provider's clock runs this much longer than ours, so that a visit's last answer can still be handed in.
HAND_OFF_MINUTES = 10


@transaction.atomic
def publish_batch(pool: Pool, quote: Quote, *, token: str, member: User) -> Batch:
    """Commit the money and queue the publishing. The same `token` and terms again give the same batch."""
    project = lock_money(pool.project_id)
    if existing := published_before(pool, quote.terms, token):
        return existing
    require_unfinished(pool)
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
        exit_codes={way: new_code() for way in Exit} if PROFILES[terms.provider].takes_returns else {},
        visits_each=terms.visits_each,
        paces_itself=terms.paces_itself,
        extends_itself=terms.extends_itself,
        approves_itself=terms.approves_itself,
    )
    add_places(batch, terms.places, "ordered", member=member)
    return batch


def published_before(pool: Pool, terms: Terms, token: str) -> Batch | None:
    """The batch that this very order has made already. Raises `SupersededError` if the terms were others."""
    batch = pool.batches.filter(token=token).first()
    if batch is None:
        return None
    # Places can be added later, so those of the order are read from its ledger entry.
    places = batch.ledger.earliest("pk").cost // batch.place_cost
    wanted = json.loads(json.dumps(asdict(terms)))
    stored = {name: getattr(batch, name) for name in wanted if name != "places"} | {"places": places}
    # An earlier release stored fewer kinds of requirement.
    stored["requirements"] = json.loads(json.dumps(asdict(Requirements(**batch.requirements))))
    if stored != wanted:
        raise SupersededError(
            f"You have already published “{batch.title}” from this form, with {places} "
            f"place{pluralize(places)} at {money(batch.reward, pool.project.currency)}, and that cannot be "
            "changed. Other terms make a second batch."
        )
    return batch


def extended_before(batch: Batch, *, before: int, more: int) -> bool:
    """Whether the places are there already. Raises `SupersededError` if another number has been added."""
    places = count_places(batch)
    if places not in (before, before + more):
        raise SupersededError(f"The batch has {places} places by now. Any that you add come on top of those.")
    return places != before


@transaction.atomic
def extend_batch(batch: Batch, *, before: int, more: int, member: User) -> None:
    """Add places only if there are still as many as `before`, so that asking twice adds them once."""
    project = lock_money(batch.pool.project_id)
    batch.refresh_from_db(fields=["state", "held"])
    if batch.wanted_state == Batch.State.CLOSED:
        raise RefusedError("This batch was stopped for good. Publish a new one.")
    if extended_before(batch, before=before, more=more):
        return
    require_unfinished(batch.pool)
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
    reconcile_soon(batch)


@transaction.atomic
def set_batch_state(batch: Batch, state: Batch.State) -> None:
    """Pause, resume or stop. People who have started may finish either way."""
    lock_money(batch.pool.project_id)
    if state != Batch.State.CLOSED and batch.pool.state == Pool.State.CLOSED:
        raise RefusedError(f"“{batch.pool}” was stopped for good, and this batch with it.")
    changed = (
        Batch.objects.filter(pk=batch.pk).exclude(state=Batch.State.CLOSED).update(state=state, notice="")
    )
    if not changed and state != Batch.State.CLOSED:
        raise RefusedError("This batch was stopped for good. Publish a new one.")
    batch.state = state
    reconcile_soon(batch)


def set_automation(batch: Batch, *, extends_itself: bool, approves_itself: bool) -> None:
    Batch.objects.filter(pk=batch.pk).update(extends_itself=extends_itself, approves_itself=approves_itself)
    reconcile_soon(batch)


def set_admission(batch: Batch, *, visits_each: int, paces_itself: bool) -> None:
    if visits_each != batch.visits_each:
        require_visits_allowed(batch.pool, visits_each)
    Batch.objects.filter(pk=batch.pk).update(visits_each=visits_each, paces_itself=paces_itself)
    reconcile_soon(batch)


def reconcile_soon(batch: Batch) -> None:
    """Have the batch reconciled within seconds."""
    now = timezone.now()
    Batch.objects.filter(pk=batch.pk).exclude(due_at__lt=now).update(due_at=now)
