"""A researcher's decision on an ESD, written here or imported."""

from django.db import transaction
from django.db.models import Q, QuerySet

from scriptloom.annotation.alignment.checks import withdraw_check
from scriptloom.annotation.alignment.rounds import request_run
from scriptloom.annotation.alignment.settling import close_questions
from scriptloom.annotation.collection.collections import add_target, create_collection
from scriptloom.annotation.collection.targets import esd_count, live_targets, refit
from scriptloom.annotation.models import Collection, Esd, Question, Scenario, Target, Track
from scriptloom.crowd.models import Pool

REPLACEMENTS = "Replacement ESDs"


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
    questions = _questions_about(esd)
    close_questions(questions)
    for check in questions.filter(Q(task__grades=True) | Q(check_origin=Question.CheckOrigin.PROPOSED)):
        withdraw_check(check)
    target = _live_target(esd.scenario)
    _rerun(esd.scenario, target)
    if target is None:
        return _collect_one_more(esd.scenario) if replace else None
    have = esd_count(esd.scenario)
    if replace:
        refit(target, wanted=max(target.wanted, have + 1))
        return target.collection
    refit(target, change=-1 if have < target.wanted else 0)
    return None


@transaction.atomic
def restore_esd(esd: Esd) -> None:
    """Use the ESD again. It takes the place of a replacement that has not been written yet."""
    keep_esd(esd)
    if Esd.objects.filter(pk=esd.pk, excluded=True).update(excluded=False):
        esd.excluded = False
        target = _live_target(esd.scenario)
        _rerun(esd.scenario, target)
        if target:
            refit(target)


def _questions_about(esd: Esd) -> QuerySet[Question]:
    return Question.objects.filter(Q(source_esd=esd) | Q(target_esd=esd))


def _live_target(scenario: Scenario) -> Target | None:
    return live_targets().filter(scenario=scenario).first()


def _rerun(scenario: Scenario, target: Target | None) -> None:
    # A scenario whose study still waits for ESDs gets its run when that starts.
    if not (target and scenario.tracks.filter(state=Track.State.WAITING).exists()):
        request_run(scenario)


def _collect_one_more(scenario: Scenario) -> Collection:
    wanted = esd_count(scenario) + 1
    running = Collection.objects.filter(pool__project=scenario.project, pool__state=Pool.State.OPEN)
    if collection := running.filter(pool__title=REPLACEMENTS).first():
        add_target(collection, scenario, wanted)
        return collection
    return create_collection(scenario.project, REPLACEMENTS, {scenario: wanted})
