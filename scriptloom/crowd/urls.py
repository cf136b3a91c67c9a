from django.urls import include, path

from scriptloom.crowd.views import entry, visit

app_name = "crowd"
urlpatterns = [
    path("", include("scriptloom.crowd.views.money.urls")),
    path("work/<slug:token>/", entry.enter, name="enter"),
    path("visit/<slug:token>/", visit.visit, name="visit"),
    path("visit/<slug:token>/finish/", visit.finish, name="finish"),
]
