from django.urls import URLPattern, URLResolver, include, path

from scriptloom.coverage.views import results, samples, story_screen

app_name = "coverage"
sample_patterns = [
    path("", results.sample, name="sample"),
    path("scenarios/", samples.scenarios, name="scenarios"),
    path("start/", samples.start, name="start"),
    path("delete/", samples.delete, name="delete"),
    path("stories/", results.stories, name="stories"),
    path("stories/<int:story_id>/reopen/", results.reopen, name="reopen"),
    path("missing/", results.add_scenario, name="add_scenario"),
    path("<slug:name>.csv", results.export, name="export"),
]
review_patterns = [
    path("", story_screen.annotate, name="annotate"),
    path("disputes/", story_screen.adjudicate, name="adjudicate"),
    path("undo/", story_screen.undo, name="undo"),
]
project_patterns: list[URLPattern | URLResolver] = [
    path("coverage/", samples.listing, name="samples"),
    path("coverage/new/", samples.add, name="add"),
    path("coverage/<int:sample_id>/", include(sample_patterns)),
    path("review/stories/<int:panel_id>/", include(review_patterns)),
]
urlpatterns = [path("projects/<int:project_id>/", include(project_patterns))]
