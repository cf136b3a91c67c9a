"""What a worker has typed or chosen and not yet sent, kept for browsers that store nothing."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from scriptloom.crowd.assignments import lock_assignment
from scriptloom.crowd.models import Assignment
from scriptloom.platform.errors import RefusedError

MAX_DRAFTS = 4
MAX_DRAFT_CHARACTERS = 50_000


@transaction.atomic
def keep_draft(assignment: Assignment, name: str, revision: int, fields: Mapping[str, Sequence[str]]) -> bool:
    """Store the fields of the form with this name, and return true, unless a later revision came first."""
    size = sum(len(field) + len(value) for field, values in fields.items() for value in values)
    if len(name) + size > MAX_DRAFT_CHARACTERS:
        raise RefusedError(f"A draft can hold {MAX_DRAFT_CHARACTERS:,} characters.")
    lock_assignment(assignment)
    if assignment.worker.withdrawn:
        return False
    assignment.refresh_from_db(fields=["drafts"])
    if name in assignment.drafts and assignment.drafts[name]["revision"] > revision:
        return False
    drafts = assignment.drafts | {name: {"revision": revision, "fields": fields}}
    oldest_first = sorted(drafts.items(), key=lambda item: item[1]["revision"])
    assignment.drafts = dict(oldest_first[-MAX_DRAFTS:])
    assignment.save(update_fields=["drafts"])
    return True
