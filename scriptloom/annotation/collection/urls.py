from django.urls import include, path

from scriptloom.annotation.collection.views import collections, flags, write_page

collection_patterns = [
    path("new/", collections.new, name="new_collection"),
    path("<int:collection_id>/", collections.watch, name="collection"),
    path("<int:collection_id>/steer/", collections.steer, name="steer_collection"),
    path("<int:collection_id>/terms/", collections.terms, name="collection_terms"),
    path("<int:collection_id>/targets/<int:target_id>/", collections.target, name="change_target"),
]
urlpatterns = [
    path("visit/<slug:token>/write/", write_page.next_scenario, name="write"),
    path("visit/<slug:token>/write/<int:writing_id>/", write_page.write, name="writing"),
    path("projects/<int:project_id>/collections/", include(collection_patterns)),
    path("projects/<int:project_id>/esds/flagged/", flags.flagged, name="flagged_esds"),
    path("projects/<int:project_id>/esds/<int:esd_id>/decide/", flags.decide, name="decide_esd"),
]
