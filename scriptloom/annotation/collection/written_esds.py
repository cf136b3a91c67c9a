"""A worker's ESD, from the empty page to the stored steps."""

from django.db import transaction

from scriptloom.annotation.collection.flags import add_flag, add_quick_flags, request_screening
from scriptloom.annotation.collection.targets import fit_slots
from scriptloom.annotation.models import Collection, Esd, Flag, Scenario, Writing
from scriptloom.crowd.assignments import count_replies, lock_assignment
from scriptloom.crowd.leases import fill, lease_page_patiently, lock_leases, void
from scriptloom.crowd.models import Assignment, Lease, Worker
from scriptloom.crowd.pools import offer_for
from scriptloom.engine.files.records import without_controls
from scriptloom.engine.scripts.formats.step_text import tidy_step
from scriptloom.platform.errors import RefusedError

MAX_DRAFT_LENGTH = 20_000
MAX_STEP_LENGTH = 150


@transaction.atomic
def current_writing(assignment: Assignment) -> Writing | None:
    """What the worker is writing; if nothing, the next scenario. One with a draft of theirs comes first."""
    lock_assignment(assignment)
    lease = assignment.leases.filter(state=Lease.State.HELD).first()
    if lease is None and assignment.room:
        pool, offer = assignment.pool, offer_for(assignment.pool, assignment.worker)
        begun = offer.filter(pk__in=assignment.worker.leases.values("task"))
        if lease_page_patiently(begun, pool, assignment) or lease_page_patiently(offer, pool, assignment):
            lease = assignment.leases.get(state=Lease.State.HELD)
    return Writing.objects.get_or_create(lease=lease)[0] if lease else None


def save_draft(writing: Writing, text: str, *, pasted: int = 0) -> None:
    writing.draft = "\n".join(map(without_controls, text[:MAX_DRAFT_LENGTH].splitlines()))
    writing.pasted = max(writing.pasted, min(pasted, MAX_DRAFT_LENGTH))
    Writing.objects.filter(pk=writing.pk, esd=None).update(draft=writing.draft, pasted=writing.pasted)


def read_steps(draft: str, collection: Collection) -> list[str]:
    """The draft's steps, without empty lines, fillers, and the numbers or bullets that people type."""
    lines = (" ".join(line.split()) for line in draft.splitlines())
    steps = [step for line in lines if (step := tidy_step(line))]
    for number, step in enumerate(steps, start=1):
        if len(step) > MAX_STEP_LENGTH:
            raise RefusedError(
                f"Step {number} has {len(step)} characters. Please split it, or cut it to {MAX_STEP_LENGTH}."
            )
        if not any(map(str.isalpha, step)):
            raise RefusedError(f"Step {number} has no words. Please say what is done, or remove it.")
    if len(steps) < collection.fewest_steps:
        raise RefusedError(f"Please write at least {collection.fewest_steps} steps. You have {len(steps)}.")
    if len(steps) > collection.most_steps:
        raise RefusedError(f"Please write at most {collection.most_steps} steps. You have {len(steps)}.")
    return steps


@transaction.atomic
def submit_draft(assignment: Assignment, writing: Writing) -> None:
    """Store the draft as an ESD, once. One that finds its slot refilled is kept and paid, but not used."""
    steps = read_steps(writing.draft, assignment.pool.collection)
    lock_assignment(assignment)
    lease = lock_leases(assignment.leases.filter(pk=writing.lease_id)).first()
    if lease is None:
        raise RefusedError("This list belongs to a later visit of yours. Please open your link again.")
    if lease.has_reply:
        return
    worker, target = assignment.worker, lease.task.target
    set_aside = worker.excluded or target.scenario.esds.filter(author=worker).exists()
    if set_aside:
        void(lease)
    used = not set_aside and fill(lease)
    writing.esd = esd = Esd.objects.create(
        scenario=target.scenario,
        name=_free_name(target.scenario, worker),
        steps=[[number, text] for number, text in enumerate(steps, start=1)],
        author=worker,
        excluded=not used,
    )
    writing.draft = ""
    writing.save(update_fields=["esd", "draft"])
    count_replies(assignment, 1)
    fit_slots(target, lease.task)
    add_quick_flags(esd, writing)
    if worker.excluded:
        add_flag(esd, Flag.Kind.AUTHOR, "Its author was excluded before sending it.")
    elif not used:
        add_flag(esd, Flag.Kind.LATE, "Its place had been filled by the time it was sent.")
    request_screening(target.scenario)


def _free_name(scenario: Scenario, worker: Worker) -> str:
    name = worker.pseudonym
    while Esd.with_staged.filter(scenario=scenario, name=name).exists():
        name += "+"
    return name
