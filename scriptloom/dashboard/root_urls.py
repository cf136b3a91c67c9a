"""The root URLs. Workers' pages come first, as they take most of the traffic."""

from django.urls import include, path

from scriptloom.dashboard import admin, api

urlpatterns = [
    path("", include("scriptloom.annotation.urls")),
    path("", include("scriptloom.crowd.urls")),
    path("", include("scriptloom.platform.urls")),
    path("", include("scriptloom.clustering.urls")),
    path("", include("scriptloom.review.urls")),
    path("", include("scriptloom.simplification.urls")),
    path("", include("scriptloom.coverage.urls")),
    path("", include("scriptloom.dashboard.urls")),
    path("api/", api.root.urls),
    path("admin/", admin.site.urls),
]
