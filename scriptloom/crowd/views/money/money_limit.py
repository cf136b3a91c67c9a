"""The money limit: an owner's form, and the superuser's list of requests for more."""

from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scriptloom.crowd.payments import money_limit
from scriptloom.crowd.payments.ledger import totals
from scriptloom.crowd.providers.amounts import to_major
from scriptloom.crowd.views.money.forms import LimitForm
from scriptloom.crowd.views.money.shared import money_page, refusals_shown
from scriptloom.platform.access import MemberRequest, requires, superuser_only
from scriptloom.platform.models import LimitRequest, Project, Role
from scriptloom.platform.project_lock import join_project
from scriptloom.platform.template_filters import money

DECISIONS_SHOWN = 20


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[("grant", "Grant"), ("refuse", "Refuse")])
    reply = forms.CharField(max_length=300, required=False)


@requires(Role.OWNER)
def limit(request: MemberRequest, project: Project) -> HttpResponse:
    initial = {"limit": to_major(project.money_limit), "currency": project.currency}
    form = LimitForm(request.POST or None, initial=initial)
    if request.user.is_superuser:
        del form.fields["reason"]
    if form.is_valid():
        with refusals_shown(request, form):
            earlier = money_limit.waiting_requests().filter(project=project).first()
            if money_limit.change_limit(project, request.user, **form.cleaned_data):
                messages.success(request, "Your request is saved. Tell the administrator: no email is sent.")
            else:
                messages.success(request, _new_limit_in_words(project, earlier))
            return redirect("crowd:money", project.pk)
    help_text = "Scriptloom never commits more than this, whether you ask it to or a batch extends itself."
    if not request.user.is_superuser:
        help_text += " A lower limit holds at once. A higher one waits for the site's administrator."
    action = "Save" if request.user.is_superuser else "Lower it, or ask for more"
    return money_page(request, "form", form=form, title="Money limit", help=help_text, action=action)


@require_POST
@requires(Role.OWNER)
def withdraw(request: MemberRequest, project: Project, request_id: int) -> HttpResponse:
    asked = get_object_or_404(project.limit_requests, pk=request_id)
    with refusals_shown(request):
        money_limit.withdraw_request(asked, request.user)
        messages.success(request, "The request is withdrawn.")
    return redirect("crowd:money", project.pk)


@superuser_only
def requests(request: HttpRequest) -> HttpResponse:
    waiting = money_limit.waiting_requests().select_related("project", "owner").order_by("pk")
    decided = LimitRequest.objects.exclude(decided_by=None).select_related("project", "owner", "decided_by")
    context = {
        "waiting": [(asked, totals(asked.project.ledger.all())) for asked in waiting],
        "decided": decided.order_by("-pk")[:DECISIONS_SHOWN],
    }
    return render(request, "crowd/money/limit_requests.html", context)


@require_POST
@superuser_only
def decide(request: HttpRequest, request_id: int) -> HttpResponse:
    asked, form = get_object_or_404(LimitRequest, pk=request_id), DecisionForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Choose Grant or Refuse, with a reply of at most 300 characters.")
        return redirect("crowd:limit_requests")
    grant, reply = form.cleaned_data["decision"] == "grant", form.cleaned_data["reply"]
    join_project(request, asked.project_id)
    with refusals_shown(request):
        money_limit.decide_request(asked, cast(User, request.user), grant=grant, reply=reply)
        amount = money(asked.limit, asked.currency)
        messages.success(request, f"You have {asked.state} a limit of {amount} for “{asked.project}”.")
    return redirect("crowd:limit_requests")


def _new_limit_in_words(project: Project, withdrawn: LimitRequest | None) -> str:
    text = f"The money limit is {money(project.money_limit, project.currency)}."
    if (committed := totals(project.ledger.all()).committed) > project.money_limit:
        text += (
            f" The {money(committed, project.currency)} that is already committed still stands."
            " Stop a batch to release its unused places."
        )
    if withdrawn:
        text += f" The request for {money(withdrawn.limit, withdrawn.currency)} is withdrawn."
    return text
