from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from scriptloom.review.models import Review
from scriptloom.simplification.exports import simplified_text
from scriptloom.simplification.reviews import accept, next_split
from tests.support.documents import make_document, make_reviewer

JOINED = "Ada, who lives in Leeds, and who plays chess, sings.\n\n"


def test_reviewers_at_work_together_fill_each_slot_once_and_lose_no_split(transactional_db, project):
    document = make_document(project, JOINED * 6, reviews_wanted=2)

    def work(reviewer):
        try:
            while split := next_split(document, reviewer):
                accept(split, reviewer)
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as threads:
        list(threads.map(work, [make_reviewer(project) for _ in range(5)]))

    assert list(Review.objects.values_list("counts", flat=True)) == [True] * 24
    assert simplified_text(document) == "Ada sings. Ada lives in Leeds. Ada plays chess.\n\n" * 6
