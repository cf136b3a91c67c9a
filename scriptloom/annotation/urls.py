from django.urls import path

from scriptloom.annotation.views import aligning, uploads

app_name = "annotation"
urlpatterns = [
    path("visit/<slug:token>/align/", aligning.align, name="align"),
    path("visit/<slug:token>/align/previous/", aligning.previous, name="previous_page"),
    path("projects/<int:project_id>/uploads/", uploads.upload, name="upload"),
    path("projects/<int:project_id>/uploads/<int:upload_id>/", uploads.preview, name="preview"),
]
