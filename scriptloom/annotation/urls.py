from django.urls import include, path

from scriptloom.annotation.views import (
    batch_results,
    checks,
    imports,
    scenario_edits,
    study_setup,
    uploads,
    workers,
)

app_name = "annotation"
study_patterns = [
    path("new/", study_setup.new_study, name="new_study"),
    path("<int:study_id>/terms/", study_setup.study_terms, name="study_terms"),
    path("<int:study_id>/checks/", checks.checks, name="checks"),
    path("<int:study_id>/checks/<int:question_id>/", checks.decide_check, name="decide_check"),
]
worker_patterns = [
    path("", workers.workers, name="workers"),
    path("find/", workers.find, name="find_worker"),
    path("<int:worker_id>/", workers.worker, name="worker"),
    path("<int:worker_id>/exclude/", workers.exclude, name="exclude_worker"),
    path("<int:worker_id>/readmit/", workers.readmit, name="readmit_worker"),
]
urlpatterns = [
    path("", include("scriptloom.annotation.alignment.urls")),
    path("", include("scriptloom.annotation.collection.urls")),
    path("projects/<int:project_id>/uploads/", uploads.upload, name="upload"),
    path("projects/<int:project_id>/uploads/mturk/", batch_results.batch_results, name="batch_results"),
    path("projects/<int:project_id>/uploads/<int:upload_id>/", uploads.preview, name="preview"),
    path("projects/<int:project_id>/imports/", imports.imports, name="imports"),
    path("projects/<int:project_id>/imports/<int:upload_id>/undo/", imports.undo, name="undo_import"),
    path(
        "projects/<int:project_id>/scenarios/<int:scenario_id>/edit/",
        scenario_edits.edit_scenario,
        name="edit_scenario",
    ),
    path("projects/<int:project_id>/esds/<int:esd_id>/edit/", scenario_edits.edit_esd, name="edit_esd"),
    path("projects/<int:project_id>/studies/", include(study_patterns)),
    path("projects/<int:project_id>/workers/", include(worker_patterns)),
]
