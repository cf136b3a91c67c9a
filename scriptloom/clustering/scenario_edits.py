"""Keeping runs and corrections with a scenario that is renamed or joined, or whose steps are reworded.

`apps.py` connects these functions to the annotation app's signals.
"""

from collections.abc import Mapping, Sequence

from django.db.models import F

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.current_script import count_shown_events
from scriptloom.clustering.esd_ids import give_new_ids, with_ids
from scriptloom.clustering.models import Resampling, Rewording, Run
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.corrections.history import esd_checksums
from scriptloom.platform.errors import RefusedError


def follow_rewording(
    scenario: Scenario, before: Sequence[values.Esd], after: Sequence[values.Esd], **_: object
) -> None:
    """A correction holds for both wordings, since earlier runs keep the old one."""
    old, new = (esd_checksums(values.Scenario(scenario.name, tuple(esds))) for esds in (before, after))
    Rewording.objects.bulk_create(
        Rewording(scenario=scenario, before=old[esd], after=new[esd]) for esd in old
    )


def rename_runs(scenario: Scenario, **_: object) -> None:
    """Scores and exports find a run's gold events and answers by the scenario's name."""
    for pk in list(scenario.runs.values_list("pk", flat=True)):
        run = Run.objects.only("inputs", "result", "uncorrected").get(pk=pk)
        for stored in filter(None, (run.inputs, run.result, run.uncorrected)):
            stored["scenario"] = scenario.name
        for question, _answer in run.inputs["corrections"].get("verdicts", ()):
            question[0] = scenario.name
        run.save(update_fields=["inputs", "result", "uncorrected"])


def move_to_target(source: Scenario, target: Scenario, ids: Mapping[str, str], **_: object) -> None:
    """The source's runs are numbered on from the target's, and none of them becomes its current one."""
    if source.gold_drafts.exists():
        raise RefusedError(
            f"Someone is sorting gold events for “{source.name}”. Finish or discard that first."
        )
    count = target.runs.count()
    for correction in source.corrections.all():
        correction.scenario, correction.run_number = target, correction.run_number + count
        correction.seen_edit = with_ids(correction.seen_edit, ids)
        correction.rebound_edit = with_ids(correction.rebound_edit, ids)
        correction.checksums = {ids.get(esd, esd): value for esd, value in correction.checksums.items()}
        correction.save()
    for dismissal in source.dismissals.all():
        dismissal.scenario, dismissal.edit = target, with_ids(dismissal.edit, ids)
        dismissal.save()
    source.rewordings.update(scenario=target)
    # They name ESDs by their old ids, and are of no use to the joined script.
    Resampling.objects.filter(run__scenario=source).delete()
    for pk in list(source.runs.values_list("pk", flat=True)) if ids else []:
        run = Run.objects.only("inputs", "result", "uncorrected").get(pk=pk)
        give_new_ids(run, ids)
        run.save(update_fields=["inputs", "result", "uncorrected"])
    source.runs.update(
        scenario=target,
        is_current=False,
        number=F("number") + count,
        previous_number=F("previous_number") + count,
    )
    rename_runs(target)
    count_shown_events(target)
