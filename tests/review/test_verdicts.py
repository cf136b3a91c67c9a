from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.leases import expire_leases
from scriptloom.crowd.models import Lease, Task
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Role
from scriptloom.review.kinds import REVIEW_KINDS, ReviewKind
from scriptloom.review.models import Case, Review
from scriptloom.review.panels import (
    Progress,
    add_cases,
    create_panel,
    delete_panel,
    progress_of,
    verdicts_by_case,
    withdraw_cases,
)
from scriptloom.review.verdicts import (
    dispute_case,
    hold_case,
    last_review,
    next_case,
    record_review,
    undo_review,
)
from scriptloom.review.waiting_work import work_for
from tests.support.factories import make_member, owner_of

YES, NO = {"ripe": True}, {"ripe": False}


@pytest.fixture(autouse=True)
def pears(monkeypatch):
    def decide(verdicts):
        return verdicts[0] if all(verdict == verdicts[0] for verdict in verdicts) else None

    # Any route that takes two ids will do.
    kind = ReviewKind("pear", "pears", decide, "clustering:study", "clustering:study")
    monkeypatch.setitem(REVIEW_KINDS, "pears", kind)


def make_panel(project, ranks=(0,), reviews_wanted=1):
    panel = create_panel(project, "pears", "Orchard", reviews_wanted=reviews_wanted)
    return panel, add_cases(panel, ranks)


def judge(panel, member, verdict, ruling=False):
    return record_review(next_case(panel, member, ruling=ruling), member, verdict, ruling=ruling)


def outcome(case):
    case.refresh_from_db()
    return case.state, case.decision


def disputed(project):
    panel, [case] = make_panel(project, reviews_wanted=2)
    return panel, case, judge(panel, make_member(project), YES), judge(panel, make_member(project), NO)


def test_members_get_different_cases_lowest_rank_first_and_keep_them(project):
    panel, [late, first, second] = make_panel(project, [0.9, 0.1, 0.5])
    members = [make_member(project) for _ in range(4)]

    assert [next_case(panel, member) for member in members] == [first, second, late, None]
    assert next_case(panel, members[0]) == first


def test_one_member_cannot_fill_two_slots(project):
    panel, [case] = make_panel(project, reviews_wanted=2)
    member = make_member(project)
    review = judge(panel, member, YES)

    assert next_case(panel, member) is None
    assert record_review(case, member, YES) == review
    with pytest.raises(RefusedError, match="already given"):
        record_review(case, member, NO)
    assert outcome(case) == ("waiting", None)


def test_verdict_on_a_case_that_was_not_handed_out_is_refused(project):
    _, [case] = make_panel(project)
    for ruling in (False, True):
        with pytest.raises(RefusedError, match="not waiting for your verdict"):
            record_review(case, make_member(project), YES, ruling=ruling)


def test_agreement_settles_a_case(project):
    panel, [case] = make_panel(project, reviews_wanted=2)
    judge(panel, make_member(project), YES)
    judge(panel, make_member(project), YES)

    assert outcome(case) == ("agreed", YES)
    assert progress_of([panel]) == {panel.pk: Progress(agreed=1)}


def test_disagreement_goes_to_one_adjudicator(project):
    panel, case, *_ = disputed(project)
    assert outcome(case) == ("disputed", None)
    assert next_case(panel, owner_of(project), ruling=True) == case
    assert next_case(panel, make_member(project), ruling=True) is None

    judge(panel, owner_of(project), NO, ruling=True)

    assert outcome(case) == ("adjudicated", NO)
    assert verdicts_by_case(panel) == {case.pk: [YES, NO]}


def test_late_verdict_counts_only_while_its_slot_is_free(project):
    panel, [first, second] = make_panel(project, [0, 1])
    slow, slower = make_member(project), make_member(project)
    next_case(panel, slow), next_case(panel, slower)
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    expire_leases()
    judge(panel, make_member(project), YES)

    assert [record_review(first, slow, NO).counts, record_review(second, slower, NO).counts] == [False, True]
    assert [outcome(first), outcome(second)] == [("agreed", YES), ("agreed", NO)]


def test_undo_brings_the_case_back_before_the_one_in_hand(project):
    panel, [first, second] = make_panel(project, [0, 1])
    member = make_member(project)
    review = judge(panel, member, YES)
    next_case(panel, member)

    assert undo_review(panel, member, last_review(panel, member).pk).verdict == YES
    assert outcome(first) == ("waiting", None)
    with pytest.raises(RefusedError, match="already been undone"):
        undo_review(panel, member, review.pk)
    assert judge(panel, member, NO).case == first
    assert next_case(panel, member) == second


def test_undo_calls_off_a_dispute(project):
    panel, case, _, review = disputed(project)
    next_case(panel, owner_of(project), ruling=True)

    undo_review(panel, review.member, review.pk)

    assert next_case(panel, owner_of(project), ruling=True) is None
    judge(panel, review.member, YES)
    assert outcome(case) == ("agreed", YES)


def test_a_ruling_fixes_the_reviews_until_it_is_undone(project):
    panel, case, _, review = disputed(project)
    ruling = judge(panel, owner_of(project), NO, ruling=True)

    with pytest.raises(RefusedError, match="has ruled"):
        undo_review(panel, review.member, review.pk)
    undo_review(panel, ruling.member, ruling.pk)
    assert outcome(case) == ("disputed", None)


def test_a_settled_case_can_be_ruled_on_again(project):
    panel, case, *_ = disputed(project)
    judge(panel, owner_of(project), NO, ruling=True)

    dispute_case(case)
    judge(panel, owner_of(project), YES, ruling=True)

    assert outcome(case) == ("adjudicated", YES)


def test_only_untouched_cases_are_withdrawn(project):
    panel, [reviewed, held, _] = make_panel(project, [0, 1, 2])
    judge(panel, make_member(project), YES)
    next_case(panel, make_member(project))

    withdraw_cases(panel.cases.all())

    assert list(panel.cases.order_by("pk")) == [reviewed, held]


@pytest.mark.parametrize("delete", [delete_panel, lambda panel: panel.project.delete()])
def test_deleting_leaves_nothing(project, delete):
    panel, *_ = disputed(project)
    delete(panel)
    assert [model.objects.count() for model in (Case, Review, Task, Lease)] == [0, 0, 0, 0]


def test_only_researchers_are_offered_disputes(project):
    panel, *_ = disputed(project)
    add_cases(panel, [1, 2])
    reviewer = make_member(project, Role.REVIEWER).memberships.get()
    next_case(panel, reviewer.user)

    [theirs], [owners] = work_for(reviewer), work_for(project.memberships.get(role=Role.OWNER))

    assert [(work.to_review, work.to_adjudicate) for work in (theirs, owners)] == [(2, 0), (2, 1)]


@pytest.mark.parametrize("panels", [1, 5])
def test_waiting_page_makes_the_same_queries_at_any_size(
    project, owner_client, panels, django_assert_num_queries
):
    for _ in range(panels):
        make_panel(project, [0, 1])
    with django_assert_num_queries(7):
        page = owner_client.get(reverse("review:waiting", args=[project.pk]))
    assert page.text.count("2 pears to review") == panels


@pytest.mark.parametrize("ruling", [False, True])
def test_each_step_needs_the_role_that_the_member_has_by_then(project, ruling):
    panel = (disputed if ruling else make_panel)(project)[0]
    case = panel.cases.get()
    member = make_member(project)
    given = judge(panel, member, YES, ruling)
    case.refresh_from_db()
    if ruling:
        member.memberships.update(role=Role.REVIEWER)
    else:
        member.memberships.all().delete()

    for step in (
        lambda: undo_review(panel, member, given.pk),
        lambda: next_case(panel, member, ruling=ruling),
        lambda: hold_case(case, member, ruling=ruling),
        lambda: record_review(case, member, YES, ruling=ruling),
    ):
        with pytest.raises(RefusedError, match="you are not one now"):
            step()
    assert outcome(case)[1] == YES
