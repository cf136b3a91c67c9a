"""The dashboard's own URLs."""

from django.urls import include, path

from scriptloom.dashboard.views import data, projects, release, withdrawal

app_name = "dashboard"
project_patterns = [
    path("", projects.overview, name="project"),
    path("settings/delete/", projects.delete, name="delete_project"),
    path("studies/<int:study_id>/report/", data.report, name="report"),
    path("studies/<int:study_id>/report.json", data.report_download, name="report_download"),
    path("workers/<int:worker_id>/withdrawal/", withdrawal.withdrawal, name="withdrawal"),
    path("workers/<int:worker_id>/erase-work/", withdrawal.erase, name="erase_work"),
    path("release/", release.release, name="release"),
    path("release/details/", release.details, name="release_details"),
    path("release/build/", release.build, name="build_release"),
    path("release/search/", release.search, name="search_release"),
    path("release/release.zip", release.download, name="download_release"),
    path("data/", data.data, name="data"),
    path("data/runs/<int:run_id>.zip", data.export_run, name="export_run"),
    path("data/<str:name>", data.export, name="export"),
]
urlpatterns = [
    path("", projects.home, name="home"),
    path("projects/<int:project_id>/", include(project_patterns)),
]
