"""Erasing a worker's id. Their answers, their pseudonym and any exclusion stay."""

from django.db import transaction

from scriptloom.crowd.models import Assignment, Bonus, Erasure, Worker
from scriptloom.crowd.models.submissions import PENDING
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.payments.attention import owed
from scriptloom.crowd.payments.ledger import lock_money
from scriptloom.crowd.visits import EARNED
from scriptloom.platform.models import ResultPage
from scriptloom.platform.project_lock import project_transactions


@transaction.atomic
def erase_worker(worker: Worker) -> bool:
    """Erase the id now, and return true; or, while the worker may be owed money, as soon as they are not."""
    lock_money(worker.project_id)
    Worker.objects.select_for_update(no_key=True).get(pk=worker.pk)
    if why_id_is_needed(worker):
        Erasure.objects.get_or_create(worker=worker)
        return False
    worker.external_id = ""
    worker.save(update_fields=["external_id"])
    Erasure.objects.filter(worker=worker).delete()
    # A stored page may show the id.
    ResultPage.objects.filter(project=worker.project_id).delete()
    return True


def erase_waiting() -> None:
    for erasure in Erasure.objects.select_related("worker"):
        with project_transactions(erasure.worker.project_id):
            erase_worker(erasure.worker)


def why_id_is_needed(worker: Worker) -> str:
    """What the worker may still be owed, in words that fit into a sentence; empty if there is nothing."""
    submissions, link_visits = worker.submissions.all(), worker.assignments.filter(batch__provider=LINK)
    bonuses = Bonus.objects.filter(submission__worker=worker)
    # Each debt can turn into a later one while these queries run. In this order, such a debt is still seen.
    debts = {
        "a visit is under way": worker.assignments.filter(state=Assignment.State.WORKING),
        "an open-link visit is not marked as paid": link_visits.filter(EARNED, paid_at=None),
        "a submission is not yet paid or rejected": submissions.filter(status__in=PENDING),
        "they are owed compensation": owed(submissions),
        "a bonus is not yet paid or cancelled": bonuses.exclude(state__in=Bonus.SETTLED),
        "the message about a bonus is not yet sent": bonuses.filter(
            state=Bonus.State.PAID, message_state=Bonus.MessageState.WAITING
        ),
    }
    return next((reason for reason, rows in debts.items() if rows.exists()), "")


def restore_id(worker: Worker, external_id: str) -> None:
    """An id that was erased is needed again, to pay for a new visit."""
    Worker.objects.filter(pk=worker.pk, external_id="").update(external_id=external_id.strip())
