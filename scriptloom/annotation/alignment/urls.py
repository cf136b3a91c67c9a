from django.urls import path

from scriptloom.annotation.alignment import views

urlpatterns = [
    path("visit/<slug:token>/align/", views.align, name="align"),
    path("visit/<slug:token>/align/previous/", views.previous, name="previous_page"),
]
