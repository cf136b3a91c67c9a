from django.urls import include, path

from scriptloom.annotation.views import align_page, batch_results, collections, flags, uploads, write_page

app_name = "annotation"
collection_patterns = [
    path("new/", collections.new, name="new_collection"),
    path("<int:collection_id>/", collections.watch, name="collection"),
    path("<int:collection_id>/steer/", collections.steer, name="steer_collection"),
    path("<int:collection_id>/terms/", collections.terms, name="collection_terms"),
    path("<int:collection_id>/targets/<int:target_id>/", collections.target, name="change_target"),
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
]
