"""Documents and their splits."""

from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from scriptloom.dashboard.api.access import ApiRequest, Id, project_for_researcher
from scriptloom.dashboard.api.pagination import paged, paged_as
from scriptloom.platform.downloads import attachment
from scriptloom.simplification.documents import documents_of
from scriptloom.simplification.downloads import word_download
from scriptloom.simplification.exports import simplified_text, split_record, splits_of
from scriptloom.simplification.models import Document, Split
from scriptloom.simplification.views.lookups import ready_document

router = Router(tags=["documents"])


class DocumentOut(Schema):
    id: int
    title: str
    state: str = Field(description="analysing or ready")
    method: str
    kinds: list[str] = Field(description="The kinds of split that are looked for.")
    reviews_wanted: int = Field(validation_alias="panel.reviews_wanted")
    pass_above: float | None
    sample_share: float
    sentence_count: int
    job_id: int | None
    created_at: datetime


class DocumentWithTextOut(DocumentOut):
    simplified: str | None = Field(description="With its accepted, corrected and passed splits, once ready.")

    @staticmethod
    def resolve_simplified(document: Document) -> str | None:
        return simplified_text(document) if document.is_ready else None


class SplitOut(Schema):
    """Offsets count characters of `text`, ends exclusive."""

    id: int
    kind: str
    text: str
    pronoun: tuple[int, int] = Field(description='For other kinds than relative, the marker, such as "but".')
    antecedent: tuple[int, int] | None
    span: tuple[int, int] | None
    restrictive: bool
    confidence: float
    route: str
    status: str = Field(
        description="accepted, mended (corrected), refused, waiting, disputed, passed or held back"
    )
    verdict: str | None
    reason: str | None
    wording: str | None


@router.get("/projects/{project_id}/documents", response=list[DocumentOut])
@paged
def documents(request: ApiRequest, project_id: Id) -> QuerySet[Document]:
    return documents_of(project_for_researcher(request, project_id)).order_by("pk")


@router.get("/projects/{project_id}/documents/{document_id}", response=DocumentWithTextOut)
def document(request: ApiRequest, project_id: Id, document_id: Id) -> Document:
    return get_object_or_404(documents_of(project_for_researcher(request, project_id)), pk=document_id)


@router.get("/projects/{project_id}/documents/{document_id}/docx")
def word_file(
    request: ApiRequest, project_id: Id, document_id: Id, changes: Literal["tracked", "accepted"] = "tracked"
) -> HttpResponse:
    """The uploaded Word file, with its accepted, corrected and passed splits."""
    found = ready_document(project_for_researcher(request, project_id), pk=document_id)
    return attachment(word_download(found, tracked=changes == "tracked"))


@router.get("/projects/{project_id}/documents/{document_id}/splits", response=list[SplitOut])
@paged_as(split_record)
def splits(request: ApiRequest, project_id: Id, document_id: Id) -> QuerySet[Split]:
    return splits_of(
        get_object_or_404(documents_of(project_for_researcher(request, project_id)), pk=document_id)
    )
