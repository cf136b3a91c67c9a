"""Paying bonuses and compensation, and settling a payment that went wrong."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scriptloom.crowd.models import Bonus
from scriptloom.crowd.payments.batch_counts import with_bonus_totals
from scriptloom.crowd.payments.bonuses import (
    can_have_bonus,
    compensate,
    fair_compensation,
    grant_bonuses,
    granted_before,
    require_owed,
    settle_bonus,
    submission_for_bonus,
)
from scriptloom.crowd.payments.errors import SupersededError
from scriptloom.crowd.providers.amounts import to_major
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.views.money.forms import BonusForm, CompensationForm, new_form_token
from scriptloom.crowd.views.money.shared import (
    REPEATED,
    Bill,
    ask_to_confirm,
    chosen_submissions,
    get_batch,
    get_submission,
    is_confirmed,
    is_submitted,
    money_page,
    refusals_shown,
    start_anew,
)
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.platform.template_filters import money

_VERDICTS = {"paid": Bonus.State.PAID, "resend": Bonus.State.WAITING, "cancel": Bonus.State.CANCELLED}


@requires(Role.OWNER)
def grant(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    batch = get_batch(project, batch_id)
    ticked = chosen_submissions(batch, request.POST.getlist("chosen") or request.GET.getlist("chosen"))
    chosen = list(filter(can_have_bonus, ticked))
    if not chosen:
        messages.error(request, "Tick some approved submissions first. Only approved work can have a bonus.")
        return redirect(batch)
    # The batch's table posts only the ticked submissions, before any amount has been entered.
    form = BonusForm(request.POST if "token" in request.POST else None, project.currency, batch.profile)
    context: dict[str, Any] = {
        "batch": batch,
        "chosen": chosen,
        "left_out": len(ticked) - len(chosen),
        "title": "Pay a bonus",
    }
    if is_submitted(request, form):
        amount, reason, token = (form.cleaned_data[name] for name in ("amount", "reason", "token"))
        try:
            if granted_before(batch, chosen, amount=amount, reason=reason, token=token):
                messages.info(request, REPEATED)
                return redirect(batch)
        except SupersededError as error:
            start_anew(request, form, error, token=new_form_token())
        with refusals_shown(request, form):
            bill = Bill("Bonus", len(chosen), amount, get_provider(batch.provider).fee(amount))
            if not is_confirmed(form, bill):
                with_bonuses = with_bonus_totals(ticked).filter(Q(extra__gt=0))
                context["earlier"] = list(filter(can_have_bonus, with_bonuses))
                return ask_to_confirm(request, project, form, bill, action="Pay", **context)
            grant_bonuses(batch, chosen, fee=bill.fee, member=request.user, **form.cleaned_data)
            total = money(bill.total, project.currency)
            messages.success(request, f"{total} is committed, and on its way to {batch.profile.label}.")
            return redirect(batch)
    return money_page(request, "form", form=form, action="See the cost", **context)


@requires(Role.OWNER)
def compensation(request: MemberRequest, project: Project, submission_id: int) -> HttpResponse:
    submission = get_submission(project, submission_id)
    own_page = redirect("crowd:submission", project.pk, submission.pk)
    try:
        require_owed(submission)
    except RefusedError as error:
        messages.warning(request, str(error))
        return own_page
    batch, reachable = submission.part.batch, submission_for_bonus(submission) is not None
    initial = {
        "amount": to_major(fair_compensation(submission)),
        "reason": f"For your work on “{batch.title}”, which could not be paid in the usual way.",
        "outside": not reachable,
    }
    form = CompensationForm(request.POST or None, project.currency, batch.profile, initial=initial)
    context: dict[str, Any] = {"batch": batch, "title": f"Compensate {submission.worker}"}
    if is_submitted(request, form):
        with refusals_shown(request, form):
            amount = form.cleaned_data["amount"]
            sent = amount and not form.cleaned_data["outside"]
            bill = Bill("Compensation", 1, amount, get_provider(batch.provider).fee(amount) if sent else 0)
            if amount and not is_confirmed(form, bill):
                return ask_to_confirm(
                    request, project, form, bill, action="Pay" if sent else "Record", **context
                )
            try:
                compensate(submission, fee=bill.fee, member=request.user, **form.cleaned_data)
            except SupersededError as error:
                start_anew(request, form, error, token=new_form_token())
            else:
                outcome = "is committed" if sent else "is recorded as paid outside Scriptloom"
                total = money(bill.total, project.currency)
                messages.success(request, f"{total} {outcome}." if amount else "Recorded: nothing is owed.")
                return own_page
    help_text = (
        "It is paid as a bonus."
        if reachable
        else f"{batch.profile.label} pays a bonus only on approved work, and this worker has none here."
    )
    return money_page(request, "form", form=form, help=help_text, action="Continue", **context)


@requires(Role.OWNER)
@require_POST
def settle(request: MemberRequest, project: Project, bonus_id: int) -> HttpResponse:
    bonus = get_object_or_404(Bonus, pk=bonus_id, submission__part__batch__pool__project=project)
    if verdict := _VERDICTS.get(request.POST.get("action", "")):
        with refusals_shown(request):
            settle_bonus(bonus, verdict, member=request.user)
    return redirect("crowd:submission", project.pk, bonus.submission_id)
