"""What a worker who has been stopped reads."""

from urllib.parse import urlsplit

from scriptloom.crowd.models import Worker
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from tests.support.bot import Bot
from tests.support.factories import make_asking_study
from tests.support.payments import listed, published, reconcile


def test_a_stopped_worker_reads_why_and_who_decides_their_pay_until_it_is_undone(scenario):
    link = urlsplit(make_asking_study(scenario, [("a", 2, "b"), ("c", 2, "d")]).worker_link).path
    bot, url = Bot(), f"{link}?worker=ann"
    second = bot.submit(bot.start(url))
    exclude_worker(Worker.objects.get(), Worker.Exclusion.CHECKS)

    last, again = bot.get(second.url), bot.get(url)

    assert (last.heading, "paid in full" in last) == ("Your work has been stopped", False)
    assert "were checks" in last
    assert "decides on your pay" in last
    assert ("were checks" in again, again.code) == (True, last.code)
    readmit_worker(Worker.objects.get())
    assert bot.get(last.url).heading == "Thank you"


def test_a_paid_worker_is_promised_only_the_decision_that_follows(project, paid_pool, fake):
    published(paid_pool, fake)
    place, url = fake.accept("AWORKER1")
    code = Bot().work_through(url).code
    exclude_worker(Worker.objects.get(), Worker.Exclusion.RESEARCHER)
    fake.submit(place, code)
    reconcile()

    page = Bot().get(url)

    assert "The researcher has excluded you" in page
    assert "decides whether to approve it" in page
    assert (list(listed(project)), fake.paid("reward")) == (["undecided"], [])
