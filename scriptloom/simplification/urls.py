from django.urls import URLPattern, URLResolver, include, path

from scriptloom.simplification.views import documents, downloads, missed_clauses, refits, split_screen
from scriptloom.simplification.worker_review import views as worker_review

app_name = "simplification"
document_patterns = [
    path("", documents.document, name="document"),
    path("passing/", documents.passing, name="passing"),
    path("reanalyse/", documents.reanalyse, name="reanalyse"),
    path("workers/", worker_review.workers, name="workers"),
    path("retry/", documents.try_again, name="retry"),
    path("delete/", documents.delete, name="delete"),
    path("splits/<int:split_id>/reopen/", documents.reopen_split, name="reopen"),
    path("simplified/", downloads.simplified, name="simplified"),
    path("reviews/", downloads.reviews, name="reviews"),
]
review_patterns = [
    path("", split_screen.review, name="review"),
    path("disputes/", split_screen.adjudicate, name="adjudicate"),
    path("undo/", split_screen.undo_last, name="undo"),
    path("splits/<int:split_id>/", split_screen.rewrite, name="preview"),
    path("paragraphs/<int:number>/", missed_clauses.mark, name="missed"),
]
project_patterns: list[URLPattern | URLResolver] = [
    path("documents/", documents.listing, name="documents"),
    path("documents/new/", documents.add, name="add"),
    path("documents/model/", refits.model, name="model"),
    path("documents/<int:document_id>/", include(document_patterns)),
    path("review/clauses/<int:panel_id>/", include(review_patterns)),
]
urlpatterns = [
    path("projects/<int:project_id>/", include(project_patterns)),
    path("visit/<slug:token>/judge/", worker_review.judge, name="judge"),
]
