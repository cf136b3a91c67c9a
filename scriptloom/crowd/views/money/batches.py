"""One batch: its state, its submissions, and the changes that an owner can make."""

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from scriptloom.crowd.models import Batch, Submission
from scriptloom.crowd.payments.batch_counts import with_bonus_totals
from scriptloom.crowd.payments.batches import (
    count_places,
    extend_batch,
    extended_before,
    reconcile_soon,
    set_admission,
    set_automation,
    set_batch_state,
)
from scriptloom.crowd.payments.bills import accept_bill
from scriptloom.crowd.payments.decisions import approvable
from scriptloom.crowd.payments.errors import SupersededError
from scriptloom.crowd.payments.ledger import totals
from scriptloom.crowd.payments.quotes import hourly_pay, require_unfinished
from scriptloom.crowd.views.money.forms import AdmissionForm, ExtensionForm
from scriptloom.crowd.views.money.shared import (
    PAGE_SIZE,
    Bill,
    ask_to_confirm,
    get_batch,
    is_confirmed,
    is_submitted,
    money_page,
    refusals_shown,
    start_anew,
)
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page

_CHANGES = {
    "pause": (Batch.State.PAUSED, "The batch is paused. People who have started can finish."),
    "resume": (Batch.State.OPEN, "The batch is open again."),
    "stop": (
        Batch.State.CLOSED,
        "The batch is stopped. Money for unused places is released once the provider confirms.",
    ),
}


@requires(Role.RESEARCHER)
def show(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    batch = get_batch(project, batch_id)
    submissions = Submission.objects.filter(part__batch=batch)
    rows = with_bonus_totals(submissions.select_related("worker", "assignment")).annotate(
        span=F("assignment__finished_at") - F("assignment__started_at"),
    )
    now = timezone.now()
    return money_page(
        request,
        "batch",
        batch=batch,
        totals=totals(batch.ledger.all()),
        hourly=hourly_pay(batch.pool, batch.profile, batch.reward, batch.minutes),
        parts=batch.parts.order_by("pk"),
        admission=AdmissionForm(
            initial={"visits_each": batch.visits_each, "paces_itself": batch.paces_itself}
        ),
        approvable=approvable(submissions).count(),
        page=requested_page(request, rows.order_by("-pk"), PAGE_SIZE),
        # Asked for, or under way but not finished.
        updating=batch.due_at is not None and (batch.due_at <= now or batch.checked_at is None),
    )


@requires(Role.OWNER)
@require_POST
def change(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    batch, action = get_batch(project, batch_id), request.POST.get("action", "")
    with refusals_shown(request):
        if action in _CHANGES:
            state, message = _CHANGES[action]
            set_batch_state(batch, state)
            if batch.wanted_state == state:
                messages.success(request, message)
            else:
                messages.warning(request, f"The batch stays paused until “{batch.pool}” is resumed.")
        elif action == "automate":
            extends, approves = (name in request.POST for name in ("extends_itself", "approves_itself"))
            set_automation(batch, extends_itself=extends, approves_itself=approves)
            messages.success(request, "Saved.")
        elif action == "admit" and batch.profile.limits_admission:
            if not (form := AdmissionForm(request.POST)).is_valid():
                raise RefusedError(f"Visits for each participant: {form.errors['visits_each'][0]}")
            set_admission(batch, **form.cleaned_data)
            messages.success(request, "Saved.")
        elif action == "accept_bill":
            accept_bill(batch, shown=request.POST.get("difference", ""), member=request.user)
            messages.success(request, "The difference is entered, and the ledger matches the bill.")
        else:
            reconcile_soon(batch)
    return redirect(batch)


@requires(Role.OWNER)
def extend(request: MemberRequest, project: Project, batch_id: int) -> HttpResponse:
    batch = get_batch(project, batch_id)
    form = ExtensionForm(request.POST or None, initial={"before": count_places(batch)})
    context: dict[str, Any] = {"batch": batch, "title": "Add places"}
    if is_submitted(request, form):
        bill = Bill("Reward", form.cleaned_data["more"], batch.reward, batch.fee)
        try:
            if extended_before(batch, before=form.cleaned_data["before"], more=bill.count):
                messages.info(
                    request, f"The batch has {count_places(batch)} places already. Nothing more was added."
                )
                return redirect(batch)
        except SupersededError as error:
            start_anew(request, form, error, before=count_places(batch))
        with refusals_shown(request, form):
            require_unfinished(batch.pool)
            if not is_confirmed(form, bill):
                return ask_to_confirm(request, project, form, bill, action="Add places for", **context)
            extend_batch(batch, before=form.cleaned_data["before"], more=bill.count, member=request.user)
            messages.success(request, f"The batch now has {count_places(batch)} places.")
            return redirect(batch)
    return money_page(request, "form", form=form, action="See the cost", **context)
