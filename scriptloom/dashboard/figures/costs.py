"""Money and workers' time, spent and projected.

Workers are paid by the visit, and a visit spans scenarios. So each pool's money and time are shared out among
its scenarios by their replies, and what is still to come is priced at the pool's own rates.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, F, Q, Sum

from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.annotation.collection.collections import COLLECTION
from scriptloom.crowd.models import Assignment, Batch, Lease, LedgerEntry, Pool
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.dashboard.figures.targets import TargetProgress
from scriptloom.dashboard.figures.tracks import TrackProgress
from scriptloom.platform.models import Project

# Assumptions, which stand until a pool has enough replies or visits of its own.
SECONDS_FOR_AN_ANSWER = 20
SECONDS_FOR_AN_ESD = 180
ENOUGH_REPLIES = 10
ENOUGH_VISITS = 3
# Three answers, and about every other question needs a fourth.
ANSWERS_FOR_A_QUESTION = 3.5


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


@dataclass(slots=True)
class _Account:
    paid: int = 0
    # For the visits with work in them, whether or not they are paid yet.
    earned: int = 0
    place_cost: int = 0
    seconds: float = 0
    replies: int = 0
    finished_visits: int = 0
    finished_replies: int = 0

    def seconds_for_a_reply(self, pool: Pool) -> float:
        if self.replies >= ENOUGH_REPLIES:
            return self.seconds / self.replies
        return SECONDS_FOR_AN_ANSWER if pool.kind == ALIGNMENT else SECONDS_FOR_AN_ESD

    def money_for_a_reply(self, pool: Pool) -> float:
        # A visit that runs out of work is paid in full, so its real length counts.
        if self.finished_visits >= ENOUGH_VISITS:
            return self.place_cost * self.finished_visits / self.finished_replies
        return self.place_cost / pool.assignment_size


def alignment_shares(project: Project, tracks: Iterable[TrackProgress]) -> list[Share]:
    given = _replies_by_people(project, ALIGNMENT, "task__question__scenario")
    shares = []
    for progress in tracks:
        study, scenario_id = progress.track.study, progress.track.scenario_id
        votes = progress.wanted + progress.unopened * ANSWERS_FOR_A_QUESTION
        to_come = votes / (1 - min(study.check_share, 0.5))
        shares.append(Share(study.pool, scenario_id, given[study.pool_id, scenario_id], to_come))
    return shares


def esd_shares(project: Project, targets: Iterable[TargetProgress]) -> list[Share]:
    given = _replies_by_people(project, COLLECTION, "task__target__scenario")
    shares = []
    for progress in targets:
        pool, scenario_id = progress.target.collection.pool, progress.target.scenario_id
        shares.append(Share(pool, scenario_id, given[pool.pk, scenario_id], progress.missing))
    return shares


def _replies_by_people(project: Project, kind: str, scenario: str) -> Counter[tuple[int, int]]:
    """By pool and scenario. `scenario` is the way from a lease to its scenario."""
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
    accounts = _accounts(project)
    costs: defaultdict[int, Cost] = defaultdict(Cost)
    for pool, sharing in by_pool.items():
        account, given = accounts[pool.pk], sum(share.given for share in sharing)
        for share in sharing:
            part = share.given / given if given else 1 / len(sharing)
            owed = part * max(account.paid, account.earned)
            costs[share.scenario_id] += Cost(
                money=part * account.paid,
                projected_money=owed + share.to_come * account.money_for_a_reply(pool),
                seconds=part * account.seconds,
                projected_seconds=part * account.seconds + share.to_come * account.seconds_for_a_reply(pool),
            )
    return dict(costs)


def _accounts(project: Project) -> defaultdict[int, _Account]:
    accounts: defaultdict[int, _Account] = defaultdict(_Account)
    payments = project.ledger.filter(kind=LedgerEntry.Kind.PAID).order_by().values_list("batch__pool")
    for pool_id, paid in payments.annotate(paid=Sum(F("amount") + F("fee"))):
        accounts[pool_id].paid = paid
    for batch in Batch.objects.filter(pool__project=project, reward__gt=0).order_by("pk"):
        accounts[batch.pool_id].place_cost = batch.place_cost

    finished = Q(state=Assignment.State.FINISHED)
    visits = Assignment.objects.filter(pool__project=project, done__gt=0).exclude(batch__provider=SIMULATED)
    for row in visits.values("pool").annotate(
        time=Sum(F("active_at") - F("started_at"), default=timedelta()),
        replies=Sum("done"),
        earned=Sum(F("batch__reward") + F("batch__fee"), filter=finished, default=0),
        finished_visits=Count("pk", filter=finished),
        finished_replies=Sum("done", filter=finished, default=0),
        # A visit under way has earned the part of its reward that its replies stand for.
        earning=Sum(
            (F("batch__reward") + F("batch__fee")) * F("done") / F("size"), filter=~finished, default=0
        ),
    ):
        account = accounts[row["pool"]]
        account.seconds, account.replies = row["time"].total_seconds(), row["replies"]
        account.earned = row["earned"] + row["earning"]
        account.finished_visits, account.finished_replies = row["finished_visits"], row["finished_replies"]
    return accounts
