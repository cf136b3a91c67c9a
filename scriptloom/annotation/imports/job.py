"""The import job. It takes no arguments, so a project's imports are duplicates and never run side by side."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from scriptloom.annotation.imports.hidden_rows import Staging, step, sweep
from scriptloom.annotation.imports.plan import plan_import
from scriptloom.annotation.imports.previews import describe_plan
from scriptloom.annotation.imports.uploads import IMPORT_JOB, contents_of
from scriptloom.annotation.models import Scenario, Track, Upload, UploadedFile
from scriptloom.annotation.signals import gold_changed, scenario_changed
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.models import Job, Project
from scriptloom.platform.project_lock import project_transactions

CLUSTER_JOB = JobName("annotation.cluster_imported")
KEEP_UNFINISHED = timedelta(days=7)

_TRIES = 3
_RUNS_AT_A_TIME = 3


def import_uploads(job: Job) -> None:
    """Import the project's confirmed uploads, also those of a duplicate job that this one replaced."""
    confirmed = job.project.uploads.filter(state=Upload.State.IMPORTING)
    confirmed.filter(job__state=Job.State.DONE).update(job=job)
    for upload in confirmed.filter(job=job).order_by("pk"):
        for tries_left in reversed(range(_TRIES)):
            sweep(job, whole_project=True)
            try:
                _import(job, upload)
                break
            except Exception as error:
                # A collection may have made a scenario of the same name meanwhile. The next try imports into
                # it.
                if not (isinstance(error, IntegrityError) and tries_left):
                    sweep(job, whole_project=True)
                    raise


def cluster_scenarios(project: Project, scenario_ids: list[int]) -> None:
    """Request runs a few at a time, so that a live study never waits behind a whole corpus."""
    now, later = scenario_ids[:_RUNS_AT_A_TIME], scenario_ids[_RUNS_AT_A_TIME:]
    for scenario in project.scenarios.filter(pk__in=now):
        scenario_changed.send(Scenario, scenario=scenario)
    if later:
        title = f"Cluster {counted(len(later), 'more imported scenario')}"
        enqueue(CLUSTER_JOB, project.pk, title, scenario_ids=later)


def sweep_uploads() -> None:
    """Clear up after imports whose process was killed for good, and forget uploads that were abandoned."""
    since = timezone.now() - KEEP_UNFINISHED
    for job in Job.objects.filter(name=IMPORT_JOB, state=Job.State.FAILED, finished_at__gte=since):
        with project_transactions(job.project_id):
            sweep(job, whole_project=False)
    failed = Upload.objects.filter(state=Upload.State.IMPORTING, job__state=Job.State.FAILED)
    for uploads in (failed, Upload.objects.filter(state=Upload.State.PREVIEW)):
        old = uploads.filter(created_at__lt=since)
        for project_id in set(old.values_list("project", flat=True)):
            with project_transactions(project_id), transaction.atomic():
                old.filter(project=project_id).delete()


def _import(job: Job, upload: Upload) -> None:
    job.report(0.02, "Reading the files")
    project = job.project
    contents = contents_of(upload)
    plan = plan_import(project, contents, upload.names, upload.provider)
    preview = describe_plan(project, contents, upload.names, plan)
    staging = Staging(job, plan)
    staging.write()
    with step(job):
        staging.publish()
        Upload.objects.filter(pk=upload.pk).update(state=Upload.State.DONE, preview=preview)
        UploadedFile.objects.filter(upload=upload).delete()
        # A scenario in the midst of a study is clustered again when its round closes.
        in_study = Track.objects.filter(state__in=[Track.State.ASKING, Track.State.CLUSTERING])
        changed = project.scenarios.filter(name__in=plan.scenario_names).exclude(tracks__in=in_study)
        cluster_scenarios(project, list(changed.order_by("name").values_list("pk", flat=True)))
        with_gold = {step.scenario for step in plan.gold}
        for scenario in project.scenarios.filter(name__in=with_gold, tracks__in=in_study):
            gold_changed.send(Scenario, scenario=scenario)
    job.report(1)
