"""The terms on which a pool's work is offered."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.db import transaction

from scriptloom.crowd.kinds import KINDS, instructions_of
from scriptloom.crowd.models import Batch, Pool
from scriptloom.crowd.models.workers import MAX_ID_LENGTH
from scriptloom.crowd.workers import hash_id
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

MOST_ALLOWED_IDS = 5_000
MINUTES_IN_A_DAY = 24 * 60
# A paid batch has promised its reward for a visit of this size and length.
_PROMISED = ("assignment_size", "assignment_seconds")


class TermsForm(forms.Form):
    """It starts from the values of `pool`, which needs only a kind. `terms()` gives the pool's fields."""

    assignment_size = forms.IntegerField(
        label="Tasks in a visit", min_value=1, max_value=500, help_text="What one reward pays for."
    )
    assignment_minutes = forms.IntegerField(
        label="Minutes allowed for a visit", min_value=1, max_value=MINUTES_IN_A_DAY
    )
    lease_minutes = forms.IntegerField(
        label="Minutes allowed for a page",
        min_value=1,
        max_value=MINUTES_IN_A_DAY,
        help_text="After this, its tasks are offered to others too.",
    )
    assignments_per_worker = forms.IntegerField(
        label="Visits for each worker",
        min_value=1,
        max_value=10_000,
        required=False,
        help_text="Empty for no limit.",
    )
    instructions = forms.CharField(
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 7}),
        help_text="Plain text, with a blank line between paragraphs. Empty for the standard instructions.",
    )
    allowed_ids = forms.CharField(
        label="Only these workers",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Their ids, one a line. Empty lets anyone in.",
    )
    clear_allowed_ids = forms.BooleanField(label="Forget the ids that are on the list", required=False)

    def __init__(self, data: Mapping[str, Any] | None, *, project: Project, pool: Pool) -> None:
        initial = {
            "assignment_size": pool.assignment_size,
            "assignment_minutes": max(pool.assignment_seconds // 60, 1),
            "lease_minutes": max(pool.lease_seconds // 60, 1),
            "assignments_per_worker": pool.assignments_per_worker,
            "instructions": instructions_of(pool),
        }
        super().__init__(data, initial=initial)
        self._project, self._listed = project, pool.allowed_hashes
        self._standard = KINDS[pool.kind].instructions
        if self._listed:
            help_text = f"The list has {len(self._listed)}, which cannot be shown. Add more here, one a line."
            self.fields["allowed_ids"].help_text = help_text
        else:
            del self.fields["clear_allowed_ids"]

    def clean_instructions(self) -> str:
        text: str = self.cleaned_data["instructions"].replace("\r\n", "\n")
        return "" if text == self._standard else text

    def clean_allowed_ids(self) -> list[str]:
        ids = [part.strip() for part in re.split(r"[\r\n\t,;]", self.cleaned_data["allowed_ids"])]
        ids = [worker_id for worker_id in ids if worker_id]
        if len(ids) > MOST_ALLOWED_IDS:
            raise forms.ValidationError(f"Give at most {MOST_ALLOWED_IDS:,} ids at a time.")
        if any(len(worker_id) > MAX_ID_LENGTH for worker_id in ids):
            raise forms.ValidationError(
                f"An id has at most {MAX_ID_LENGTH} characters. Put one on each line."
            )
        return ids

    def terms(self) -> dict[str, Any]:
        given = self.cleaned_data
        kept = [] if given.get("clear_allowed_ids") else self._listed
        added = [hash_id(self._project, worker_id) for worker_id in given["allowed_ids"]]
        return {
            "assignment_size": given["assignment_size"],
            "assignment_seconds": given["assignment_minutes"] * 60,
            "lease_seconds": given["lease_minutes"] * 60,
            "assignments_per_worker": given["assignments_per_worker"],
            "instructions": given["instructions"],
            "allowed_hashes": sorted({*kept, *added}),
        }


@transaction.atomic
def change_terms(pool: Pool, terms: Mapping[str, Any]) -> None:
    """Visits that are under way keep their size and their deadline."""
    paid = pool.batches.filter(due_at__isnull=False).exclude(state=Batch.State.CLOSED)
    if (
        any(terms.get(name, getattr(pool, name)) != getattr(pool, name) for name in _PROMISED)
        and paid.exists()
    ):
        raise RefusedError(
            "A paid batch has promised its reward for a visit of the present size and length. "
            "Stop it before you change those."
        )
    Pool.objects.filter(pk=pool.pk).update(**terms)
    pool.refresh_from_db()
