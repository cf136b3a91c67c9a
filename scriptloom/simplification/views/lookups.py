"""The rows that a URL or a form names, fetched through the project."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from scriptloom.platform.bad_input import read_id
from scriptloom.platform.models import Project
from scriptloom.simplification.documents import documents_of
from scriptloom.simplification.models import Document


def ready_document(project: Project, **lookup: int) -> Document:
    return get_object_or_404(documents_of(project), state=Document.State.READY, **lookup)


def posted_number(request: HttpRequest, name: str) -> int:
    if (number := read_id(request.POST.get(name))) is None:
        raise Http404
    return number
