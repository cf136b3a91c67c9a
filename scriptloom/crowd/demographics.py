"""What workers and their providers have said about them, under pseudonyms."""

from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.crowd.models import Part, QuestionnaireReply, Submission, Worker, WorkerDemographics
from scriptloom.crowd.providers.extras import Demographics
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.models import Job, Project

FETCH_JOB = JobName("crowd.fetch_demographics")


def request_demographics(project: Project) -> Job:
    return enqueue(FETCH_JOB, project.pk, "Fetch demographics")


def fetch_demographics(project: Project) -> int:
    """Store them for those who have consented and not withdrawn, and return how many those are.

    Call this outside a transaction. A `ProviderError` leaves what was stored as it is.
    """
    found: dict[int, dict[str, str]] = defaultdict(dict)
    consented = Submission.objects.filter(assignment__consent__isnull=False).order_by("pk")
    parts = Part.objects.filter(batch__pool__project=project, pk__in=consented.values("part"))
    for part in parts.exclude(external_id="").select_related("batch").order_by("pk"):
        provider = get_provider(part.batch.provider)
        if isinstance(provider, Demographics):
            rows, label = provider.demographics(part.external_id), part.batch.profile.label
            for submission, worker in consented.filter(part=part).values_list("external_id", "worker"):
                if submission in rows:
                    # The cells of a visit that was returned are blank, and another visit's still hold.
                    cells = rows[submission].items()
                    found[worker] |= {f"{label}: {name}": value for name, value in cells if value}
    with transaction.atomic():
        staying = project.workers.filter(withdrawn_at=None).values_list("pk", flat=True)
        workers = found.keys() & set(staying)
        for worker in workers:
            WorkerDemographics.objects.update_or_create(worker_id=worker, defaults={"answers": found[worker]})
    return len(workers)


def answers_by_pseudonym(workers: QuerySet[Worker]) -> dict[str, dict[str, str]]:
    """Each one's latest answer to each question, and their demographics. Nobody who has withdrawn."""
    staying = workers.filter(withdrawn_at=None)
    replies = QuestionnaireReply.objects.filter(worker__in=staying).order_by("questionnaire__version", "pk")
    answers: dict[str, dict[str, str]] = defaultdict(dict)
    for rows in (replies, WorkerDemographics.objects.filter(worker__in=staying)):
        for pseudonym, given in rows.values_list("worker__pseudonym", "answers"):
            answers[pseudonym] |= given
    return dict(sorted(answers.items()))
