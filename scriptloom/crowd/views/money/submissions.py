"""One worker's submission, and decisions on submissions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from scriptloom.crowd.models import Bonus, Submission, Worker
from scriptloom.crowd.models.submissions import PENDING
from scriptloom.crowd.payments.attention import note_overpayment, overpaid, owed
from scriptloom.crowd.payments.bonuses import can_have_bonus
from scriptloom.crowd.payments.decisions import LONGEST_REASON, approve, approve_many, ask_for_return, reject
from scriptloom.crowd.payments.erasure import erase_worker
from scriptloom.crowd.views.money.shared import (
    chosen_submissions,
    get_batch,
    get_submission,
    money_page,
    refusals_shown,
)
from scriptloom.crowd.workers import exclude_worker
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role


@requires(Role.RESEARCHER)
def show(request: MemberRequest, project: Project, submission_id: int) -> HttpResponse:
    return _page(request, get_submission(project, submission_id))


def _page(request: MemberRequest, submission: Submission) -> HttpResponse:
    return money_page(
        request,
        "submission",
        submission=submission,
        batch=submission.part.batch,
        bonuses=submission.bonuses.order_by("pk"),
        owed=owed(Submission.objects.filter(pk=submission.pk)).exists(),
        overpaid=overpaid(Submission.objects.filter(pk=submission.pk)).exists(),
        under_way=(bool(submission.decision) and submission.status in PENDING and not submission.decidable)
        or submission.bonuses.filter(state__in=Bonus.UNDER_WAY).exists(),
        can_have_bonus=can_have_bonus(submission),
        reason=request.POST.get("reason", ""),
        category=request.POST.get("category", "NO_DATA" if submission.exit else ""),
        return_reason=request.POST.get("return_reason", ""),
        longest_reason=LONGEST_REASON,
    )


@requires(Role.OWNER)
@require_POST
def decide(request: MemberRequest, project: Project, submission_id: int) -> HttpResponse:
    submission = get_submission(project, submission_id)
    with refusals_shown(request):
        match request.POST.get("action"):
            case "approve":
                approve(submission, member=request.user)
            case "reject":
                category = request.POST.get("category", "")
                reject(submission, request.POST.get("reason", ""), member=request.user, category=category)
            case "return":
                ask_for_return(submission, request.POST.get("return_reason", ""), member=request.user)
            case "note_overpayment":
                note_overpayment(submission)
            case "exclude":
                exclude_worker(submission.worker, Worker.Exclusion.RESEARCHER)
        return redirect("crowd:submission", project.pk, submission.pk)
    return _page(request, submission)


@requires(Role.OWNER)
@require_POST
def approve_chosen(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    batch, everyone = get_batch(project, batch_id), "all" in request.POST
    ids = request.POST.getlist("chosen")
    if not (everyone or ids):
        messages.error(request, "Tick the submissions to approve first.")
        return redirect(batch)
    count = approve_many(
        batch, Submission.objects.all() if everyone else chosen_submissions(batch, ids), member=request.user
    )
    if count:
        messages.success(request, f"Approving {count} submission{pluralize(count)}.")
    elif everyone:
        messages.warning(request, "Nothing was approved: no finished work is waiting any more.")
    if not everyone and count < len(ids):
        messages.warning(
            request,
            f"{len(ids) - count} left out: already decided, or not matching our record. Open each to see.",
        )
    return redirect(batch)


@requires(Role.OWNER)
@require_POST
def erase(request: MemberRequest, project: Project, worker_id: int) -> HttpResponse:
    worker = get_object_or_404(project.workers, pk=worker_id)
    if erase_worker(worker):
        messages.success(request, f"The id of {worker} is erased. Their answers stay.")
    else:
        messages.warning(request, f"The id of {worker} is not erased yet, since they may be owed money.")
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back) if is_ours else redirect("crowd:money", project.pk)
