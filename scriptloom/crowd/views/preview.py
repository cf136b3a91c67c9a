"""A visit as a researcher walks through it, and as one document for an ethics board."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from scriptloom.crowd.kinds import Exercise
from scriptloom.crowd.preview import preview_pages
from scriptloom.crowd.views.consent_and_practice import consent_file
from scriptloom.crowd.views.page_context import visit_context
from scriptloom.platform.access import requires
from scriptloom.platform.models import Project, Role


@require_safe
@requires(Role.RESEARCHER)
def preview(request: HttpRequest, project: Project, pool_id: int, number: int) -> HttpResponse:
    pages = preview_pages(get_object_or_404(project.pools, pk=pool_id))
    if not 1 <= number <= len(pages):
        raise Http404
    page = pages[number - 1]
    if page.route == "crowd:consent_copy" and "download" in request.GET:
        return consent_file(page.assignment, page.context)
    walk = {"pages": pages, "page": page, "number": number, "is_last": number == len(pages)}
    context = visit_context(page.assignment) | {"chosen": request.GET.get("answer"), "preview": walk}
    return render(request, page.template, context | page.context)


@require_safe
@requires(Role.RESEARCHER)
def board_document(request: HttpRequest, project: Project, pool_id: int) -> HttpResponse:
    pool = get_object_or_404(project.pools, pk=pool_id)
    sheets = []
    for page in preview_pages(pool):
        context = visit_context(page.assignment) | page.context | {"outer": "work/sheet.html"}
        if isinstance(exercise := context.get("exercise"), Exercise):
            context["chosen"] = exercise.right
        sheets.append((page.title, render_to_string(page.template, context, request)))
    return render(request, "crowd/board_document.html", {"pool": pool, "sheets": sheets})
