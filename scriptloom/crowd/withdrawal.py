"""A worker takes back their consent, and an owner erases their work. Neither touches pay.

Both change other people's rows, so they need the project's lock alone.
"""

from django.db import transaction
from django.utils import timezone

from scriptloom.crowd.assignments import expire_assignment, finish_assignment
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Assignment, Worker, WorkerDemographics
from scriptloom.crowd.payments.erasure import erase_worker
from scriptloom.crowd.signals import work_withdrawn
from scriptloom.crowd.workers import exclude_worker
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, ResultPage


@transaction.atomic
def withdraw_worker(worker: Worker) -> None:
    """For good, and from the whole project. A visit under way ends, with its code if it has any work."""
    now = timezone.now()
    if not Worker.objects.filter(pk=worker.pk, withdrawn_at=None).update(withdrawn_at=now):
        return
    worker.withdrawn_at = now
    exclude_worker(worker, Worker.Exclusion.WITHDRAWN)
    for kind in KINDS.values():
        kind.on_withdrawal(worker)
    for visit in worker.assignments.filter(state=Assignment.State.WORKING):
        if visit.done:
            finish_assignment(visit)
        else:
            expire_assignment(visit)
    worker.assignments.update(drafts={})
    work_withdrawn.send(Worker, worker=worker)


@transaction.atomic
def erase_work(worker: Worker) -> bool:
    """Say whether the id went too: it stays while money may be owed. Records of consent and pay stay."""
    worker.refresh_from_db()
    if not worker.withdrawn:
        raise RefusedError("Only the work of someone who has withdrawn can be erased.")
    if worker.project.jobs.filter(state=Job.State.RUNNING).exists():
        raise RefusedError(
            "Nothing was erased: a running job could store this work again. Try again when it has finished."
        )
    for kind in KINDS.values():
        kind.on_erasure(worker)
    worker.questionnaire_replies.all().delete()
    WorkerDemographics.objects.filter(worker=worker).delete()
    worker.assignments.update(comment="", drafts={})
    ResultPage.objects.filter(project=worker.project_id).delete()
    work_withdrawn.send(Worker, worker=worker)
    worker.work_erased_at = worker.work_erased_at or timezone.now()
    worker.save(update_fields=["work_erased_at"])
    return erase_worker(worker)
