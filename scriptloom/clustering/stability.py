"""A script's stability. A job clusters samples of a run's ESDs, and a page compares the script with them."""

from collections.abc import Callable
from dataclasses import asdict, replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.current_script import corrected_script, current_run
from scriptloom.clustering.inputs import inputs_of
from scriptloom.clustering.models import Resampling, Run
from scriptloom.clustering.withdrawal import remove_work, script_without, withdrawn_esds
from scriptloom.crowd.models import Worker
from scriptloom.engine.scripts.stability.measures import measure_stability
from scriptloom.engine.scripts.stability.resamples import FEWEST_ESDS, Resample, cluster_sample, draw_samples
from scriptloom.engine.scripts.values import Script
from scriptloom.platform.background.queue import enqueue, rounds_are_waiting
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job

RESAMPLE_JOB = JobName("clustering.resample")
TOO_FEW = f"It takes a script of at least {FEWEST_ESDS} ESDs to judge its stability. Collect more."


@transaction.atomic
def request_stability(scenario: Scenario) -> Resampling:
    """Of the current run. Asking again costs nothing, unless the job has failed."""
    run = current_run(scenario)
    if run is None:
        raise RefusedError(f"“{scenario.name}” has no script yet.")
    if run.esd_count < FEWEST_ESDS:
        raise RefusedError(TOO_FEW)
    resampling, _ = Resampling.objects.get_or_create(run=run)
    under_way = resampling.job and resampling.job.state in (Job.State.WAITING, Job.State.RUNNING)
    if resampling.finished_at is None and not under_way:
        resampling.job = _enqueue(run)
        resampling.save(update_fields=["job"])
    return resampling


def resample_run(run_id: int, report: Callable[[float, str], None]) -> None:
    """Whenever a round waits for a worker, this stores what it has done and goes to the back of the queue."""
    unfinished = Resampling.objects.filter(run=run_id, finished_at=None)
    resampling = unfinished.select_related("run__scenario").first()
    if resampling is None:
        return
    run, row = resampling.run, unfinished.filter(pk=resampling.pk)
    remove_work(run, Worker.objects.filter(project=run.scenario.project_id, withdrawn_at__isnull=False))
    inputs = inputs_of(run)
    samples = draw_samples(inputs.scenario, inputs.settings.seed)
    if not samples:
        raise RefusedError(TOO_FEW)
    done = resampling.resamples
    # A withdrawal during a pause changes the samples.
    if [set(one["events"]) for one in done] != [set(sample) for sample in samples[: len(done)]]:
        done = []
    for sample in samples[len(done) :]:
        if not row.exists():
            report(1, "Stopped, since its script has been deleted.")
            return
        share = sum(len(one["events"]) for one in done) / sum(map(len, samples))
        report(share, f"Clustering sample {len(done) + 1} of {len(samples)}")
        verdicts = inputs.corrections.verdicts
        done.append(
            asdict(cluster_sample(inputs.scenario, sample, inputs.answers, verdicts, inputs.settings))
        )
        if len(done) < len(samples) and rounds_are_waiting():
            with transaction.atomic():
                row.update(resamples=done, job=_enqueue(run))
            report(1, "Made way for a round. A later job does the rest.")
            return
    row.update(resamples=done, finished_at=timezone.now())
    report(1, f"Clustered {len(samples)} samples")


def pending_resampling(scenario: Scenario) -> Resampling | None:
    """The current run's, if it is under way or has failed."""
    pending = Resampling.objects.filter(run__scenario=scenario, run__is_current=True, finished_at=None)
    return pending.select_related("job").defer("resamples").first()


def shown_resampling(scenario: Scenario) -> Resampling | None:
    """The current run's if it has finished, or else the last that did."""
    finished = finished_resamplings(Scenario.objects.filter(pk=scenario.pk))
    return finished.order_by("-run__is_current", "-finished_at").first()


def finished_resamplings(scenarios: QuerySet[Scenario]) -> QuerySet[Resampling]:
    finished = Resampling.objects.filter(run__scenario__in=scenarios, finished_at__isnull=False)
    return finished.select_related("run__scenario").defer("run__inputs")


def judged_script(resampling: Resampling) -> Script:
    """The run's script with its `stability`: with today's corrections, and without withdrawn work."""
    scenario = resampling.run.scenario
    withdrawn = withdrawn_esds(Scenario.objects.filter(pk=scenario.pk))[scenario.pk]
    script = script_without(corrected_script(scenario, resampling.run), withdrawn)
    resamples = [Resample.from_dict(one) for one in resampling.resamples]
    return replace(script, stability=measure_stability(script, resamples))


def _enqueue(run: Run) -> Job:
    title = f"Measure the stability of “{run.scenario.name}”"
    return enqueue(RESAMPLE_JOB, run.scenario.project_id, title, run_id=run.pk)
