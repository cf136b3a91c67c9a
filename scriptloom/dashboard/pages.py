"""The dashboard's own URLs."""

from django.urls import include, path

from scriptloom.dashboard.views import projects, studies

app_name = "dashboard"
project_patterns = [
    path("", projects.overview, name="project"),
    path("studies/<int:study_id>/", studies.study, name="study"),
]
urlpatterns = [
    path("", projects.home, name="home"),
    path("projects/<int:project_id>/", include(project_patterns)),
]
