"""What the money pages have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from scriptloom.crowd.models import Batch, Submission
from scriptloom.crowd.payments.batch_counts import paid_batches
from scriptloom.crowd.payments.errors import SupersededError
from scriptloom.crowd.payments.ledger import money_left, require_room
from scriptloom.crowd.views.money.forms import OrderForm
from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform.bad_input import read_id
from scriptloom.platform.models import Project

PAGE_SIZE = 50
REPEATED = "You had confirmed this already. Nothing more was committed."


@dataclass(frozen=True, slots=True)
class Bill:
    """A number of like payments, each with its fee."""

    what: str
    count: int
    amount: int
    fee: int

    @property
    def amounts(self) -> int:
        return self.count * self.amount

    @property
    def fees(self) -> int:
        return self.count * self.fee

    @property
    def total(self) -> int:
        return self.amounts + self.fees


def money_page(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    return render(request, f"crowd/money/{name}.html", {"section": "money", **context})


def get_batch(project: Project, batch_id: int) -> Batch:
    return get_object_or_404(paid_batches(Batch.objects.filter(pool__project=project)), pk=batch_id)


def get_submission(project: Project, submission_id: int) -> Submission:
    rows = Submission.objects.select_related(
        "part__batch__pool__project", "worker", "assignment", "decided_by"
    )
    return get_object_or_404(rows, pk=submission_id, part__batch__pool__project=project)


def numbers_among(ids: Sequence[str]) -> list[int]:
    return [number for number in map(read_id, ids) if number is not None]


def chosen_submissions(batch: Batch, ids: Sequence[str]) -> QuerySet[Submission]:
    numbers = numbers_among(ids)
    return (
        Submission.objects.filter(part__batch=batch, pk__in=numbers).select_related("worker").order_by("pk")
    )


@contextmanager
def refusals_shown(request: HttpRequest, form: forms.Form | None = None) -> Iterator[None]:
    """Put a refusal into words, on the form if there is one, and carry on after the block."""
    try:
        yield
    except ScriptloomError as error:
        if form is None:
            messages.error(request, str(error))
        else:
            form.add_error(None, str(error))


def start_anew(request: HttpRequest, form: OrderForm, error: SupersededError, **hidden: object) -> None:
    """Say what stands, and turn the form into an order that has to be confirmed afresh."""
    messages.warning(request, str(error))
    form.renew(**hidden)


def is_submitted(request: HttpRequest, form: forms.Form) -> bool:
    """Whether the form is complete, and its sender has not come back from the bill to change it."""
    return form.is_valid() and "change" not in request.POST


def is_confirmed(form: OrderForm, bill: Bill) -> bool:
    """Whether the owner has agreed to this very total. If it has changed, they are asked again."""
    return form.data.get("confirmed") == str(bill.total)


def ask_to_confirm(
    request: HttpRequest,
    project: Project,
    form: forms.Form,
    bill: Bill,
    *,
    page: str = "confirm",
    **context: Any,
) -> HttpResponse:
    require_room(project, bill.total)
    return money_page(request, page, form=form, bill=bill, left=money_left(project) - bill.total, **context)
