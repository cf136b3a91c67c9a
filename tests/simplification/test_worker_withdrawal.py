"""Withdrawal and preview for the workers who judge rewrites."""

from django.urls import reverse

from scriptloom.crowd.questionnaires import publish_closing_pages
from scriptloom.crowd.withdrawal import erase_work, withdraw_worker
from scriptloom.simplification.exports import worker_replies
from scriptloom.simplification.models import Reply
from tests.simplification.test_worker_review import sent, vote
from tests.support.documents import FERRY, make_document
from tests.support.factories import owner_of


def test_withdrawn_replies_leave_the_export_and_can_be_erased(project):
    review = sent(make_document(project, FERRY), assignment_size=1)
    leaving, staying = vote(review, "good", "good")

    withdraw_worker(leaving.worker)
    assert len(list(worker_replies(review.document))) == 1
    erase_work(leaving.worker)
    assert Reply.objects.get().worker == staying.worker


def test_the_boards_document_shows_a_real_rewrite(client, project):
    review = sent(make_document(project, FERRY))
    client.force_login(owner_of(project))
    page = client.get(reverse("crowd:board_document", args=[project.pk, review.pool_id]))
    assert "Does the rewrite say the same?" in page.text


def test_the_questionnaire_is_summed_up_for_those_who_judged_and_stayed(client, project):
    publish_closing_pages(project, [["Age", []]], "")
    review = sent(make_document(project, FERRY), assignment_size=1)
    visits = vote(review, "good", "good", "good")
    for visit, age in zip(visits, ("20", "30", "70"), strict=True):
        project.questionnaires.get().replies.create(worker=visit.worker, answers={"Age": age})
    withdraw_worker(visits[2].worker)

    client.force_login(owner_of(project))
    page = client.get(reverse("crowd:participants", args=[project.pk, review.pool_id]))
    assert "2 workers sent work. 1 more withdrew" in page.text
    assert "Median 25, from 20 to 30" in page.text
