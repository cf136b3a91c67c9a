from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.bad_input import posted_number
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.simplification.highlights import pieces
from scriptloom.simplification.missed_clauses import mark_missed, markable_words
from scriptloom.simplification.views.lookups import ready_document


@requires(Role.REVIEWER)
def mark(request: MemberRequest, project: Project, panel_id: int, number: int) -> HttpResponse:
    document = ready_document(project, panel=panel_id)
    paragraphs = document.paragraphs.all()
    if not request.membership.is_researcher:
        paragraphs = paragraphs.filter(sentences__splits__case__task__leases__member=request.user).distinct()
    paragraph = get_object_or_404(paragraphs, number=number)
    review_url = reverse("simplification:review", args=[project.pk, panel_id])
    if request.method == "POST":
        try:
            mark_missed(paragraph, request.user, posted_number(request, "offset"))
        except RefusedError as error:
            messages.error(request, str(error))
        return redirect(review_url)
    words = markable_words(paragraph)
    back = {
        "document": document.get_absolute_url(),
        "disputes": reverse("simplification:adjudicate", args=[project.pk, panel_id]),
    }
    context = {
        "section": "review",
        "document": document,
        "first": words[0] if words else None,
        "pieces": pieces(paragraph.text.rstrip(), [(span, span) for span in words]),
        "back": back.get(request.GET.get("from", ""), review_url),
    }
    return render(request, "simplification/missed_clauses.html", context)
