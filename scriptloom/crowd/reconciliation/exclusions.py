"""Having providers hide the project's work from excluded workers, whom this site refuses in any case."""

from scriptloom.crowd.models import Batch, ListedWorker, Worker
from scriptloom.crowd.providers.base import Provider
from scriptloom.crowd.reconciliation.steps import for_each
from scriptloom.crowd.workers import hash_id


def exclusion_list(batch: Batch, provider: Provider) -> str:
    """All of a project's batches at one provider share a list, which its name finds again."""
    if not batch.exclusion_list:
        name = f"Scriptloom {hash_id(batch.pool.project, 'exclusion list')[:12]}"
        batch.exclusion_list = provider.exclusion_list(name)
        batch.save(update_fields=["exclusion_list"])
    return batch.exclusion_list


def list_exclusions(batch: Batch, provider: Provider) -> None:
    if batch.state == Batch.State.CLOSED:
        return
    list_id = exclusion_list(batch, provider)
    workers = Worker.objects.filter(project=batch.pool.project_id, provider=batch.provider).exclude(
        external_id=""
    )
    listings = ListedWorker.objects.filter(exclusion_list=list_id, worker__in=workers)

    def add(worker: Worker) -> None:
        ListedWorker.objects.get_or_create(worker=worker, exclusion_list=list_id)
        provider.set_excluded(list_id, worker.external_id, excluded=True)
        listings.filter(worker=worker).update(confirmed=True)

    def remove(listing: ListedWorker) -> None:
        listings.filter(pk=listing.pk).update(confirmed=False)
        provider.set_excluded(list_id, listing.worker.external_id, excluded=False)
        listing.delete()

    listed = listings.filter(confirmed=True).values("worker")
    for_each(workers.exclude(exclusion="").exclude(pk__in=listed), add)
    for_each(listings.filter(worker__exclusion="").select_related("worker"), remove)
