"""A project's money at a glance, and its ledger."""

from decimal import Decimal

from django.core.paginator import Paginator
from django.http import HttpResponse

from scriptloom.crowd.models import Batch
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.payments.attention import needs_a_person
from scriptloom.crowd.payments.batch_counts import paid_batches
from scriptloom.crowd.payments.ledger import totals
from scriptloom.crowd.payments.money_limit import current_request
from scriptloom.crowd.pools import is_finished
from scriptloom.crowd.providers.amounts import to_major
from scriptloom.crowd.views.money.shared import PAGE_SIZE, money_page
from scriptloom.engine.files.csv_output import write_csv
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.downloads import attachment, download
from scriptloom.platform.models import Project, Role
from scriptloom.platform.pagination import requested_page

LONGEST_LIST = 20


@requires(Role.RESEARCHER)
def overview(request: MemberRequest, project: Project) -> HttpResponse:
    attention = needs_a_person(project)
    names = ("undecided", "bonuses", "owed", "unconfirmed", "returning", "unclear", "overpaid")
    sums = totals(project.ledger.all())
    pools = project.pools.filter(batches__provider=LINK).order_by("-pk")
    return money_page(
        request,
        "overview",
        totals=sums,
        asked=current_request(project),
        left=max(project.money_limit - sums.committed, 0),
        troubled=attention.batches.select_related("pool"),
        **{name: Paginator(getattr(attention, name), LONGEST_LIST).page(1) for name in names},
        batches=paid_batches(Batch.objects.filter(pool__project=project)),
        pools=[pool for pool in pools if not is_finished(pool)],
    )


@requires(Role.RESEARCHER)
def ledger(request: MemberRequest, project: Project) -> HttpResponse:
    entries = project.ledger.select_related("batch", "submission__worker", "member").order_by("-pk")
    page = requested_page(request, entries, PAGE_SIZE)
    billed = Batch.objects.filter(pool__project=project).exclude(billed_amount=None).order_by("-pk")
    return money_page(request, "ledger", page=page, totals=totals(entries), billed=billed)


@requires(Role.RESEARCHER)
def ledger_file(request: MemberRequest, project: Project) -> HttpResponse:
    header = ("time", "kind", "amount", "fee", "currency", "provider", "batch", "worker", "note")
    rows = (
        (
            entry.created_at.isoformat(timespec="seconds"),
            entry.kind,
            # As numbers, or the minus sign of an adjustment would be guarded like a formula.
            Decimal(to_major(entry.amount)),
            Decimal(to_major(entry.fee)),
            project.currency,
            entry.batch.provider,
            entry.batch.title,
            entry.submission.worker.pseudonym if entry.submission else "",
            entry.note,
        )
        for entry in project.ledger.select_related("batch", "submission__worker").order_by("pk")
    )
    return attachment(download(project.name, "ledger.csv", write_csv(header, rows)))
