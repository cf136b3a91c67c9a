"""How a project's data were gathered: from whom, when, on what terms and for what pay."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from statistics import median

from django.db.models import Count, Max, Min, Q, QuerySet, Sum
from django.utils import timezone

from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.annotation.collection.collections import COLLECTION
from scriptloom.annotation.models import Answer, Esd, Track
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR, esds_in_use
from scriptloom.crowd.consent import DEFAULT_TEXT
from scriptloom.crowd.models import Assignment, Consent, Worker
from scriptloom.crowd.models.workers import IMPORTED, SIMULATED
from scriptloom.crowd.payments.ledger import SPENT, Kind
from scriptloom.crowd.payments.link_visits import link_visits
from scriptloom.platform.models import Project

_WORK = {COLLECTION: "Writing ESDs", ALIGNMENT: "Answering questions"}


@dataclass(frozen=True, slots=True)
class Participant:
    """`provider` is `IMPORTED` for one who is known only from files."""

    provider: str
    consents: tuple[int, ...]
    checks: int
    right_checks: int


@dataclass(frozen=True, slots=True)
class Terms:
    """One version of the consent text."""

    version: int
    text: str
    statements: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Pay:
    """In cents or pence. `hourly` is the median of the finished visits' rewards, with no bonus."""

    work: str
    visits: int
    to_workers: int
    fees: int
    hourly: float | None


@dataclass(frozen=True, slots=True)
class Fieldwork:
    # By pseudonym, without those who have withdrawn.
    participants: dict[str, Participant]
    terms: tuple[Terms, ...]
    currency: str
    pay: tuple[Pay, ...]
    link_visits: int
    # The first and the last day on which a person worked.
    period: tuple[date, date] | None
    excluded_esds: int
    # Those that a rehearsal passes over, for want of gold events.
    unrehearsed_esds: int
    # Only those who gave an answer, since an excluded worker's ESDs stay.
    excluded_workers: int
    withdrawals: int
    unfinished: bool

    def among(self, pseudonyms: Collection[str]) -> list[Participant]:
        return [one for pseudonym, one in self.participants.items() if pseudonym in pseudonyms]


def fieldwork_of(project: Project) -> Fieldwork:
    """Of collections and studies. Workers who only judged split sentences are no part of a release."""
    visits = Assignment.objects.filter(pool__project=project, pool__kind__in=_WORK, done__gt=0)
    period = visits.exclude(worker__provider=SIMULATED).aggregate(
        first=Min("started_at"), last=Max("active_at")
    )
    esds = Esd.objects.filter(scenario__project=project)
    answered = Q(pk__in=Answer.objects.filter(worker__project=project).values("worker"))
    contributors = project.workers.filter(answered | Q(pk__in=esds.values("author")))
    took_part = contributors | project.workers.filter(pk__in=visits.values("worker"))
    remaining = esds.filter(~BY_WITHDRAWN_AUTHOR)
    texts = project.consent_texts.order_by("version").values_list("version", "text", "statements")
    return Fieldwork(
        participants=_participants(project, contributors, set(visits.values_list("worker", flat=True))),
        terms=tuple(Terms(version, text, tuple(ticked)) for version, text, ticked in texts)
        or (Terms(1, DEFAULT_TEXT, ()),),
        currency=project.currency,
        pay=tuple(pay for kind in _WORK if (pay := _pay(project, kind))),
        link_visits=link_visits(project).filter(pool__kind__in=_WORK).count(),
        period=period["first"] and (timezone.localdate(period["first"]), timezone.localdate(period["last"])),
        excluded_esds=remaining.filter(excluded=True).count(),
        unrehearsed_esds=_unrehearsed(project, remaining) if project.rehearsal else 0,
        excluded_workers=project.workers.filter(answered, withdrawn_at=None).exclude(exclusion="").count(),
        withdrawals=took_part.exclude(withdrawn_at=None).count(),
        unfinished=Track.objects.filter(scenario__project=project)
        .exclude(state=Track.State.FINISHED)
        .exists(),
    )


def _participants(
    project: Project, contributors: QuerySet[Worker], visitors: set[int]
) -> dict[str, Participant]:
    """One who has only arrived is not among them, and so does not make a stored release look out of date."""
    consents = defaultdict(list)
    agreed = Consent.objects.filter(text__project=project).order_by("text__version")
    for worker, version in agreed.values_list("worker", "text__version"):
        consents[worker].append(version)
    graded = Answer.objects.filter(worker__project=project, correct__isnull=False).values_list("worker")
    rows = graded.annotate(checks=Count("pk"), right=Count("pk", filter=Q(correct=True)))
    grades = {worker: (checks, right) for worker, checks, right in rows}
    workers = contributors.filter(withdrawn_at=None)
    return {
        pseudonym: Participant(
            provider if pk in visitors or provider == SIMULATED else IMPORTED,
            tuple(consents[pk]),
            *grades.get(pk, (0, 0)),
        )
        for pk, pseudonym, provider in workers.order_by("pk").values_list("pk", "pseudonym", "provider")
    }


def _unrehearsed(project: Project, esds: QuerySet[Esd]) -> int:
    in_use = sum(esds_in_use(scenario).count() for scenario in project.scenarios.all())
    return esds.filter(excluded=False).count() - in_use


def _pay(project: Project, kind: str) -> Pay | None:
    spent = project.ledger.filter(kind__in=SPENT, batch__pool__kind=kind)
    if not spent.exists():
        return None
    rewards = spent.filter(kind=Kind.PAID, bonus=None)
    finished = rewards.filter(submission__assignment__state=Assignment.State.FINISHED).values_list(
        "amount", "submission__assignment__started_at", "submission__assignment__finished_at"
    )
    hourly = [
        3600 * amount / (end - start).total_seconds()
        for amount, start, end in finished
        if end and end > start
    ]
    # An assignment may have earned only a bonus or compensation.
    sums = spent.aggregate(
        visits=Count("submission", distinct=True), to_workers=Sum("amount"), fees=Sum("fee")
    )
    return Pay(_WORK[kind], **sums, hourly=median(hourly) if hourly else None)
