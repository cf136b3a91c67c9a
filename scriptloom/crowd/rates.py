"""What a reply costs in money and time, from the visits that people have made."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from statistics import fmean

from django.db.models import Count, F, Q, Sum

from scriptloom.crowd.kinds import KINDS
from scriptloom.crowd.models import Assignment, Batch, Pool
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.payments.ledger import SPENT
from scriptloom.platform.models import Project

# With fewer, the kind's assumed pace and the pool's full visit stand in for what is measured.
ENOUGH_REPLIES = 10
ENOUGH_VISITS = 3


@dataclass(frozen=True, slots=True)
class Rate:
    """Money is in cents, with fees, and None if no such work has had a price. Unmeasured time is assumed."""

    money: float | None
    seconds: float
    measured: bool

    def times(self, replies: float) -> "Rate":
        return Rate(
            None if self.money is None else self.money * replies, self.seconds * replies, self.measured
        )


@dataclass(slots=True)
class Account:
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
        return KINDS[pool.kind].assumed_seconds

    def money_for_a_reply(self, pool: Pool) -> float:
        # A visit that runs out of work is paid in full, so its real length counts.
        if self.finished_visits >= ENOUGH_VISITS:
            return self.place_cost * self.finished_visits / self.finished_replies
        return self.place_cost / pool.assignment_size


def accounts_of(project: Project) -> defaultdict[int, Account]:
    accounts: defaultdict[int, Account] = defaultdict(Account)
    payments = project.ledger.filter(kind__in=SPENT).order_by().values_list("batch__pool")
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


def project_rates(project: Project) -> dict[str, Rate]:
    """For one reply, by the name of its kind. Each pool weighs as much as it has replies."""
    accounts, pools = accounts_of(project), list(Pool.objects.filter(project=project))
    rates = {}
    for kind in KINDS.values():
        own = {pool: accounts[pool.pk] for pool in pools if pool.kind == kind.name}
        replies = sum(account.replies for account in own.values())
        measured = replies >= ENOUGH_REPLIES
        seconds = (
            sum(account.seconds for account in own.values()) / replies if measured else kind.assumed_seconds
        )
        priced = {pool: account for pool, account in own.items() if account.place_cost}
        prices = [account.money_for_a_reply(pool) for pool, account in priced.items()]
        weights = [max(account.replies, 1) for account in priced.values()]
        rates[kind.name] = Rate(fmean(prices, weights) if prices else None, seconds, measured)
    return rates
