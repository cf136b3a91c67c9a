from django.urls import path

from scriptloom.review import views

app_name = "review"
urlpatterns = [path("projects/<int:project_id>/review/", views.waiting, name="waiting")]
