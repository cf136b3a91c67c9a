from pathlib import PurePath

from django.http import HttpResponse

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.downloads import attachment, download
from scriptloom.platform.models import Project, Role
from scriptloom.simplification.exports import every_review, json_lines, settled_reviews, simplified_text
from scriptloom.simplification.forms import SUFFIXES
from scriptloom.simplification.views.lookups import ready_document


@requires(Role.RESEARCHER)
def simplified(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    document = ready_document(project, pk=document_id)
    text = simplified_text(document, passed=request.GET.get("splits") != "reviewed")
    suffix = ".md" if document.title.lower().endswith(".md") else ".txt"
    return _download(text, document.title, f"simplified{suffix}")


@requires(Role.RESEARCHER)
def reviews(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    document = ready_document(project, pk=document_id)
    if request.GET.get("each") == "verdict":
        records, name = every_review(document), "verdicts.jsonl"
    else:
        records, name = settled_reviews(document), "reviews.jsonl"
    return _download(json_lines(records), document.title, name)


def _download(content: str, title: str, ending: str) -> HttpResponse:
    stem = title.rpartition(".")[0] if PurePath(title).suffix.lower() in SUFFIXES else title
    return attachment(download(stem, ending, content))
