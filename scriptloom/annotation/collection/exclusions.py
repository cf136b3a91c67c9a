"""A researcher's decision on an ESD, written here or imported."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet

from scriptloom.annotation.alignment.checks import withdraw_check
from scriptloom.annotation.alignment.votes import close_questions
from scriptloom.annotation.collection.collections import DEFAULT_TERMS, add_target, create_collection
from scriptloom.annotation.collection.targets import esd_count, live_targets, update_target
from scriptloom.annotation.models import Collection, Esd, Question, Scenario, Target, Track
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR
from scriptloom.annotation.signals import scenario_changed
from scriptloom.crowd.models import Pool
from scriptloom.platform.errors import RefusedError

REPLACEMENTS = "Replacement ESDs"
# The terms that a replacement's collection copies. Not the visit's size: there may be one ESD to write.
_TERMS = ("instructions", "assignment_seconds", "lease_seconds", "assignments_per_worker", "allowed_hashes")
_LENGTHS = ("fewest_steps", "most_steps")


def keep_esd(esd: Esd) -> None:
    """Leave the ESD as it is, and take it off the list of flagged ones."""
    esd.flags.update(decided=True)


@transaction.atomic
def exclude_esd(esd: Esd, *, replace: bool = False) -> Collection | None:
    """Take the ESD out of the script. Its author's pay, and the answers about it, are not touched.

    Returns the collection in which a worker will write the replacement, if one is needed.
    """
    keep_esd(esd)
    if not Esd.objects.filter(pk=esd.pk, excluded=False).update(excluded=True):
        return None
    esd.excluded = True
    stop_asking_about(esd)
    target = _live_target(esd.scenario)
    _rerun(esd.scenario, target)
    if target is None:
        return _collect_replacement(esd) if replace else None
    have = esd_count(esd.scenario)
    if replace:
        update_target(target, wanted=max(target.wanted, have + 1))
        return target.collection
    lowers = have < target.wanted
    update_target(target, change=-1 if lowers else 0)
    if lowers:
        target.lowered_by.add(esd)
    return None


@transaction.atomic
def restore_esd(esd: Esd) -> None:
    """Use the ESD again. It puts back a target that it lowered, or stands in for an unwritten replacement."""
    if Esd.objects.filter(BY_WITHDRAWN_AUTHOR, pk=esd.pk).exists():
        raise RefusedError("Its author has withdrawn, so this ESD cannot be used.")
    keep_esd(esd)
    if Esd.objects.filter(pk=esd.pk, excluded=True).update(excluded=False, withdrawn=False):
        esd.excluded = False
        target = _live_target(esd.scenario)
        _rerun(esd.scenario, target)
        if target:
            update_target(target, change=1 if esd.lowered_targets.contains(target) else 0)
        stopped = esd.lowered_targets.exclude(pk__in=live_targets())
        stopped.update(wanted=F("wanted") + 1)
        esd.lowered_targets.clear()


def stop_asking_about(esd: Esd) -> None:
    questions = _questions_about(esd)
    close_questions(questions)
    for check in questions.filter(Q(task__grades=True) | Q(check_origin=Question.CheckOrigin.PROPOSED)):
        withdraw_check(check)


def _questions_about(esd: Esd) -> QuerySet[Question]:
    return Question.objects.filter(Q(source_esd=esd) | Q(target_esd=esd))


def _live_target(scenario: Scenario) -> Target | None:
    return live_targets().filter(scenario=scenario).first()


def _rerun(scenario: Scenario, target: Target | None) -> None:
    # A scenario whose study still waits for ESDs gets its run when that starts.
    if not (target and scenario.tracks.filter(state=Track.State.WAITING).exists()):
        scenario_changed.send(Scenario, scenario=scenario)


def _collect_replacement(esd: Esd) -> Collection:
    """On the terms of the collection that the ESD came from, or else of its scenario's latest."""
    scenario = esd.scenario
    wanted = esd_count(scenario) + 1
    earlier = Collection.objects.filter(targets__scenario=scenario).select_related("pool")
    original = (
        earlier.filter(pool__tasks__leases__writing__esd=esd).first()
        or earlier.order_by("pk").last()
        or Collection(pool=Pool(**DEFAULT_TERMS))
    )
    terms, lengths = _terms_of(original)
    running = Collection.objects.filter(pool__project=scenario.project, pool__state=Pool.State.OPEN)
    for collection in running.filter(pool__title=REPLACEMENTS).select_related("pool"):
        if _terms_of(collection) == (terms, lengths):
            add_target(collection, scenario, wanted)
            return collection
    return create_collection(scenario.project, REPLACEMENTS, {scenario: wanted}, terms=terms, **lengths)


def _terms_of(collection: Collection) -> tuple[dict[str, Any], dict[str, Any]]:
    """The pool's fields, and the collection's."""
    return (
        {name: getattr(collection.pool, name) for name in _TERMS},
        {name: getattr(collection, name) for name in _LENGTHS},
    )
