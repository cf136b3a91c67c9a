"""Making a run, and choosing which one a scenario shows."""

from contextlib import suppress
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version

from django.db import transaction
from django.db.models import QuerySet

from scriptloom.annotation.models import Scenario, Track
from scriptloom.annotation.scenarios import esds_in_use, gold_steps
from scriptloom.clustering.current_script import count_shown_events, current_run
from scriptloom.clustering.inputs import Inputs, freeze_inputs, inputs_to_json
from scriptloom.clustering.models import Run
from scriptloom.clustering.withdrawal import used_withdrawn_work
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits
from scriptloom.engine.scripts.evaluation.comparison import compare_scripts
from scriptloom.engine.scripts.evaluation.scores import b_cubed
from scriptloom.engine.scripts.formats import script_to_dict
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import GoldStep, Script
from scriptloom.platform.errors import RefusedError

__all__ = [
    "compute_run",
    "current_run",
    "package_versions",
    "recluster",
    "rescore_runs",
    "restore_run",
    "store_run",
]

_RECORDED_PACKAGES = ["scriptloom", "numpy", "scipy", "scikit-learn", "onnxruntime", "spacy", "gensim"]


def recluster(scenario: Scenario) -> None:
    """A run outside any round, with the settings of the scenario's latest study."""
    rescore_runs(scenario)
    if not esds_in_use(scenario).exists():
        return
    track = scenario.tracks.select_related("study").order_by("pk").last()
    inputs = freeze_inputs(scenario, track.study.settings if track else Settings())
    store_run(compute_run(scenario, inputs))


def compute_run(scenario: Scenario, inputs: Inputs, track: Track | None = None) -> Run:
    """The run, not yet stored. This is the slow part, so it belongs outside any transaction."""
    # Imported here, so that web processes and quick workers never load the models and scikit-learn.
    from scriptloom.engine.scripts.induction import induce_script

    verdicts = replace(inputs.corrections, edits=())
    uncorrected = induce_script(
        inputs.scenario, inputs.answers, settings=inputs.settings, corrections=verdicts
    )
    script = apply_edits(uncorrected, inputs.corrections.edits)
    previous = current_run(scenario)
    return Run(
        scenario=scenario,
        track=track,
        after_round=track.round if track else None,
        previous_number=previous.number if previous else None,
        options=inputs.options,
        versions=package_versions(),
        inputs=inputs_to_json(inputs),
        result=script_to_dict(script),
        uncorrected={} if script is uncorrected else script_to_dict(uncorrected),
        esd_count=len(inputs.scenario.esds),
        question_count=len({answer.question for answer in inputs.answers}),
        answer_count=len(inputs.answers),
        event_count=sum(not event.rare for event in script.events),
        moved_share=compare_scripts(previous.script, script).moved_share if previous else None,
        b_cubed=_score(script, gold_steps(scenario)),
        frozen_at=inputs.frozen_at,
    )


def rescore_runs(scenario: Scenario) -> None:
    """Gold events can arrive, or change, after the runs."""
    gold = gold_steps(scenario)
    for pk in list(scenario.runs.values_list("pk", flat=True)) if gold else []:
        run = Run.objects.only("result", "b_cubed").get(pk=pk)
        if (score := _score(run.script, gold)) != run.b_cubed:
            Run.objects.filter(pk=pk).update(b_cubed=score)


def _score(script: Script, gold: list[GoldStep]) -> float | None:
    try:
        return b_cubed(script, gold).f
    except InputError:
        return None


@transaction.atomic
def store_run(run: Run) -> None:
    """It becomes the current one, unless a run with fresher inputs has overtaken it."""
    runs = _locked_runs(run.scenario)
    run.number = runs.count() + 1
    run.is_current = not runs.filter(frozen_at__gt=run.frozen_at).exists()
    if run.is_current:
        runs.filter(is_current=True).update(is_current=False)
    run.save()
    count_shown_events(run.scenario)


@transaction.atomic
def restore_run(run: Run) -> None:
    """Show an earlier run again. All answers and corrections are kept."""
    if used_withdrawn_work(run.pk):
        raise RefusedError(
            f"Run {run.number} cannot be restored: it used the work of someone who has withdrawn."
        )
    runs = _locked_runs(run.scenario)
    runs.filter(is_current=True).update(is_current=False)
    runs.filter(pk=run.pk).update(is_current=True)
    count_shown_events(run.scenario)


def _locked_runs(scenario: Scenario) -> QuerySet[Run]:
    return Scenario.objects.select_for_update(no_key=True).get(pk=scenario.pk).runs.all()


def package_versions() -> dict[str, str]:
    versions = {}
    for package in _RECORDED_PACKAGES:
        # A checkout that was never installed has no version of its own.
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions
