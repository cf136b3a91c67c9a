from scriptloom.annotation.alignment import failed_checks
from scriptloom.annotation.alignment.rounds import close_due_rounds
from scriptloom.annotation.collection import flags, targets
from scriptloom.annotation.imports import uploads
from scriptloom.annotation.imports.job import CLUSTER_JOB, cluster_scenarios, import_uploads, sweep_uploads
from scriptloom.annotation.models import Study
from scriptloom.platform.background.registry import Queue, job, periodic_task
from scriptloom.platform.models import Job

periodic_task("annotation.close_due_rounds", seconds=5)(close_due_rounds)
periodic_task("annotation.follow_imports", seconds=30)(targets.follow_imports)
periodic_task("annotation.sweep_uploads", seconds=600)(sweep_uploads)
job(uploads.IMPORT_JOB, Queue.HEAVY, memory_advice="Import fewer or smaller files at a time.")(import_uploads)
job(uploads.PREVIEW_JOB, Queue.HEAVY, memory_advice="Upload fewer or smaller files at a time.")(
    uploads.work_out_preview
)


@job(failed_checks.STOP_JOB, Queue.QUICK)
def stop_worker(job: Job, worker_id: int, study_id: int) -> None:
    failed_checks.stop_if_inaccurate(job.project.workers.get(pk=worker_id), Study.objects.get(pk=study_id))


@job(CLUSTER_JOB, Queue.HEAVY)
def cluster_imported(job: Job, scenario_ids: list[int]) -> None:
    cluster_scenarios(job.project, scenario_ids)


@job(flags.SCREEN_JOB, Queue.HEAVY)
def screen_esds(job: Job, scenario_id: int) -> None:
    flags.screen_esds(scenario_id)
