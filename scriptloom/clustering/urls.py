from django.urls import include, path

from scriptloom.clustering.views import rehearsal, script

app_name = "clustering"
scenario_patterns = [
    path("", script.script, name="script"),
]
urlpatterns = [
    path("projects/<int:project_id>/scenarios/<int:scenario_id>/", include(scenario_patterns)),
    path("projects/<int:project_id>/studies/<int:study_id>/rehearse/", rehearsal.rehearse, name="rehearse"),
]
