"""Recognising workers, and excluding them."""

import hmac
from datetime import timedelta

from django.conf import settings
from django.db import transaction

from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.leases import free_leases
from scriptloom.crowd.models import Worker
from scriptloom.crowd.models.workers import LINK, MAX_ID_LENGTH, SIMULATED
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project
from scriptloom.platform.rate_limits import count_attempt


def hash_id(project: Project, external_id: str) -> str:
    return hmac.new(project.pseudonym_key.encode(), external_id.strip().encode(), "sha256").hexdigest()


def describe_worker(project: Project, provider: str, external_id: str) -> Worker:
    """The unsaved row of the worker with this id."""
    external_id = external_id.strip()
    if not 0 < len(external_id) <= MAX_ID_LENGTH or not external_id.isprintable():
        raise RefusedError(f"A worker's id must have 1 to {MAX_ID_LENGTH} printable characters.")
    if provider == SIMULATED and not project.rehearsal:
        raise RefusedError("Simulated workers answer only in a project that is marked as a rehearsal.")
    prefix = "simulated" if provider == SIMULATED else "worker"
    return Worker(
        project=project,
        provider=provider,
        external_id=external_id,
        id_hash=hash_id(project, external_id),
        pseudonym=f"{prefix}-{hash_id(project, f'{provider}:{external_id}')[:10]}",
    )


def recognise_worker(project: Project, provider: str, external_id: str) -> Worker:
    new = describe_worker(project, provider, external_id)
    worker, _ = Worker.objects.get_or_create(
        project=project,
        provider=provider,
        id_hash=new.id_hash,
        defaults={"external_id": new.external_id, "pseudonym": new.pseudonym},
    )
    return worker


def recognise_visitor(project: Project, external_id: str, address: str) -> Worker:
    """The worker who has come by an open link. New ids from one address are limited, known ones never."""
    id_hash = describe_worker(project, LINK, external_id).id_hash
    if known := project.workers.filter(provider=LINK, id_hash=id_hash).first():
        return known
    with transaction.atomic():
        count_attempt(f"new-worker {project.pk} {address}", settings.NEW_WORKERS_PER_HOUR, timedelta(hours=1))
        return recognise_worker(project, LINK, external_id)


@transaction.atomic
def exclude_worker(worker: Worker, exclusion: Worker.Exclusion) -> None:
    """Give the worker no more work, and set their replies aside. Their pay is not touched."""
    # Storing a reply locks its worker's row, so this update waits for it, and no reply escapes the exclusion.
    if Worker.objects.filter(pk=worker.pk, exclusion="").update(exclusion=exclusion):
        worker.exclusion = exclusion
        for kind in KINDS.values():
            kind.on_exclusion(worker)
        free_leases(worker.leases.all())


@transaction.atomic
def readmit_worker(worker: Worker) -> None:
    if Worker.objects.filter(pk=worker.pk, withdrawn_at__isnull=False).exists():
        raise RefusedError("This worker has withdrawn, which cannot be undone.")
    if Worker.objects.filter(pk=worker.pk).exclude(exclusion="").update(exclusion="", trusted=True):
        worker.exclusion, worker.trusted = "", True
        for kind in KINDS.values():
            kind.on_readmission(worker)
