from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from scriptloom.platform.models import Project


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Project.objects.exists()
    except DatabaseError:
        return HttpResponse("The database is unreachable.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
