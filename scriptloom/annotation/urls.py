from django.urls import path

from scriptloom.annotation.views import aligning

app_name = "annotation"
urlpatterns = [
    path("visit/<slug:token>/align/", aligning.align, name="align"),
]
