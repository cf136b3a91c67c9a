"""Money and workers' time, spent and projected.

Workers are paid by the visit, and a visit spans scenarios. So each pool's money and time are shared out among
its scenarios by their replies, and what is still to come is priced at the pool's own rates.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, F, Sum

from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.annotation.collection.collections import COLLECTION
from scriptloom.annotation.figures.targets import TargetProgress
from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Assignment, Lease, Pool, Task
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.rates import Account, accounts_of
from scriptloom.platform.models import Project


@dataclass(frozen=True, slots=True)
class Cost:
    """Money is in cents, with fees. What is projected includes what is spent."""

    money: float = 0
    projected_money: float = 0
    seconds: float = 0
    projected_seconds: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.money + other.money,
            self.projected_money + other.projected_money,
            self.seconds + other.seconds,
            self.projected_seconds + other.projected_seconds,
        )

    def __bool__(self) -> bool:
        return bool(self.projected_money or self.projected_seconds)

    @property
    def is_growing(self) -> bool:
        return self.projected_money > self.money or self.projected_seconds > self.seconds


@dataclass(frozen=True, slots=True)
class Share:
    """One scenario's replies in one pool: those that people gave, and those that it still needs."""

    pool: Pool
    scenario_id: int
    given: int
    to_come: float


def esd_shares(project: Project, targets: Iterable[TargetProgress]) -> list[Share]:
    given = replies_by_people(project, COLLECTION, "task__target__scenario")
    shares = []
    for progress in targets:
        pool, scenario_id = progress.target.collection.pool, progress.target.scenario_id
        shares.append(Share(pool, scenario_id, given[pool.pk, scenario_id], progress.missing))
    return shares


def replies_by_people(project: Project, kind: str, scenario: str) -> Counter[tuple[int, int]]:
    """Counts by pool and scenario, less simulated workers'. `scenario` is the lookup from a lease to it."""
    visits = Assignment.objects.filter(pool__project=project, pool__kind=kind).exclude(
        batch__provider=SIMULATED
    )
    leases = Lease.objects.filter(assignment__in=visits).exclude(
        state__in=[Lease.State.HELD, Lease.State.FREED]
    )
    rows = leases.values_list("assignment__pool", scenario).annotate(Count("pk"))
    return Counter({(pool_id, scenario_id): count for pool_id, scenario_id, count in rows})


def costs_by_scenario(project: Project, shares: Iterable[Share]) -> dict[int, Cost]:
    by_pool: defaultdict[Pool, list[Share]] = defaultdict(list)
    for share in shares:
        by_pool[share.pool].append(share)
    accounts = accounts_of(project)
    costs: defaultdict[int, Cost] = defaultdict(Cost)
    for pool, sharing in by_pool.items():
        account, given = accounts[pool.pk], sum(share.given for share in sharing)
        for share in sharing:
            part = share.given / given if given else 1 / len(sharing)
            costs[share.scenario_id] += _cost(pool, account, part, share.to_come)
    return dict(costs)


def costs_outside_scenarios(project: Project) -> dict[str, Cost]:
    """By the label of each other kind of work that the project has. Its unfilled slots are still to come."""
    pools = list(project.pools.filter(kind__in=KINDS.keys() - {ALIGNMENT, COLLECTION}).order_by("pk"))
    if not pools:
        return {}
    on_offer = Task.objects.filter(pool__in=pools, open=True).exclude(pool__state=Pool.State.CLOSED)
    unfilled = dict(on_offer.values_list("pool").annotate(unfilled=Sum(F("slots") - F("filled"))))
    accounts = accounts_of(project)
    costs: defaultdict[str, Cost] = defaultdict(Cost)
    for pool in pools:
        costs[KINDS[pool.kind].label] += _cost(pool, accounts[pool.pk], 1, unfilled.get(pool.pk, 0))
    return dict(costs)


def _cost(pool: Pool, account: Account, part: float, to_come: float) -> Cost:
    """Of this part of the pool's work so far, and of so many more replies."""
    owed = part * max(account.paid, account.earned)
    return Cost(
        money=part * account.paid,
        projected_money=owed + to_come * account.money_for_a_reply(pool),
        seconds=part * account.seconds,
        projected_seconds=part * account.seconds + to_come * account.seconds_for_a_reply(pool),
    )
