"""The import job. It takes no arguments, so a project's imports are duplicates and never run side by side."""

from collections.abc import Callable
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from scriptloom.annotation.imports.hidden_rows import Staging, step, sweep
from scriptloom.annotation.imports.parts import split_plan
from scriptloom.annotation.imports.plan import plan_import
from scriptloom.annotation.imports.previews import describe_plan
from scriptloom.annotation.imports.undo import undo_part
from scriptloom.annotation.imports.undo_plan import plan_undo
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
    """Import the project's confirmed uploads and undo others, also for a duplicate that this job replaced."""
    confirmed = job.project.uploads.filter(state__in=Upload.WRITING)
    confirmed.filter(job__state=Job.State.DONE).update(job=job)
    for upload in confirmed.filter(job=job).order_by("pk"):
        for tries_left in reversed(range(_TRIES)):
            sweep(job, whole_project=True)
            try:
                (_undo if upload.state == Upload.State.UNDOING else _import)(job, upload)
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
    unconfirmed = [Upload.State.READING, Upload.State.REFUSED, Upload.State.PREVIEW]
    for uploads in (failed, Upload.objects.filter(state__in=unconfirmed)):
        old = uploads.filter(created_at__lt=since)
        for project_id in set(old.values_list("project", flat=True)):
            with project_transactions(project_id), transaction.atomic():
                # One that was partly imported keeps its records, by which it can be undone.
                UploadedFile.objects.filter(upload__in=old.filter(project=project_id)).delete()
                old.filter(project=project_id, records=None).delete()


def _import(job: Job, upload: Upload) -> None:
    project = job.project
    contents = contents_of(upload, lambda share, note: job.report(0.3 * share, note))
    plan = plan_import(upload, contents)
    preview = describe_plan(upload, contents, plan)
    # The tables' first rows may hold more than was imported.
    del preview["tables"]
    changed, with_gold = plan.scenario_names, {step.scenario for step in plan.gold}
    if published := set(
        project.scenarios.filter(import_records__upload=upload).values_list("name", flat=True)
    ):
        # An earlier try published some parts. Its figures count them, and their scenarios still need runs.
        preview, changed, with_gold = upload.preview, changed | published, with_gold | published
    parts = split_plan(plan)
    stagings = [Staging(job, part, _reporter(job, index, len(parts))) for index, part in enumerate(parts)]
    for staging in stagings:
        staging.write()
    for staging in stagings:
        with step(job):
            staging.publish()
            staging.record.upload = upload
            staging.record.save()
            staging.record.scenarios.add(*staging.scenarios.values())
            Upload.objects.filter(pk=upload.pk).update(preview=preview)
            if staging is stagings[-1]:
                _finish(upload, changed, with_gold)
    job.report(1)


def _reporter(job: Job, index: int, parts: int) -> Callable[[float, str], None]:
    which = f"Part {index + 1} of {parts}. " if parts > 1 else ""
    return lambda share, note: job.report(0.4 + 0.55 * (index + share) / parts, which + note)


def _finish(upload: Upload, changed: set[str], with_gold: set[str]) -> None:
    Upload.objects.filter(pk=upload.pk).update(state=Upload.State.DONE)
    UploadedFile.objects.filter(upload=upload).delete()
    scenarios = upload.project.scenarios
    _follow_up(upload.project, scenarios.filter(name__in=changed), scenarios.filter(name__in=with_gold))


def _undo(job: Job, upload: Upload) -> None:
    latest_first = list(upload.records.order_by("-pk").values_list("pk", flat=True))
    for done, pk in enumerate(latest_first):
        job.report(0.5 * done / len(latest_first), "Taking the import out of the project")
        record = upload.records.filter(pk=pk)
        # Planning is slow, and a step keeps workers waiting.
        plan = plan_undo(record)
        with step(job):
            changed = job.project.scenarios.filter(pk__in=undo_part(job, record, plan))
            _follow_up(job.project, changed, changed)
            if pk == latest_first[-1]:
                Upload.objects.filter(pk=upload.pk).update(state=Upload.State.UNDONE)
                UploadedFile.objects.filter(upload=upload).delete()
    job.report(0.5, "Deleting its rows")
    sweep(job, whole_project=True)
    job.report(1)


def _follow_up(project: Project, changed: QuerySet[Scenario], with_gold: QuerySet[Scenario]) -> None:
    # A scenario in the midst of a study is clustered again when its round closes.
    in_study = Track.objects.filter(state__in=[Track.State.ASKING, Track.State.CLUSTERING])
    idle = changed.exclude(tracks__in=in_study).order_by("name")
    cluster_scenarios(project, list(idle.values_list("pk", flat=True)))
    for scenario in with_gold.filter(tracks__in=in_study):
        gold_changed.send(Scenario, scenario=scenario)
