"""From choosing a provider to publishing a batch."""

import math
import statistics
from contextlib import suppress
from dataclasses import dataclass, replace

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Batch, Pool
from scriptloom.crowd.payments.batch_counts import paid_batches
from scriptloom.crowd.payments.batches import publish_batch, published_before
from scriptloom.crowd.payments.demand import places_wanted
from scriptloom.crowd.payments.errors import SupersededError
from scriptloom.crowd.payments.ledger import money_left
from scriptloom.crowd.payments.quotes import Terms, count_eligible, quote_batch, visit_times
from scriptloom.crowd.pools import is_finished
from scriptloom.crowd.providers.amounts import to_major
from scriptloom.crowd.providers.base import Profile, ProviderError
from scriptloom.crowd.providers.extras import Screening
from scriptloom.crowd.providers.registry import PROFILES, get_provider
from scriptloom.crowd.providers.values import Balance, Requirements
from scriptloom.crowd.views.money.forms import TermsForm, new_form_token
from scriptloom.crowd.views.money.screeners import ScreenerForm
from scriptloom.crowd.views.money.shared import (
    REPEATED,
    Bill,
    ask_to_confirm,
    is_confirmed,
    is_submitted,
    money_page,
    refusals_shown,
    start_anew,
)
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.models import Project, Role
from scriptloom.platform.template_filters import money

USUAL_MINUTES = 10
# Prolific recommends one and a half times its minimum.
FAIR_PAY = 1.5


@dataclass(slots=True)
class Option:
    profile: Profile
    ready: bool = False
    problem: str = ""
    balance: Balance | None = None


@requires(Role.OWNER)
def choose_provider(request: MemberRequest, project: Project, pool_id: int) -> HttpResponse:
    pool = get_object_or_404(project.pools, pk=pool_id, kind__in=KINDS)
    options = [Option(profile) for profile in PROFILES.values() if profile.pays]
    for option in options:
        try:
            provider = get_provider(option.profile.name)
            option.ready = True
            if option.profile.name in (request.GET.get("check"), request.POST.get("check")):
                option.balance = provider.balance()
        except ProviderError as error:
            option.problem = str(error)
    return money_page(
        request, "providers", pool=pool, options=options, left=money_left(project), finished=is_finished(pool)
    )


@requires(Role.OWNER)
def publish(request: MemberRequest, project: Project, pool_id: int, provider: str) -> HttpResponse:
    pool = get_object_or_404(project.pools, pk=pool_id, kind__in=KINDS)
    profile = PROFILES.get(provider)
    if profile is None or not profile.pays:
        raise Http404
    if request.method == "GET" and is_finished(pool):
        return redirect("crowd:recruit", project.pk, pool.pk)
    form = TermsForm(request.POST or None, project.currency, profile, initial=_suggested_terms(pool, profile))
    screeners = _screener_form(request, project, profile)
    ready = screeners is None or (screeners.is_valid() and not screeners.editing)
    if ready and is_submitted(request, form):
        terms = _terms(form, screeners)
        try:
            if published := published_before(pool, terms, form.cleaned_data["token"]):
                messages.info(request, REPEATED)
                return redirect(published)
        except SupersededError as error:
            start_anew(request, form, error, token=new_form_token())
        with refusals_shown(request, form):
            quote = quote_batch(pool, terms)
            bill = Bill("Reward", quote.terms.places, quote.terms.reward, quote.fee)
            if not is_confirmed(form, bill):
                context = {"quote": quote, "profile": profile, "pool": pool, "wanted": places_wanted(pool)}
                context["warning"] = KINDS[pool.kind].warning(pool)
                later = math.ceil(KINDS[pool.kind].later_replies(pool) / pool.assignment_size)
                context["later"] = Bill("Reward", later, quote.terms.reward, quote.fee)
                context["others"] = paid_batches(pool.batches.exclude(state=Batch.State.CLOSED))
                context |= {"screeners": screeners, "waits": not pool.tasks.filter(open=True).exists()}
                return ask_to_confirm(request, project, form, bill, page="quote", **context)
            batch = publish_batch(pool, quote, token=form.cleaned_data["token"], member=request.user)
            total = money(bill.total, project.currency)
            when = "is on its way" if pool.tasks.filter(open=True).exists() else "goes, once there is work,"
            messages.success(request, f"{total} is committed, and the batch {when} to {profile.label}.")
            return redirect(batch)
    eligible = None
    if screeners and screeners.editing and screeners.is_valid():
        # The other terms need not be complete for a count.
        form.is_valid()
        wanted = screeners.added_to(Requirements(filters=form.cleaned_data.get("filters", {})))
        try:
            eligible = count_eligible(pool, get_provider(profile.name), wanted)
        except ProviderError as error:
            screeners.add_error(None, f"The eligible could not be counted. {error}")
    return money_page(request, "terms", form=form, profile=profile, screeners=screeners, eligible=eligible)


def _screener_form(request: MemberRequest, project: Project, profile: Profile) -> ScreenerForm | None:
    # A provider that is not set up says so when it is asked for the cost.
    with suppress(ProviderError):
        if isinstance(provider := get_provider(profile.name), Screening):
            return ScreenerForm(request.POST, provider, project.currency)
    return None


def _terms(form: TermsForm, screeners: ScreenerForm | None) -> Terms:
    terms = form.terms()
    return replace(terms, requirements=screeners.added_to(terms.requirements)) if screeners else terms


def _suggested_terms(pool: Pool, profile: Profile) -> dict[str, object]:
    times = visit_times(pool)
    minutes = math.ceil(statistics.median(times) / 60) if times else USUAL_MINUTES
    minutes = max(min(minutes, pool.assignment_seconds // 60), 1)
    hourly = FAIR_PAY * profile.minimum_hourly_pay.get(pool.project.currency, 0)
    return {
        "title": pool.title[:128],
        "description": KINDS[pool.kind].description,
        "minutes": minutes,
        "reward": to_major(math.ceil(hourly * minutes / 60)) if hourly else "",
        "places": max(places_wanted(pool), 1),
    }
