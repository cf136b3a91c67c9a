from django.urls import include, path

from scriptloom.annotation.views import (
    align_page,
    batch_results,
    checks,
    collections,
    flags,
    study_setup,
    uploads,
    workers,
    write_page,
)

app_name = "annotation"
collection_patterns = [
    path("new/", collections.new, name="new_collection"),
    path("<int:collection_id>/", collections.watch, name="collection"),
    path("<int:collection_id>/steer/", collections.steer, name="steer_collection"),
    path("<int:collection_id>/terms/", collections.terms, name="collection_terms"),
    path("<int:collection_id>/targets/<int:target_id>/", collections.target, name="change_target"),
]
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
    path("visit/<slug:token>/align/", align_page.align, name="align"),
    path("visit/<slug:token>/align/previous/", align_page.previous, name="previous_page"),
    path("visit/<slug:token>/write/", write_page.next_scenario, name="write"),
    path("visit/<slug:token>/write/<int:writing_id>/", write_page.write, name="writing"),
    path("projects/<int:project_id>/collections/", include(collection_patterns)),
    path("projects/<int:project_id>/esds/flagged/", flags.flagged, name="flagged_esds"),
    path("projects/<int:project_id>/esds/<int:esd_id>/decide/", flags.decide, name="decide_esd"),
    path("projects/<int:project_id>/uploads/", uploads.upload, name="upload"),
    path("projects/<int:project_id>/uploads/mturk/", batch_results.batch_results, name="batch_results"),
    path("projects/<int:project_id>/uploads/<int:upload_id>/", uploads.preview, name="preview"),
    path("projects/<int:project_id>/studies/", include(study_patterns)),
    path("projects/<int:project_id>/workers/", include(worker_patterns)),
]
