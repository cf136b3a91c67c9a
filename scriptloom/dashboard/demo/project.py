"""Making the example project. Each step is skipped once done, so a start that was cut off can go on."""

from pathlib import Path

from django.db import transaction

from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.imports.uploads import create_upload, start_import
from scriptloom.annotation.models import Study
from scriptloom.clustering.job_requests import RECLUSTER_JOB
from scriptloom.dashboard.demo.documents import add_documents
from scriptloom.dashboard.demo.stories import add_stories
from scriptloom.engine.errors import ScriptloomError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.language.downloads import fetch_model
from scriptloom.engine.language.models import missing_models
from scriptloom.engine.progress import tracking
from scriptloom.platform.accounts import first_account
from scriptloom.platform.background.runner import run_job
from scriptloom.platform.models import Job, Project
from scriptloom.platform.projects import create_project

NAME = "Demo: model-written examples"
BUDGET = 160
EXAMPLES = ("esds.csv", "gold.csv")


def demo_link() -> str:
    """The worker link of the example project's study."""
    project = Project.objects.filter(demo=True).first()
    study = Study.objects.filter(pool__project=project).order_by("pk").last()
    return (study or _set_up(project)).worker_link


def _set_up(project: Project | None) -> Study:
    for model in missing_models():
        fetch_model(model)
    owner = first_account()
    project = project or create_project(owner, NAME, rehearsal=True, demo=True)
    if not project.scenarios.exists():
        _import_examples(project)
    with transaction.atomic():
        add_documents(project)
        add_stories(project)
        study = create_study(project, "Everyday activities", dict.fromkeys(project.scenarios.all(), BUDGET))
    # Done here and not by Celery, so that the first page already has something to show.
    with tracking(list(project.jobs.filter(state=Job.State.WAITING)), "Preparing the demo") as jobs:
        for job in jobs:
            run_job(job.pk)
    return study


def _import_examples(project: Project) -> None:
    files = [SourceFile(name, Path(__file__).with_name(name).read_bytes()) for name in EXAMPLES]
    job = start_import(create_upload(project, files))
    run_job(job.pk)
    job.refresh_from_db()
    if job.state == Job.State.FAILED:
        raise ScriptloomError(f"The demo's examples could not be imported: {job.error}")
    project.scenarios.update(gold_origin="Model-labelled, for the demo")
    # Drop the import's clustering jobs: the study makes each scenario's first run anyway.
    project.jobs.filter(name=RECLUSTER_JOB, state=Job.State.WAITING).delete()
