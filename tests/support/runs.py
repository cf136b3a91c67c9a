"""Stored runs that need no model: their events are given."""

from collections import defaultdict
from dataclasses import asdict

from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.inputs import freeze_inputs, inputs_to_json
from scriptloom.clustering.models import Resampling, Run
from scriptloom.clustering.runs import current_run, store_run
from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.corrections.corrected_script import apply_edits
from scriptloom.engine.scripts.formats import script_to_dict
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.stability.resamples import resample_of
from scriptloom.engine.scripts.values import StepKey
from tests.support.factories import TEA


def make_run(scenario, esds=TEA, **fields):
    """A run that groups the steps as `esds` does. Like a real one, it meets the corrections so far."""
    inputs = freeze_inputs(scenario, Settings())
    groups = defaultdict(dict)
    for esd in inputs.scenario.esds:
        for step in esd.steps:
            groups[esds[esd.id][step.text] or step.text][StepKey(esd.id, step.number)] = 0.9
    uncorrected = assemble_script(inputs.scenario, list(groups.values()))
    script = apply_edits(uncorrected, inputs.corrections.edits)
    previous = current_run(scenario)
    figures = {
        "previous_number": previous.number if previous else None,
        "esd_count": len(inputs.scenario.esds),
        "question_count": len({answer.question for answer in inputs.answers}),
        "answer_count": len(inputs.answers),
        "event_count": sum(not event.rare for event in script.events),
    }
    run = Run(
        scenario=scenario,
        options=inputs.options,
        inputs=inputs_to_json(inputs),
        result=script_to_dict(script),
        uncorrected=script_to_dict(uncorrected),
        frozen_at=inputs.frozen_at,
        **figures | fields,
    )
    store_run(run)
    return run


def make_resampling(run):
    """A finished one, whose only sample agrees with the run."""
    resamples = [asdict(resample_of(run.script))]
    return Resampling.objects.create(run=run, resamples=resamples, finished_at=run.frozen_at)


def key(name):
    """ "a2" is step 2 of ESD a."""
    return StepKey(name[0], int(name[1:]))


def event_with(scenario, name):
    events = shown_script(scenario).events
    return next(event for event in events if key(name) in {step.key for step in event.descriptions})


def steps_with(scenario, name):
    return " ".join(sorted(f"{step.esd}{step.step}" for step in event_with(scenario, name).descriptions))
