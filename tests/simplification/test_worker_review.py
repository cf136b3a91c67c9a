"""Workers judge splits. The examples are model-written."""

import random

import pytest
from django.urls import reverse

from scriptloom.crowd.assignments import NoWorkError, finish_assignment
from scriptloom.crowd.models import Pool, Worker
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.simplification.documents import change_passing, delete_document, request_reanalysis
from scriptloom.simplification.exports import simplified_text, worker_replies
from scriptloom.simplification.models import Question, Reply
from scriptloom.simplification.reviews import accept, next_split, reopen, undo
from scriptloom.simplification.worker_review.checks import grades_of
from scriptloom.simplification.worker_review.question_text import spoil
from scriptloom.simplification.worker_review.questions import send_to_workers, sendable_splits, set_state
from scriptloom.simplification.worker_review.replies import current_lease, record_reply
from tests.support.documents import FERRY, SINGERS, held, make_document
from tests.support.factories import owner_of, visit
from tests.support.jobs import run_jobs
from tests.support.payments import PLACE, arrive, listed, published, reconcile, sums


def sent(document, **terms):
    review = send_to_workers(document, terms)
    run_jobs()
    return review


@pytest.fixture
def review(project):
    """One split, and visits too short for a check."""
    return sent(make_document(project, FERRY), assignment_size=1)


def vote(review, *choices):
    visits = []
    for choice in choices:
        visits.append(visit(review.pool, f"worker {Worker.objects.count()}"))
        record_reply(visits[-1], current_lease(visits[-1]).pk, choice)
    return visits


def asked(review):
    return review.questions.get(task__grades=False)


@pytest.mark.parametrize(
    ("choices", "state"),
    [
        ("good good good", "accepted"),
        ("good meaning good good", "accepted"),
        ("meaning wording meaning", "refused"),
        ("good wording good meaning", "undecided"),
    ],
)
def test_three_of_four_accept_a_split_and_members_get_the_rest(review, reviewer, choices, state):
    *earlier, last = choices.split()
    vote(review, *earlier)
    assert (asked(review).state, next_split(review.document, reviewer)) == ("open", None)

    vote(review, last)

    question = asked(review)
    assert (question.state, question.task.open) == (state, False)
    assert simplified_text(review.document) == (question.rewrite if state == "accepted" else FERRY)
    assert next_split(review.document, reviewer) == (None if state == "accepted" else question.split)


def test_a_reply_that_is_sent_twice_counts_once(review, client):
    assignment = visit(review.pool, "twice")
    url = reverse("simplification:judge", args=[assignment.token])
    lease = client.get(url).context["lease"]

    assert client.post(url, {"lease": lease.pk}).url == f"{url}?unanswered"
    for choice in ("good", "meaning"):
        client.post(url, {"lease": lease.pk, "answer": choice})

    assignment.refresh_from_db()
    assert [(each["choice"], each["counts"]) for each in worker_replies(review.document)] == [("good", True)]
    assert assignment.done == 1


def test_an_exclusion_takes_the_split_out_of_the_text_until_it_is_undone(review):
    worker = vote(review, "good", "good", "good")[0].worker

    exclude_worker(worker, "researcher")
    assert (asked(review).state, simplified_text(review.document)) == ("open", FERRY)
    readmit_worker(worker)
    assert simplified_text(review.document) == asked(review).rewrite


def test_a_researchers_ruling_outlasts_an_exclusion(review, project):
    worker, owner = vote(review, "good", "good", "good")[0].worker, owner_of(project)
    assert reopen(asked(review).split, owner)
    accept(
        next_split(review.document, owner, ruling=True),
        owner,
        text="It is full. It goes at six.",
        ruling=True,
    )

    exclude_worker(worker, "researcher")

    assert (simplified_text(review.document), asked(review).task.open) == (
        "It is full. It goes at six.",
        False,
    )


@pytest.mark.parametrize("how", ["stop", "reopen", "reanalyse"])
def test_a_reply_to_a_question_that_was_taken_back_is_paid_but_has_no_vote(review, project, how):
    vote(review, "good", "good")
    late, owner = visit(review.pool, "late"), owner_of(project)
    lease = current_lease(late)
    if how == "stop":
        set_state(review, Pool.State.CLOSED)
    elif how == "reopen":
        reopen(asked(review).split, owner)
    else:
        request_reanalysis(review.document, ["semicolon"])
        run_jobs()

    record_reply(late, lease.pk, "good")

    assert (late.done, Reply.objects.count(), simplified_text(review.document)) == (1, 3, FERRY)
    assert next_split(review.document, owner) == asked(review).split


def test_a_split_that_workers_refused_cannot_pass_later(project):
    review = sent(make_document(project, f"{FERRY} {FERRY}"), assignment_size=1)
    vote(review, *["meaning"] * 6)

    change_passing(review.document, 0, 0.01)
    run_jobs()

    assert simplified_text(review.document) == f"{FERRY} {FERRY}"


@pytest.mark.parametrize("choice", ["good", "meaning"])
def test_checks_stop_a_worker_who_always_gives_the_same_reply(project, reviewer, owner_client, choice):
    document = make_document(project, SINGERS)
    verdicts = [accept(next_split(document, reviewer), reviewer) for _ in range(2)]
    assignment = visit(sent(document).pool, "clicker")

    while lease := current_lease(assignment):
        record_reply(assignment, lease.pk, choice)

    worker = assignment.worker
    assert (worker.exclusion, sorted(grades_of(worker).values())) == ("checks", [False, False, True, True])
    assert not any(each["counts"] for each in worker_replies(document))
    page = owner_client.get(reverse("annotation:worker", args=[project.pk, worker.pk]))
    assert page.text.count("Failed a check") == 2
    undo(document, reviewer, verdicts[0].pk)
    assert len(grades_of(worker)) == 3


@pytest.mark.parametrize(
    ("sentences", "spoilt"),
    [
        (("It leaves.", "It holds 12 cars."), "It leaves. It holds 37 cars."),
        (("It leaves.[^1]", "It holds 12 cars."), "It leaves.[^1] It holds 37 cars."),
        (("It is full [3, 4].", "It leaves."), "It is not full [3, 4]. It leaves."),
        (("It is full.", "It leaves."), "It is not full. It leaves."),
        (("It is never full.", "It leaves."), "It is never full."),
    ],
)
def test_a_spoilt_rewrite_changes_a_fact(sentences, spoilt):
    assert spoil(sentences, random.Random(0)) == spoilt


def test_nothing_is_sent_before_the_cost_and_the_warning_and_a_rehearsal_settles_all(project, owner_client):
    project.rehearsal = True
    project.save()
    document = make_document(project, SINGERS)
    url = reverse("simplification:workers", args=[project.pk, document.pk])
    page = owner_client.get(url)
    form = {"action": "start", "assignment_size": 20, "assignment_minutes": 30, "lease_minutes": 5}
    assert "Strangers will see this text" in page.text
    assert (page.context["estimate"].replies, page.context["estimate"].money > 0) == (53, True)

    assert "Nothing was sent" in owner_client.post(url, form).text
    assert not document.worker_reviews.exists()
    for posted in ({**form, "public": "on"}, {**form, "public": "on"}, {"action": "rehearse"}):
        owner_client.post(url, posted)
        run_jobs()

    counts = owner_client.get(url).context["counts"]
    assert (sum(counts.values()), "open" in counts) == (12, False)
    assert document.panel.cases.filter(state="agreed").count() == counts["accepted"]


def test_deleting_the_document_stops_the_work_and_keeps_the_visits(review):
    vote(review, "good")

    delete_document(review.document)
    run_jobs()

    pool = Pool.objects.get(pk=review.pool_id)
    assert (pool.state, pool.assignments.get().done, Question.objects.count()) == ("closed", 1, 0)


def test_a_split_within_a_wording_by_hand_stays_with_members(project, reviewer):
    document = make_document(
        project, "The ferry, which leaves at six, takes us to the island, which is small."
    )
    accept(held(document, "which leaves", reviewer), reviewer, text="It leaves at six. It takes us there.")

    question = asked(sent(document))

    assert (question.state, sendable_splits(document).count()) == ("unasked", 0)
    assert next_split(document, reviewer) == question.split


def test_a_split_that_is_sent_again_is_not_given_to_those_who_judged_it(review):
    vote(review, "good")
    set_state(review, Pool.State.CLOSED)

    again = sent(review.document, assignment_size=1)

    with pytest.raises(NoWorkError):
        visit(again.pool, "worker 0")
    assert current_lease(visit(again.pool, "newcomer"))


def test_a_wording_by_hand_takes_the_sentences_other_splits_back(project):
    document = make_document(
        project, "The ferry, which leaves at six, takes us to the island, which is small."
    )
    review, owner = sent(document, assignment_size=1), owner_of(project)
    reopen(document.splits.earliest("pronoun_start"), owner)

    wording = "The boat takes us to the island, which is small. It leaves at six."
    accept(next_split(document, owner), owner, text=wording)

    assert not review.questions.filter(state="open").exists()
    assert next_split(document, owner) == document.splits.latest("pronoun_start")


def test_a_late_reply_does_not_reopen_the_work_on_a_deleted_document(review):
    late = visit(review.pool, "late")
    lease = current_lease(late)
    delete_document(review.document)

    record_reply(late, lease.pk, "good")

    assert (late.done, review.pool.tasks.filter(open=True).count()) == (1, 0)


def test_paid_workers_get_their_reward_once_although_the_document_is_deleted(
    project, review, fake, owner_client
):
    review.pool.project.money_limit = 10_000
    review.pool.project.save()
    batch = published(review.pool, fake)
    page = owner_client.get(reverse("simplification:workers", args=[project.pk, review.document_id]))
    assert batch.get_absolute_url() in page.text
    submission = arrive(fake, "AWORKER1")
    assignment = submission.assignment
    record_reply(assignment, current_lease(assignment).pk, "good")

    delete_document(review.document)
    run_jobs()
    finish_assignment(assignment)
    fake.submit(submission.external_id, assignment.code)
    for _ in range(3):
        reconcile(batch)

    assert (fake.paid("reward"), listed(project)) == ([("AWORKER1", 150)], {})
    assert (batch.state, sums(project)[1]) == ("closed", PLACE[fake.name])
    assert owner_client.get(batch.get_absolute_url()).status_code == 200
