"""Going through flagged ESDs, and deciding on any ESD."""

from django.contrib import messages
from django.db.models import Prefetch, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from scriptloom.annotation.collection.exclusions import exclude_esd, keep_esd, restore_esd
from scriptloom.annotation.collection.flags import flagged_esds
from scriptloom.annotation.models import Esd, Flag
from scriptloom.platform.access import requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page

_ESDS_ON_A_PAGE = 20


def with_flags(esds: QuerySet[Esd]) -> QuerySet[Esd]:
    flags = Prefetch("flags", Flag.objects.select_related("original").order_by("pk"))
    return esds.select_related("scenario", "author").prefetch_related(flags)


@requires(Role.RESEARCHER)
def flagged(request: HttpRequest, project: Project) -> HttpResponse:
    esds, worker_id = flagged_esds(project), request.GET.get("worker", "")
    worker = get_object_or_404(project.workers, pk=worker_id[:18]) if worker_id.isdecimal() else None
    if worker:
        esds = esds.filter(author=worker)
    page = requested_page(request, with_flags(esds), _ESDS_ON_A_PAGE)
    context = {"page": page, "worker": worker, "section": "workers"}
    return render(request, "annotation/collection/flagged.html", context)


@require_POST
@requires(Role.RESEARCHER)
def decide(request: HttpRequest, project: Project, esd_id: int) -> HttpResponse:
    esd = get_object_or_404(Esd.objects.select_related("scenario"), scenario__project=project, pk=esd_id)
    try:
        messages.success(request, _apply(request.POST.get("decision"), esd))
    except RefusedError as error:
        messages.error(request, str(error))
    back = request.POST.get("next", "")
    if back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None):
        return redirect(back)
    return redirect("annotation:flagged_esds", project.pk)


def _apply(decision: str | None, esd: Esd) -> str:
    name = f"{esd.name} of “{esd.scenario}”"
    if decision == "keep":
        keep_esd(esd)
        return f"{name} stays {'excluded' if esd.excluded else 'in use'}."
    if decision == "restore":
        restore_esd(esd)
        return f"{name} is in use."
    if decision not in ("exclude", "replace"):
        raise Http404
    if collection := exclude_esd(esd, replace=decision == "replace"):
        sentence = '{} is excluded. Its replacement is on offer to workers in <a href="{}">{}</a>.'
        return format_html(sentence, name, collection.get_absolute_url(), collection)
    return f"{name} is excluded."
