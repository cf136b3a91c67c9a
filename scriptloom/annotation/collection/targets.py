"""Keeping as many slots on offer as a scenario lacks ESDs, and acting when it lacks none."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from scriptloom.annotation.alignment.tracks import FEWEST_ESDS, start_track
from scriptloom.annotation.models import Scenario, Study, Target, Track
from scriptloom.annotation.scenarios import esds_in_use
from scriptloom.annotation.signals import scenario_changed
from scriptloom.crowd.leases import save_slots
from scriptloom.crowd.models import Pool, Task
from scriptloom.platform.models import Project
from scriptloom.platform.project_lock import project_transactions


def live_targets() -> QuerySet[Target]:
    """Those whose collection has not been stopped. A scenario has at most one."""
    return Target.objects.exclude(collection__pool__state=Pool.State.CLOSED)


def collecting_scenarios(project: Project) -> set[int]:
    """The ids of those that still lack ESDs."""
    return set(
        live_targets().filter(scenario__project=project, task__open=True).values_list("scenario", flat=True)
    )


def with_counts(targets: QuerySet[Target]) -> QuerySet[Target]:
    """Each with `have`, the ESDs that count towards it."""
    counting = Q(scenario__esds__excluded=False, scenario__esds__staged_by=None)
    return targets.annotate(have=Count("scenario__esds", filter=counting))


def esd_count(scenario: Scenario) -> int:
    return scenario.esds.filter(excluded=False).count()


def fit_slots(target: Target, task: Task) -> None:
    """Bring the target's locked task into line with the scenario's ESDs."""
    missing = max(target.wanted - esd_count(target.scenario), 0)
    was_open, task.open = task.open, missing > 0
    task.slots = max(task.filled + missing, task.taken)
    save_slots(task)
    if was_open and not task.open and not start_alignment(target.scenario):
        scenario_changed.send(Scenario, scenario=target.scenario)


@transaction.atomic
def update_target(target: Target, *, wanted: int | None = None, change: int = 0) -> None:
    """Set the target to `wanted`, or move it by `change`, and offer a slot for each ESD that is missing."""
    task = Task.objects.select_for_update(no_key=True).get(pk=target.task_id)
    target.refresh_from_db(fields=["wanted"])
    target.wanted = max((target.wanted if wanted is None else wanted) + change, 0)
    target.save(update_fields=["wanted"])
    fit_slots(target, task)


def follow_imports() -> None:
    """Imported ESDs count towards a target too."""
    for target in with_counts(live_targets().filter(task__open=True)).select_related("task", "scenario"):
        if target.task.slots - target.task.filled > target.wanted - target.have:  # type: ignore[attr-defined]
            with project_transactions(target.scenario.project_id):
                update_target(target)


def start_unless_collecting(study: Study) -> None:
    """Start the tracks whose scenarios wait for no collection."""
    collecting = collecting_scenarios(study.pool.project)
    for track in study.tracks.exclude(scenario__in=collecting).select_related("scenario__project"):
        start_track(track)


def start_alignment(scenario: Scenario) -> bool:
    """Start the study that waits for this scenario's ESDs, and say whether one did start."""
    track = scenario.tracks.filter(state=Track.State.WAITING).first()
    if track is None or esds_in_use(scenario).count() < FEWEST_ESDS:
        return False
    start_track(track)
    return True
