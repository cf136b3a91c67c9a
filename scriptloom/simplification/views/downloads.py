from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.downloads import attachment
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.simplification.downloads import named_download, text_download, word_download
from scriptloom.simplification.exports import every_review, json_lines, settled_reviews, worker_replies
from scriptloom.simplification.views.lookups import ready_document


@requires(Role.RESEARCHER)
def simplified(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    document = ready_document(project, pk=document_id)
    passed = request.GET.get("splits") != "reviewed"
    try:
        if request.GET.get("format") == "docx":
            tracked = request.GET.get("changes") != "accepted"
            return attachment(word_download(document, tracked=tracked, passed=passed))
        return attachment(text_download(document, passed=passed))
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect(document)


@requires(Role.RESEARCHER)
def reviews(request: MemberRequest, project: Project, document_id: int) -> HttpResponse:
    document = ready_document(project, pk=document_id)
    if request.GET.get("each") == "verdict":
        records, name = every_review(document), "verdicts.jsonl"
    elif request.GET.get("each") == "reply":
        records, name = worker_replies(document), "replies.jsonl"
    else:
        records, name = settled_reviews(document), "reviews.jsonl"
    return attachment(named_download(document, name, json_lines(records)))
