"""Runs and scripts without the work of those who have withdrawn: for an export, or for good."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from scriptloom.annotation.models import Answer, Esd, Scenario
from scriptloom.annotation.redaction import Redaction
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR
from scriptloom.annotation.withdrawal import blank_event_names
from scriptloom.clustering.current_script import count_shown_events
from scriptloom.clustering.job_requests import request_run
from scriptloom.clustering.models import DraftStep, Resampling, Run
from scriptloom.crowd.models import Worker
from scriptloom.engine.scripts.formats import script_from_dict, script_to_dict
from scriptloom.engine.scripts.values import Script


def withdrawn_esds(scenarios: QuerySet[Scenario]) -> dict[int, set[str]]:
    """Their names, by the scenario's id."""
    names = defaultdict(set)
    rows = Esd.objects.filter(BY_WITHDRAWN_AUTHOR, scenario__in=scenarios).values_list("scenario", "name")
    for scenario, name in rows:
        names[scenario].add(name)
    return names


def script_without(script: Script, esds: Collection[str]) -> Script:
    """An event that was named after one of their steps takes another's. Shares and order stay as found."""
    steps = [step for event in script.events for step in event.descriptions]
    if not any(step.esd in esds for step in steps):
        return script
    redaction = Redaction(
        (s.text for s in steps if s.esd in esds), (s.text for s in steps if s.esd not in esds)
    )
    events = tuple(
        replace(
            event, descriptions=kept, label=kept[0].text if redaction.covers(event.label) else event.label
        )
        for event in script.events
        if (kept := tuple(step for step in event.descriptions if step.esd not in esds))
    )
    ids = {event.id for event in events}
    groups = (tuple(event for event in group if event in ids) for group in script.any_order)
    return replace(
        script,
        events=events,
        precedes=tuple(pair for pair in script.precedes if ids.issuperset(pair)),
        flexible=tuple(pair for pair in script.flexible if ids.issuperset(pair)),
        order_counts=tuple(count for count in script.order_counts if ids.issuperset(count[:2])),
        corrected_pairs=tuple(pair for pair in script.corrected_pairs if ids.issuperset(pair)),
        any_order=tuple(group for group in groups if len(group) > 1),
        warnings=tuple(map(redaction.apply, script.warnings)),
    )


def remove_work(run: Run, workers: QuerySet[Worker]) -> bool:
    """Take their work out of the run, without saving it, and say whether it had any."""
    inputs, pseudonyms = run.inputs, set(workers.values_list("pseudonym", flat=True))
    names = _their_esds(run, workers)
    answers = [row for row in inputs["answers"] if row[3] not in pseudonyms and not names & {row[0], row[2]}]
    if not names and len(answers) == len(inputs["answers"]):
        return False
    redaction = Redaction(
        (text for name, steps in inputs["esds"] if name in names for _, text in steps),
        (text for name, steps in inputs["esds"] if name not in names for _, text in steps),
    )
    corrections = inputs["corrections"]
    corrections["verdicts"] = [row for row in corrections["verdicts"] if not names & {row[0][1], row[0][3]}]
    inputs["corrections"] = redaction.apply(corrections)
    inputs["esds"] = [esd for esd in inputs["esds"] if esd[0] not in names]
    inputs["answers"], inputs["incomplete"] = answers, True
    if grades := run.options.get("check_grades"):
        run.options["check_grades"] = [row for row in grades if row[0] not in pseudonyms] or None
    run.script = script_without(run.script, names)
    run.result = script_to_dict(run.script)
    if run.uncorrected:
        run.uncorrected = script_to_dict(script_without(script_from_dict(run.uncorrected), names))
    return True


def _their_esds(run: Run, workers: QuerySet[Worker]) -> set[str]:
    """By the names that the run knows. An import may have given an ESD another name since."""
    rows = Esd.objects.filter(scenario=run.scenario_id)
    theirs = dict(rows.filter(author__in=workers).values_list("name", "steps"))
    if not theirs:
        return set()
    current = dict(rows.values_list("name", "steps"))
    return {
        name
        for name, steps in run.inputs["esds"]
        if name in theirs or (steps in theirs.values() and steps != current.get(name))
    }


def runs_without(worker: Worker) -> Iterator[Run]:
    """The runs that used the worker's work, each with it removed, and unsaved."""
    answered = Answer.objects.filter(worker=worker).values("question__scenario")
    written = worker.esds.values("scenario")
    # Undoing an import deletes its answers, and earlier runs still have them.
    imported = Q(scenario__project=worker.project_id, scenario__project__uploads__isnull=False)
    runs = Run.objects.filter(Q(scenario__in=answered) | Q(scenario__in=written) | imported)
    for pk in sorted(set(runs.values_list("pk", flat=True))):
        run = Run.objects.select_related("scenario").get(pk=pk)
        if remove_work(run, Worker.objects.filter(pk=worker.pk)):
            yield run


def used_withdrawn_work(run_id: int) -> bool:
    run = Run.objects.select_related("scenario").get(pk=run_id)
    withdrawn = Worker.objects.filter(project=run.scenario.project_id, withdrawn_at__isnull=False)
    return bool(run.inputs.get("incomplete")) or remove_work(run, withdrawn)


def outdated_scenarios(scenarios: QuerySet[Scenario]) -> list[Scenario]:
    """Those whose current run used the work of someone who has withdrawn since."""
    scenario, frozen_at = OuterRef("scenario"), OuterRef("frozen_at")
    answers = Answer.objects.filter(question__scenario=scenario, worker__withdrawn_at__gte=frozen_at)
    esds = Esd.objects.filter(scenario=scenario, author__withdrawn_at__gte=frozen_at)
    # A run's inputs are large, so only those of the likely ones are read.
    likely = Run.objects.filter(
        Exists(answers.filter(read=True)) | Exists(esds), scenario__in=scenarios, is_current=True
    )
    rows = likely.values_list("pk", "scenario")
    outdated = [scenario_id for run_id, scenario_id in rows if used_withdrawn_work(run_id)]
    return list(Scenario.objects.filter(pk__in=outdated).order_by("name"))


def recluster_outdated(worker: Worker, **_: object) -> None:
    """An exclusion reclusters too, but a run from before it may have been restored since."""
    for scenario in outdated_scenarios(worker.project.scenarios.all()):
        request_run(scenario)


def erase_from_runs(worker: Worker, redaction: Redaction, **_: object) -> None:
    """`apps.py` connects this to the annotation app's signal."""
    for run in runs_without(worker):
        run.is_current &= bool(run.inputs["esds"])
        run.save(update_fields=["inputs", "options", "result", "uncorrected", "is_current"])
        Resampling.objects.filter(run=run).delete()
        if run.is_current:
            request_run(run.scenario)
    for scenario in Scenario.objects.filter(pk__in=worker.esds.values("scenario")):
        _redact(scenario.corrections.all(), ["summary", "seen_edit", "rebound_edit", "edit"], redaction)
        _redact(scenario.taggings.all(), ["result"], redaction)
        _redact_renamed_events(scenario, redaction)
        drafted = DraftStep.objects.filter(draft__scenario=scenario)
        blank_event_names(drafted, worker, redaction)
        count_shown_events(scenario)


def _redact(rows: QuerySet[Any], fields: list[str], redaction: Redaction) -> None:
    for row in rows:
        for name in fields:
            setattr(row, name, redaction.apply(getattr(row, name)))
        row.save(update_fields=fields)


def _redact_renamed_events(scenario: Scenario, redaction: Redaction) -> None:
    """A correction carries their words as an event's name into runs that have none of their work."""
    for pk, corrections in list(scenario.runs.values_list("pk", "inputs__corrections")):
        if (redacted := redaction.apply(corrections)) != corrections:
            run = Run.objects.get(pk=pk)
            run.inputs["corrections"] = redacted
            for event in run.result["events"]:
                event["label"] = redaction.apply(event["label"])
            run.save(update_fields=["inputs", "result"])
