"""The document that a URL names, fetched through the project."""

from django.shortcuts import get_object_or_404

from scriptloom.platform.models import Project
from scriptloom.simplification.documents import documents_of
from scriptloom.simplification.models import Document


def ready_document(project: Project, **lookup: int) -> Document:
    return get_object_or_404(documents_of(project), state=Document.State.READY, **lookup)
