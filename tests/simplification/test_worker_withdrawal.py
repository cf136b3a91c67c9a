"""Withdrawal and preview for the workers who judge rewrites."""

from django.urls import reverse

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
