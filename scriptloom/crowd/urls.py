from django.urls import include, path

from scriptloom.crowd.views import (
    consent_and_practice,
    consent_text,
    drafts,
    link_problems,
    open_link_arrival,
    participants,
    preview,
    questionnaire_and_debrief,
    questionnaire_settings,
    visit,
    withdrawal,
)

app_name = "crowd"
urlpatterns = [
    path("", include("scriptloom.crowd.views.money.urls")),
    path("work/<slug:token>/", open_link_arrival.enter, name="enter"),
    path("visit/<slug:token>/", visit.visit, name="visit"),
    path("visit/<slug:token>/consent/", consent_and_practice.consent, name="consent"),
    path("visit/<slug:token>/consent/copy/", consent_and_practice.consent_copy, name="consent_copy"),
    path("visit/<slug:token>/decline/", consent_and_practice.decline, name="decline"),
    path("visit/<slug:token>/instructions/", consent_and_practice.instructions, name="instructions"),
    path("visit/<slug:token>/practice/<int:number>/", consent_and_practice.practice, name="practice"),
    path("visit/<slug:token>/draft/", drafts.autosave, name="autosave"),
    path("visit/<slug:token>/wait/", visit.wait, name="wait"),
    path("visit/<slug:token>/questionnaire/", questionnaire_and_debrief.questionnaire, name="questionnaire"),
    path("visit/<slug:token>/debrief/", questionnaire_and_debrief.debrief, name="debrief"),
    path("visit/<slug:token>/finish/", visit.finish, name="finish"),
    path("visit/<slug:token>/withdraw/", withdrawal.withdraw, name="withdraw"),
    path(
        "projects/<int:project_id>/batches/<int:batch_id>/link/",
        link_problems.link_problem,
        name="link_problem",
    ),
    path("projects/<int:project_id>/consent/", consent_text.edit, name="consent_text"),
    path(
        "projects/<int:project_id>/questionnaire/", questionnaire_settings.edit, name="questionnaire_settings"
    ),
    path("projects/<int:project_id>/demographics/", questionnaire_settings.fetch, name="fetch_demographics"),
    path(
        "projects/<int:project_id>/pools/<int:pool_id>/preview/<int:number>/", preview.preview, name="preview"
    ),
    path(
        "projects/<int:project_id>/pools/<int:pool_id>/preview/",
        preview.board_document,
        name="board_document",
    ),
    path(
        "projects/<int:project_id>/pools/<int:pool_id>/participants/",
        participants.participants,
        name="participants",
    ),
]
