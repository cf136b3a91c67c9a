from scriptloom.annotation.models import Scenario
from scriptloom.clustering import rehearsal, rounds, runs
from scriptloom.platform.background.registry import Queue, job
from scriptloom.platform.models import Job

FEWER_ESDS = "Exclude some of the scenario’s ESDs."


@job("clustering.advance", Queue.ROUNDS, memory_advice=FEWER_ESDS)
def advance(job: Job, track_id: int) -> None:
    rounds.advance(track_id, job.report)


@job("clustering.recluster", Queue.HEAVY, memory_advice=FEWER_ESDS)
def recluster(job: Job, scenario_id: int) -> None:
    job.report(0.1, "Clustering the steps")
    runs.recluster(Scenario.objects.get(pk=scenario_id))


@job("clustering.rescore", Queue.HEAVY)
def rescore(job: Job, scenario_id: int) -> None:
    runs.rescore_runs(Scenario.objects.get(pk=scenario_id))


@job("clustering.rehearse", Queue.HEAVY)
def rehearse(job: Job, study_id: int) -> None:
    rounds.replace_outdated_rounds(study_id, job.report)
    rehearsal.rehearse(study_id, job.report)
