"""Erasing a worker's id. Their answers, their pseudonym and any exclusion stay."""

from django.db import transaction

from scriptloom.crowd.models import Bonus, Erasure, Worker
from scriptloom.crowd.paying.attention import owed
from scriptloom.crowd.paying.ledger import lock_money
from scriptloom.crowd.providers.values import Status
from scriptloom.platform.project_lock import project_transactions


@transaction.atomic
def erase_worker(worker: Worker) -> bool:
    """Erase the id now, and return true; or, while the worker may be owed money, as soon as they are not."""
    lock_money(worker.project_id)
    Worker.objects.select_for_update(no_key=True).get(pk=worker.pk)
    if _may_be_owed(worker):
        Erasure.objects.get_or_create(worker=worker)
        return False
    worker.external_id = ""
    worker.save(update_fields=["external_id"])
    Erasure.objects.filter(worker=worker).delete()
    return True


def erase_waiting() -> None:
    for erasure in Erasure.objects.select_related("worker"):
        with project_transactions(erasure.worker.project_id):
            erase_worker(erasure.worker)


def _may_be_owed(worker: Worker) -> bool:
    return (
        worker.submissions.filter(status__in=[Status.WORKING, Status.SUBMITTED]).exists()
        or owed(worker.submissions.all()).exists()
        or Bonus.objects.filter(submission__worker=worker).exclude(state__in=Bonus.SETTLED).exists()
    )
