"""What all of a study's pages share."""

from django.shortcuts import get_object_or_404

from scriptloom.annotation.models import Study
from scriptloom.platform.job_health import failed_jobs, is_stalled
from scriptloom.platform.models import Project

ROWS_ON_A_PAGE = 20


def study_or_404(project: Project, study_id: int) -> Study:
    return get_object_or_404(Study.objects.select_related("pool"), pk=study_id, pool__project=project)


def job_trouble(project: Project) -> bool:
    """Whether a study may be stuck, because jobs are stalled or one about a study or scenario has failed."""
    about_a_study = failed_jobs(project).filter(
        arguments__has_any_keys=["study_id", "track_id", "scenario_id"]
    )
    return is_stalled(project) or about_a_study.exists()
