"""The dashboard's own URLs."""

from django.urls import URLPattern, URLResolver, include, path

from scriptloom.dashboard.views import (
    checks,
    data,
    jobs,
    members,
    projects,
    settings,
    studies,
    study_setup,
    workers,
)

app_name = "dashboard"
study_patterns = [
    path("", studies.study, name="study"),
    path("steer/", studies.steer_study, name="steer_study"),
    path("terms/", study_setup.study_terms, name="study_terms"),
    path("comments/", studies.comments, name="comments"),
    path("checks/", checks.checks, name="checks"),
    path("checks/<int:question_id>/", checks.decide_check, name="decide_check"),
]
worker_patterns = [
    path("", workers.workers, name="workers"),
    path("find/", workers.find, name="find_worker"),
    path("<int:worker_id>/", workers.worker, name="worker"),
    path("<int:worker_id>/exclude/", workers.exclude, name="exclude_worker"),
    path("<int:worker_id>/readmit/", workers.readmit, name="readmit_worker"),
]
member_patterns = [
    path("", members.members, name="members"),
    path("invite/", members.invite_member, name="invite"),
    path("invitations/<int:invitation_id>/withdraw/", members.withdraw, name="withdraw_invitation"),
    path("<int:membership_id>/role/", members.change, name="change_role"),
    path("<int:membership_id>/remove/", members.remove, name="remove_member"),
]
project_patterns: list[URLPattern | URLResolver] = [
    path("", projects.overview, name="project"),
    path("studies/", studies.studies, name="studies"),
    path("studies/new/", study_setup.new_study, name="new_study"),
    path("studies/<int:study_id>/", include(study_patterns)),
    path("tracks/<int:track_id>/steer/", studies.steer_track, name="steer_track"),
    path("workers/", include(worker_patterns)),
    path("jobs/", jobs.jobs, name="jobs"),
    path("jobs/retry/", jobs.retry_jobs, name="retry_jobs"),
    path("jobs/<int:job_id>/retry/", jobs.retry_jobs, name="retry_job"),
    path("settings/", settings.settings, name="settings"),
    path("settings/members/", include(member_patterns)),
    path("settings/delete/", settings.delete, name="delete_project"),
    path("studies/<int:study_id>/report/", data.report, name="report"),
    path("studies/<int:study_id>/report.json", data.report_download, name="report_download"),
    path("data/", data.data, name="data"),
    path("data/runs/<int:run_id>.zip", data.export_run, name="export_run"),
    path("data/<str:name>", data.export, name="export"),
]
urlpatterns = [
    path("", projects.home, name="home"),
    path("projects/<int:project_id>/", include(project_patterns)),
]
