from pathlib import PurePath

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role
from scriptloom.simplification.exports import every_review, json_lines, settled_reviews, simplified_text
from scriptloom.simplification.forms import SUFFIXES
from scriptloom.simplification.views.finding import ready_document


@requires(Role.RESEARCHER)
def simplified(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    document = ready_document(project, pk=document_id)
    text = simplified_text(document, passed=request.GET.get("splits") != "reviewed")
    suffix = ".md" if document.title.lower().endswith(".md") else ".txt"
    return _download(text, "text/plain", document.title, f"simplified{suffix}")


@requires(Role.RESEARCHER)
def reviews(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    document = ready_document(project, pk=document_id)
    if request.GET.get("each") == "verdict":
        records, name = every_review(document), "verdicts.jsonl"
    else:
        records, name = settled_reviews(document), "reviews.jsonl"
    return _download(json_lines(records), "application/jsonl", document.title, name)


def _download(content: str, media_type: str, title: str, ending: str) -> HttpResponse:
    stem = title.rpartition(".")[0] if PurePath(title).suffix.lower() in SUFFIXES else title
    name = f"{slugify(stem, allow_unicode=True)[:60] or 'document'}-{ending}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=f"{media_type}; charset=utf-8", headers=headers)
