"""The REST API. Its routes call the same services as the pages, with the same roles."""

from django.http import HttpRequest, HttpResponse, RawPostDataException
from ninja import NinjaAPI

from scriptloom.dashboard.api import documents, imports, projects, scenarios, stability, studies, taggings
from scriptloom.dashboard.api.access import TokenAuth
from scriptloom.engine.errors import ScriptloomError

root = NinjaAPI(
    title="Scriptloom",
    version="1",
    description="Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.",
    urls_namespace="api",
    docs_url=None,
    auth=TokenAuth(),
)
for part in (projects, scenarios, stability, taggings, studies, documents, imports):
    root.add_router("", part.router)


@root.exception_handler(ScriptloomError)
def _refused(request: HttpRequest, error: ScriptloomError | type[ScriptloomError]) -> HttpResponse:
    return root.create_response(request, {"detail": str(error)}, status=400)


@root.exception_handler(RawPostDataException)
def _form_for_json(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    return root.create_response(request, {"detail": "This route takes JSON, not a form."}, status=415)
