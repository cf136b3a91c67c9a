from scriptloom.annotation.models import Scenario
from scriptloom.clustering import next_round, rehearsal, runs
from scriptloom.clustering.job_requests import ADVANCE_JOB, RECLUSTER_JOB, RESCORE_JOB
from scriptloom.clustering.rehearsal import REHEARSE_JOB
from scriptloom.clustering.stability import RESAMPLE_JOB, resample_run
from scriptloom.clustering.taggings import TAG_JOB, tag_waiting_stories
from scriptloom.platform.background.registry import Queue, job
from scriptloom.platform.models import Job

FEWER_ESDS = "Exclude some of the scenario’s ESDs."


@job(ADVANCE_JOB, Queue.ROUNDS, memory_advice=FEWER_ESDS)
def advance(job: Job, track_id: int) -> None:
    next_round.advance(track_id, job.report)


@job(RECLUSTER_JOB, Queue.HEAVY, memory_advice=FEWER_ESDS)
def recluster(job: Job, scenario_id: int) -> None:
    job.report(0.1, "Clustering the steps")
    runs.recluster(Scenario.objects.get(pk=scenario_id))


@job(RESCORE_JOB, Queue.HEAVY)
def rescore(job: Job, scenario_id: int) -> None:
    runs.rescore_runs(Scenario.objects.get(pk=scenario_id))


@job(REHEARSE_JOB, Queue.HEAVY)
def rehearse(job: Job, study_id: int) -> None:
    next_round.replace_outdated_rounds(study_id, job.report)
    rehearsal.rehearse(study_id, job.report)


@job(RESAMPLE_JOB, Queue.HEAVY, memory_advice=FEWER_ESDS)
def resample(job: Job, run_id: int) -> None:
    resample_run(run_id, job.report)


@job(TAG_JOB, Queue.HEAVY)
def tag(job: Job, scenario_id: int) -> None:
    if scenario := Scenario.objects.filter(pk=scenario_id).first():
        tag_waiting_stories(scenario, job.report)
