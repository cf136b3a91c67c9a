from django.urls import include, path

from scriptloom.clustering.views import (
    corrections,
    esds,
    gold,
    questions,
    rehearsal,
    runs,
    script,
    stability,
    studies,
    suggestions,
    taggings,
)

app_name = "clustering"
scenario_patterns = [
    path("", script.script, name="script"),
    path("status/", script.status, name="status"),
    path("recluster/", script.recluster, name="recluster"),
    path("correct/", corrections.correct, name="correct"),
    path("corrections/", corrections.corrections, name="corrections"),
    path("corrections/<int:correction_id>/undo/", corrections.undo, name="undo"),
    path("suggestions/", suggestions.decide, name="decide_suggestion"),
    path("esds/", esds.esds, name="esds"),
    path("esds/<int:esd_id>/", esds.esd, name="esd"),
    path("runs/", runs.runs, name="runs"),
    path("runs/<int:number>/", runs.run, name="run"),
    path("runs/<int:number>/restore/", runs.restore, name="restore"),
    path("questions/", questions.questions, name="questions"),
    path("questions/adjudicate/", questions.adjudicate, name="adjudicate"),
    path("questions/<int:question_id>/", questions.question, name="question"),
    path("questions/<int:question_id>/verdict/", questions.verdict, name="verdict"),
    path("stability/", stability.stability, name="stability"),
    path("stories/", taggings.stories, name="stories"),
    path("stories/<int:tagging_id>/", taggings.tagging, name="tagging"),
    path("gold/", gold.gold, name="gold"),
    path("gold/start/", gold.start, name="start_gold"),
    path("gold/sort/", gold.sort, name="sort_gold"),
    path("gold/place/", gold.place, name="place_gold"),
    path("gold/finish/", gold.finish, name="finish_gold"),
]
study_patterns = [
    path("", studies.studies, name="studies"),
    path("<int:study_id>/", studies.study, name="study"),
    path("<int:study_id>/steer/", studies.steer_study, name="steer_study"),
    path("<int:study_id>/comments/", studies.comments, name="comments"),
    path("<int:study_id>/rehearse/", rehearsal.rehearse, name="rehearse"),
]
urlpatterns = [
    path("projects/<int:project_id>/scenarios/<int:scenario_id>/", include(scenario_patterns)),
    path("projects/<int:project_id>/studies/", include(study_patterns)),
    path("projects/<int:project_id>/tracks/<int:track_id>/steer/", studies.steer_track, name="steer_track"),
]
