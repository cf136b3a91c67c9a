"""Writing ESDs as a kind of paid work."""

from django.db.models import Exists, OuterRef, Q

from scriptloom.annotation.collection.collections import COLLECTION
from scriptloom.annotation.collection.flags import flag_authors_esds, unflag_authors_esds
from scriptloom.annotation.collection.practice import INSTRUCTIONS, PRACTICE, example_for
from scriptloom.annotation.models import Esd
from scriptloom.annotation.withdrawal import erase_esds, withdraw_esds
from scriptloom.crowd.kinds import SamplePage, WorkKind
from scriptloom.crowd.models import Pool, Worker


def _not_yet_written(worker: Worker) -> Q:
    return Q(~Exists(Esd.objects.filter(author=worker, scenario__targets__task=OuterRef("pk"))))


def _sample_pages(pool: Pool) -> list[SamplePage]:
    targets = pool.collection.targets.select_related("scenario").order_by("pk")[:2]
    return [
        SamplePage(
            "work/write.html",
            {
                "scenario": target.scenario,
                "collection": pool.collection,
                "example": example_for(target.scenario.name),
            },
        )
        for target in targets
    ]


COLLECTION_KIND = WorkKind(
    name=COLLECTION,
    label="ESDs",
    noun="list",
    description="A short research task about everyday activities. It needs no special knowledge.",
    instructions=INSTRUCTIONS,
    practice=PRACTICE,
    assumed_seconds=180,
    page="annotation:write",
    open_to=_not_yet_written,
    on_exclusion=flag_authors_esds,
    on_readmission=unflag_authors_esds,
    on_withdrawal=withdraw_esds,
    on_erasure=erase_esds,
    sample_pages=_sample_pages,
)
