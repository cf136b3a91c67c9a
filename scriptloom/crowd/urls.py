from django.urls import path

from scriptloom.crowd.views import entry, visit

app_name = "crowd"
urlpatterns = [
    path("work/<slug:token>/", entry.enter, name="enter"),
    path("visit/<slug:token>/", visit.visit, name="visit"),
    path("visit/<slug:token>/finish/", visit.finish, name="finish"),
]
