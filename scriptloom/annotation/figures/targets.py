"""How far the collecting of each scenario's ESDs is."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count

from scriptloom.annotation.figures.stage import Stage
from scriptloom.annotation.models import Collection, Esd, Target
from scriptloom.crowd.models import Pool
from scriptloom.platform.models import Project


@dataclass(frozen=True, slots=True)
class TargetProgress:
    target: Target
    have: int

    @property
    def missing(self) -> int:
        stopped = self.target.collection.pool.state == Pool.State.CLOSED
        return 0 if stopped else max(self.target.wanted - self.have, 0)


@dataclass(frozen=True, slots=True)
class CollectionProgress:
    collection: Collection
    targets: list[TargetProgress]

    @property
    def wanted(self) -> int:
        return sum(progress.target.wanted for progress in self.targets)

    @property
    def have(self) -> int:
        return sum(min(progress.have, progress.target.wanted) for progress in self.targets)

    @property
    def stage(self) -> Stage:
        state = self.collection.pool.state
        if self.have >= self.wanted:
            return Stage("Finished", "good")
        if state == Pool.State.CLOSED:
            return Stage("Stopped")
        return Stage("Paused", "warn") if state == Pool.State.PAUSED else Stage("Collecting ESDs", "active")


def esd_counts(project: Project) -> dict[int, int]:
    esds = Esd.objects.filter(scenario__project=project, excluded=False)
    return dict(esds.values_list("scenario").annotate(Count("pk")))


def target_progress(project: Project, esds: dict[int, int]) -> list[TargetProgress]:
    targets = Target.objects.filter(scenario__project=project).select_related("scenario")
    return [
        TargetProgress(target, esds.get(target.scenario_id, 0))
        for target in targets.prefetch_related("collection__pool").order_by("pk")
    ]


def by_collection(targets: Iterable[TargetProgress]) -> list[CollectionProgress]:
    """The latest first."""
    found: dict[int, CollectionProgress] = {}
    for progress in targets:
        collection = progress.target.collection
        found.setdefault(collection.pk, CollectionProgress(collection, [])).targets.append(progress)
    return [found[key] for key in sorted(found, reverse=True)]
