"""Deleting a project, which every app has rows in."""

from django.db import transaction

from scriptloom.annotation.models import Answer
from scriptloom.crowd.models import Assignment, Batch
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.payments.attention import needs_a_person
from scriptloom.crowd.payments.ledger import lock_money
from scriptloom.crowd.payments.link_visits import link_visits
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project


@transaction.atomic
def delete_project(project: Project, *, typed_name: str) -> None:
    """Refused while anybody could lose work or pay by it."""
    if typed_name.split() != project.name.split():
        raise RefusedError("Nothing was deleted: the name that you typed is not the project's.")
    locked = lock_money(project.pk)
    live = Batch.objects.filter(pool__project=project, due_at__isnull=False)
    if live.exists() or needs_a_person(project).count():
        raise RefusedError("A paid batch is still live, or a payment is unsettled. See to that under Money.")
    visits = Assignment.objects.filter(pool__project=project, state=Assignment.State.WORKING)
    if visits.exclude(worker__provider=SIMULATED).exists():
        raise RefusedError("Workers are in the middle of a visit. Stop the work, and let them finish.")
    if link_visits(project).filter(paid_at=None).exists():
        raise RefusedError(
            "Some open-link visits are not marked as paid, and their codes would be lost. "
            "Mark them under Money, also if nothing is owed for them."
        )
    if project.jobs.filter(state=Job.State.RUNNING).exists():
        raise RefusedError("A job is running in this project. Try again when it has finished.")
    # Answers' foreign keys block cascading deletes, so that none is lost by accident. So they go first.
    Answer.with_staged.filter(worker__project=project).delete()
    locked.delete()
