"""Starting, pausing and stopping a collection."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction

from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.alignment.tracks import finish_unstarted
from scriptloom.annotation.collection.targets import esd_count, live_targets, start_alignment, update_target
from scriptloom.annotation.models import Collection, Scenario, Target, Track
from scriptloom.crowd.models import Pool, Task
from scriptloom.crowd.pools import create_pool
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

COLLECTION = "collection"
DEFAULT_TERMS = {"assignment_size": 3, "lease_seconds": 20 * 60}


@transaction.atomic
def scenarios_named(project: Project, names: Iterable[str]) -> list[Scenario]:
    """The project's scenarios of these names, whatever their case. Those that it lacks are made."""
    known = {row.name.casefold(): row for row in Scenario.with_staged.filter(project=project)}
    scenarios = []
    for name in names:
        if name.casefold() not in known:
            known[name.casefold()] = Scenario.objects.create(project=project, name=name)
        scenarios.append(known[name.casefold()])
        if scenarios[-1].staged_by_id:
            raise RefusedError(f"“{name}” is being imported. Try again when that has finished.")
    return scenarios


@transaction.atomic
def create_collection(
    project: Project,
    title: str,
    wanted: Mapping[Scenario, int],
    *,
    questions: int | None = None,
    single_answers: bool = False,
    terms: Mapping[str, Any] | None = None,
    **fields: Any,
) -> Collection:
    """With `questions`, a study of that budget for each scenario waits for the ESDs.

    `terms` are the pool's fields, `fields` the collection's.
    """
    if not wanted:
        raise RefusedError("Choose or name at least one scenario.")
    terms = {**DEFAULT_TERMS, **(terms or {})}
    # A worker writes each scenario once, so a longer visit could never be completed.
    terms["assignment_size"] = min(terms["assignment_size"], len(wanted))
    collection = Collection.objects.create(pool=create_pool(project, COLLECTION, title, **terms), **fields)
    for scenario in sorted(wanted, key=lambda scenario: scenario.pk):
        add_target(collection, scenario, wanted[scenario])
    if questions:
        allowed = {"allowed_hashes": collection.pool.allowed_hashes}
        budgets = dict.fromkeys(wanted, questions)
        options = {"votes": "single"} if single_answers else {}
        study_title = f"{title[:180]}: matching steps"
        create_study(project, study_title, budgets, start=False, terms=allowed, options=options)
    return collection


def add_target(collection: Collection, scenario: Scenario, wanted: int) -> None:
    # The lock keeps two collections from taking one scenario at once.
    Scenario.objects.select_for_update(no_key=True).get(pk=scenario.pk)
    if other := live_targets().filter(scenario=scenario).first():
        raise RefusedError(f"“{scenario}” is in the collection “{other.collection}”. Raise its target there.")
    if (have := esd_count(scenario)) >= wanted:
        raise RefusedError(f"“{scenario}” has {have} ESDs already. Set a higher target.")
    task = Task.objects.create(pool=collection.pool, slots=0)
    update_target(collection.targets.create(scenario=scenario, task=task, wanted=wanted))


@transaction.atomic
def change_target(target: Target, wanted: int) -> None:
    if target.collection.pool.state == Pool.State.CLOSED:
        raise RefusedError("This collection was stopped. Start a new one to get more ESDs.")
    update_target(target, wanted=wanted)
    # Restoring an ESD that was excluded earlier must not raise a target that the researcher has set since.
    target.lowered_by.clear()


def pause_collection(collection: Collection) -> None:
    Pool.objects.filter(pk=collection.pool_id, state=Pool.State.OPEN).update(state=Pool.State.PAUSED)


def resume_collection(collection: Collection) -> None:
    Pool.objects.filter(pk=collection.pool_id, state=Pool.State.PAUSED).update(state=Pool.State.OPEN)


@transaction.atomic
def stop_collection(collection: Collection) -> None:
    """For good. Workers who have started may finish, and a waiting study starts with the ESDs there are."""
    running = Pool.objects.filter(pk=collection.pool_id).exclude(state=Pool.State.CLOSED)
    if not running.update(state=Pool.State.CLOSED):
        return
    for target in collection.targets.select_related("scenario__project"):
        if not start_alignment(target.scenario):
            finish_unstarted(target.scenario.tracks.all(), Track.Ending.EXHAUSTED)
