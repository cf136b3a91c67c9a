"""Handing a member a case, recording the verdict, and taking it back.

With `ruling=True` the same steps serve an adjudicator. Each step checks the member's role as it is then.
"""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scriptloom.crowd.leases import fill, lease_page_patiently, lock_leases, save_slots, tasks_on_offer
from scriptloom.crowd.models import Lease, Pool, Task
from scriptloom.platform.access import require_role
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Role
from scriptloom.review.kinds import REVIEW_KINDS, Verdict
from scriptloom.review.models import Case, Panel, Review


@transaction.atomic
def next_case(panel: Panel, member: User, *, ruling: bool = False) -> Case | None:
    """The case that the member holds, or else a new one, leased. None if there is nothing for them."""
    _require_role(panel, member, ruling)
    if not panel.open:
        return None
    pool = panel.dispute_pool if ruling else panel.pool
    relation = "disputed_case" if ruling else "case"
    held = Lease.objects.filter(member=member, task__pool=pool, state=Lease.State.HELD)
    lease = held.order_by("-taken_at").first()
    if lease is None:
        offer = tasks_on_offer(pool, member).filter(**{f"{relation}__isnull": False})
        leases = lease_page_patiently(offer.order_by(f"{relation}__rank", "pk"), pool, member)
        if not leases:
            return None
        lease = leases[0]
    return panel.cases.filter(**{"dispute" if ruling else "task": lease.task_id}).first()


@transaction.atomic
def hold_case(case: Case, member: User, *, ruling: bool = False) -> bool:
    """Make this the member's next case, if it has a slot for them."""
    _require_role(case.panel, member, ruling)
    pool = case.panel.dispute_pool if ruling else case.panel.pool
    if _leases(case, member, ruling).filter(state=Lease.State.HELD).update(taken_at=timezone.now()):
        return True
    offer = tasks_on_offer(pool, member).filter(pk__in=[case.dispute_id if ruling else case.task_id])
    return bool(lease_page_patiently(offer, pool, member))


@transaction.atomic
def record_review(case: Case, member: User, verdict: Verdict, *, ruling: bool = False) -> Review:
    """Store a verdict on a case that the member was given, and settle the case if it was the last one wanted.

    Sending the same verdict twice stores it once. One that comes after its slot went to someone else is
    kept, but does not count.
    """
    case = _locked(case.pk)
    _require_role(case.panel, member, ruling)
    lease = lock_leases(_leases(case, member, ruling)).first()
    if lease is None:
        raise RefusedError("That one is not waiting for your verdict.")
    if lease.has_reply:
        if lease.review.verdict == verdict:
            return lease.review
        raise RefusedError("You have already given your verdict on that one. Undo it to change it.")
    counts = fill(lease)
    save_slots(lease.task)
    review = Review.objects.create(
        case=case,
        member=member,
        lease=lease,
        is_ruling=ruling,
        counts=counts,
        verdict=verdict,
        seconds=(timezone.now() - lease.taken_at).total_seconds(),
    )
    if counts and ruling:
        _set_state(case, Case.State.ADJUDICATED, verdict)
    elif counts and lease.task.filled == lease.task.slots:
        _settle(case)
    return review


def verdicts_on(case: Case) -> list[Verdict]:
    """The independent verdicts, oldest first. Show them to adjudicators only."""
    reviews = case.reviews.filter(counts=True, is_ruling=False).order_by("pk")
    return list(reviews.values_list("verdict", flat=True))


def last_review(panel: Panel, member: User, *, ruling: bool = False) -> Review | None:
    """The one to offer for undoing."""
    reviews = Review.objects.filter(member=member, case__panel=panel, is_ruling=ruling, counts=True)
    return reviews.order_by("-pk").first()


@transaction.atomic
def undo_review(panel: Panel, member: User, review_id: int) -> Review:
    """Delete one of the member's own reviews, and give them its case next. Returns the deleted review."""
    theirs = Review.objects.filter(pk=review_id, member=member, case__panel=panel, counts=True)
    case = Case.objects.select_for_update(no_key=True).filter(pk__in=theirs.values("case")).first()
    review = theirs.first()
    if case is None or review is None:
        raise RefusedError("That verdict has already been undone.")
    _require_role(panel, member, review.is_ruling)
    if case.state == Case.State.ADJUDICATED and not review.is_ruling:
        raise RefusedError("An adjudicator has ruled on that one, so your verdict can no longer be undone.")
    theirs.delete()
    _hold_again(review.lease_id, panel.pool)
    if review.is_ruling:
        _set_state(case, Case.State.DISPUTED)
    else:
        Task.objects.filter(disputed_case=case).delete()
        case.dispute = None
        _set_state(case, Case.State.WAITING)
    return review


@transaction.atomic
def dispute_case(case: Case) -> None:
    """Put a settled case before an adjudicator. An earlier ruling is kept, but no longer counts."""
    case = _locked(case.pk)
    if case.state == Case.State.WAITING:
        raise RefusedError("That one is still waiting for its reviews.")
    if case.state != Case.State.DISPUTED:
        case.reviews.filter(is_ruling=True).update(counts=False)
        _open_dispute(case)


def _require_role(panel: Panel, member: User, ruling: bool) -> None:
    require_role(panel.project_id, member, Role.RESEARCHER if ruling else Role.REVIEWER)


def _locked(case_id: int) -> Case:
    case = Case.objects.select_for_update(no_key=True).filter(pk=case_id).first()
    if case is None:
        raise RefusedError("That one has been withdrawn.")
    return case


def _leases(case: Case, member: User, ruling: bool) -> QuerySet[Lease]:
    return Lease.objects.filter(member=member, task__in=[case.dispute_id if ruling else case.task_id])


def _hold_again(lease_id: int, pool: Pool) -> None:
    lease = lock_leases(Lease.objects.filter(pk=lease_id)).get()
    lease.state = Lease.State.HELD
    lease.taken_at = timezone.now()
    lease.expires_at = lease.taken_at + timedelta(seconds=pool.lease_seconds)
    lease.save(update_fields=["state", "taken_at", "expires_at"])
    lease.task.filled -= 1
    save_slots(lease.task)


def _settle(case: Case) -> None:
    decision = REVIEW_KINDS[case.panel.kind].decide(verdicts_on(case))
    if decision is None:
        _open_dispute(case)
    else:
        _set_state(case, Case.State.AGREED, decision)


def _open_dispute(case: Case) -> None:
    case.dispute = Task.objects.create(pool_id=case.panel.dispute_pool_id, slots=1)
    _set_state(case, Case.State.DISPUTED)


def _set_state(case: Case, state: Case.State, decision: Verdict | None = None) -> None:
    case.state, case.decision = state, decision
    case.save(update_fields=["state", "decision", "dispute"])
