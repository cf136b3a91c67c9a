"""Reconciling each batch when it is due, one at a time for each provider."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import DatabaseError
from django.utils import timezone

from scriptloom.crowd.models import Batch, Bonus, ProviderTurn, Submission
from scriptloom.crowd.models.batches import BILL_LAG
from scriptloom.crowd.models.submissions import PENDING
from scriptloom.crowd.payments.attention import owed
from scriptloom.crowd.payments.batches import reconcile_soon
from scriptloom.crowd.providers.base import Provider, ProviderError
from scriptloom.crowd.providers.registry import PROFILES, get_provider
from scriptloom.crowd.providers.values import Status
from scriptloom.crowd.reconciliation.bills import read_bill
from scriptloom.crowd.reconciliation.bonuses import send_bonuses
from scriptloom.crowd.reconciliation.exclusions import list_exclusions
from scriptloom.crowd.reconciliation.messages import send_messages, unsent_messages
from scriptloom.crowd.reconciliation.parts import (
    halt_parts,
    hold_what_is_needed,
    limit_admission,
    offer_places,
    pause_if_out_of_work,
    read_parts,
)
from scriptloom.crowd.reconciliation.submissions import send_decisions
from scriptloom.platform.project_lock import project_transactions

logger = logging.getLogger(__name__)

INTERVAL = timedelta(minutes=1)
TURN = timedelta(minutes=5)
# A settled batch is read this often, until this long after its last worker came.
RECHECK_INTERVAL = timedelta(days=1)
RECHECK_FOR = timedelta(days=60)

# Stopping comes first, since it saves money. A step that fails does not hold up the others.
STEPS: tuple[Callable[[Batch, Provider], None], ...] = (
    pause_if_out_of_work,
    halt_parts,
    read_parts,
    send_decisions,
    send_bonuses,
    send_messages,
    list_exclusions,
    limit_admission,
    offer_places,
    read_bill,
)


def reconcile_due_batches() -> None:
    due = Batch.objects.filter(due_at__lte=timezone.now())
    for pk, provider in list(due.order_by("due_at").values_list("pk", "provider")):
        with _turn(provider) as ours:
            # The next time is set first, so that a request that comes in meanwhile is not overwritten.
            if ours and due.filter(pk=pk).update(due_at=timezone.now() + INTERVAL):
                batch = Batch.objects.select_related("pool__project").get(pk=pk)
                with project_transactions(batch.pool.project_id):
                    reconcile(batch)


def recheck_settled_batches() -> None:
    """Payments can still be made on the provider's own site, such as for a submission that timed out."""
    now = timezone.now()
    settled = Batch.objects.filter(
        due_at=None,
        provider__in=[name for name, profile in PROFILES.items() if profile.sends_bills],
        checked_at__lt=now - RECHECK_INTERVAL,
        parts__submissions__entered_at__gt=now - RECHECK_FOR,
    )
    for batch in settled.select_related("pool").distinct():
        with project_transactions(batch.pool.project_id):
            reconcile_soon(batch)


@contextmanager
def _turn(provider: str) -> Iterator[bool]:
    """Providers ask for payment calls one at a time. That nobody is paid twice does not rest on this."""
    now = timezone.now()
    ProviderTurn.objects.get_or_create(provider=provider, defaults={"until": now})
    turns = ProviderTurn.objects.filter(provider=provider)
    ours = bool(turns.filter(until__lte=now).update(until=now + TURN))
    try:
        yield ours
    finally:
        if ours:
            turns.filter(until=now + TURN).update(until=now)


def reconcile(batch: Batch) -> None:
    problems = []
    for step in STEPS:
        try:
            step(batch, get_provider(batch.provider))
        except ProviderError as error:
            problems.append(str(error))
        except DatabaseError:
            raise
        except (
            Exception
        ) as error:  # A reply of a shape that we did not expect must show, and stop no other batch.
            logger.exception("Reconciling batch %s failed.", batch.pk)
            problems.append(f"Something unexpected came from {batch.profile.label} ({type(error).__name__}).")
    row = Batch.objects.filter(pk=batch.pk)
    row.update(problem=" ".join(dict.fromkeys(problems)), checked_at=timezone.now())
    if not problems and _is_settled(batch):
        # A rejection in this very turn may have freed money, and there will be no next turn.
        hold_what_is_needed(batch)
        row.filter(due_at=batch.due_at).update(due_at=None)


def _is_settled(batch: Batch) -> bool:
    submissions = Submission.objects.filter(part__batch=batch)
    return not (
        batch.state != Batch.State.CLOSED
        or batch.parts.exclude(stopped=True, unlisted=0).exists()
        or submissions.filter(status__in=PENDING).exists()
        or owed(submissions).filter(status=Status.OTHER).exists()
        or unsent_messages(batch).exists()
        or Batch.objects.filter(pk=batch.pk, bill_unmatched_at__gte=timezone.now() - BILL_LAG).exists()
        or Bonus.objects.filter(submission__in=submissions).exclude(state__in=Bonus.SETTLED).exists()
    )
