"""What a batch would cost and what it would pay by the hour, before anything is committed."""

import statistics
from dataclasses import dataclass, field

from django.conf import settings

from scriptloom.crowd.models import Assignment, Batch, Pool
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.payments.ledger import require_room
from scriptloom.crowd.pools import is_finished
from scriptloom.crowd.providers.base import Profile, Provider, is_local, require_https
from scriptloom.crowd.providers.extras import Screening
from scriptloom.crowd.providers.registry import PROFILES, get_provider
from scriptloom.crowd.providers.values import Requirements
from scriptloom.platform.errors import RefusedError

FEWEST_TIMED_VISITS = 3
MOST_TIMED_VISITS = 500


@dataclass(frozen=True, slots=True)
class Terms:
    provider: str
    title: str
    description: str
    reward: int
    minutes: int
    places: int
    requirements: Requirements = field(default_factory=Requirements)
    extends_itself: bool = False
    approves_itself: bool = True
    visits_each: int = 1
    paces_itself: bool = False


@dataclass(frozen=True, slots=True)
class HourlyPay:
    """`visits` is how many were timed; with none, `seconds` is the researcher's estimate."""

    amount: int
    seconds: float
    visits: int
    minimum: int

    @property
    def too_low(self) -> bool:
        return self.amount < self.minimum


@dataclass(frozen=True, slots=True)
class Quote:
    terms: Terms
    # For one place.
    fee: int
    balance: int | None
    hourly: HourlyPay
    # As `count_eligible` gives it.
    eligible: int | None = None

    @property
    def total(self) -> int:
        return (self.terms.reward + self.fee) * self.terms.places


def quote_batch(pool: Pool, terms: Terms) -> Quote:
    """Asks the provider, so call it outside any transaction."""
    project = pool.project
    if project.rehearsal:
        raise RefusedError("A rehearsal spends no money. Recruit paid workers in another project.")
    require_unfinished(pool)
    if terms.minutes * 60 > pool.assignment_seconds:
        raise RefusedError(
            f"A visit ends after {pool.assignment_seconds // 60} minutes; the estimate is longer."
        )
    require_visits_allowed(pool, terms.visits_each)
    provider = get_provider(terms.provider)
    require_https(settings.SITE_URL, "SCRIPTLOOM_URL")
    if is_local(settings.SITE_URL) and not all(map(is_local, provider.origins)):
        raise RefusedError("Workers could not reach this site. Set SCRIPTLOOM_URL to its public address.")
    balance = provider.balance()
    if balance.currency != project.currency:
        raise RefusedError(
            f"{provider.profile.label} pays in {balance.currency}, "
            f"but this project counts in {project.currency}."
        )
    hourly = hourly_pay(pool, PROFILES[terms.provider], terms.reward, terms.minutes)
    eligible = count_eligible(pool, provider, terms.requirements)
    quote = Quote(terms, provider.fee(terms.reward), balance.available, hourly, eligible)
    require_room(project, quote.total)
    return quote


def count_eligible(pool: Pool, provider: Provider, requirements: Requirements) -> int | None:
    """Without the project's excluded workers. 0 means very few, and `None` that the provider cannot say."""
    if not isinstance(provider, Screening):
        return None
    batches = Batch.objects.filter(pool__project=pool.project_id, provider=provider.profile.name)
    latest = batches.exclude(exclusion_list="").order_by("pk").last()
    return provider.count_eligible(requirements, latest.exclusion_list if latest else "")


def require_visits_allowed(pool: Pool, visits_each: int) -> None:
    if pool.assignments_per_worker and visits_each > pool.assignments_per_worker:
        raise RefusedError(
            f"The terms of “{pool}” limit each worker's visits to {pool.assignments_per_worker}, so those "
            "who came back more often would be turned away. Raise that limit first."
        )


def require_unfinished(pool: Pool) -> None:
    if is_finished(pool):
        raise RefusedError("This work is finished, so there is nothing to recruit for.")


def hourly_pay(pool: Pool, profile: Profile, reward: int, minutes: int) -> HourlyPay:
    times = visit_times(pool)
    seconds = max(statistics.median(times), 1) if times else minutes * 60
    minimum = profile.minimum_hourly_pay.get(pool.project.currency, 0)
    return HourlyPay(int(reward * 3600 / seconds), seconds, len(times), minimum)


def visit_times(pool: Pool) -> list[float]:
    """Seconds that people took in this pool or, if too few have, for like work in the same project."""
    visits = Assignment.objects.filter(state=Assignment.State.FINISHED, done__gt=0, worker__exclusion="")
    visits = visits.exclude(worker__provider=SIMULATED).order_by("-pk")
    alike = visits.filter(pool__project=pool.project_id, pool__kind=pool.kind, size=pool.assignment_size)
    for sample in (visits.filter(pool=pool), alike):
        spans = sample.values_list("started_at", "finished_at")[:MOST_TIMED_VISITS]
        if len(spans) >= FEWEST_TIMED_VISITS:
            return [(end - start).total_seconds() for start, end in spans if end]
    return []
