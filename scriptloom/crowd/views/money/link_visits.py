"""Checking completion codes, and keeping track of which open-link visits have been paid."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from scriptloom.crowd.payments.link_visits import check_codes, link_visits, mark_paid
from scriptloom.crowd.views.money.shared import PAGE_SIZE, money_page, numbers_among, refusals_shown
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page


@requires(Role.RESEARCHER)
def show(request: MemberRequest, project: Project) -> HttpResponse:
    key = f"completion codes {project.pk}"
    if request.method == "POST":
        # The check is made afresh on every load, since an old list of unpaid visits could get one paid twice.
        request.session[key] = request.POST.get("codes", "").strip()
        return redirect(f"{request.path}?checked")
    visits = link_visits(project)
    codes = request.session.get(key, "") if "checked" in request.GET else ""
    if codes:
        with refusals_shown(request):
            check = check_codes(project, codes)
            return money_page(request, "link_visits", codes=codes, check=check, visits=check.visits)
    unpaid = visits.filter(paid_at=None)
    page = requested_page(request, visits if "all" in request.GET else unpaid, PAGE_SIZE)
    counts = {"unpaid_count": unpaid.count(), "count": visits.count()}
    return money_page(request, "link_visits", codes=codes, page=page, visits=page, **counts)


@requires(Role.OWNER)
@require_POST
def mark(request: MemberRequest, project: Project) -> HttpResponse:
    paid = "unpaid" not in request.POST
    if chosen := numbers_among(request.POST.getlist("chosen")):
        count = mark_paid(link_visits(project).filter(pk__in=chosen), paid=paid)
        word = "paid" if paid else "not paid"
        messages.success(request, f"Marked {count} visit{pluralize(count)} as {word}.")
        if count < len(chosen):
            messages.warning(request, f"{len(chosen) - count} had been marked as {word} already.")
    else:
        messages.error(request, "Tick the visits first.")
    return redirect("crowd:link_visits", project.pk)
