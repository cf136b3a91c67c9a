"""What a participant reads when they go back, or open a page again. The texts are model-written."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.urls import reverse
from django.utils import timezone

from scriptloom.crowd.consent import current_text, publish_text
from scriptloom.crowd.models import Assignment, Pool, Submission
from scriptloom.crowd.payments.decisions import ask_for_return, reject
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.questionnaires import publish_closing_pages, read_questions
from scriptloom.crowd.withdrawal import withdraw_worker
from tests.support import factories
from tests.support.bot import Bot
from tests.support.payments import finished, handed_in, published, reconcile


def link_named(name, page):
    found = re.search(f'href="([^"]+)">{name}<', page.html)
    return found and unescape(found[1])


def decline(url):
    return Bot().post(Bot().get(url).url.replace("/consent/", "/decline/"), {})


def last_page(submission):
    return Bot().get(reverse("crowd:finish", args=[submission.assignment.token]))


def test_someone_who_declined_on_the_open_link_can_start_again(paid_pool):
    page = decline(link_batch(paid_pool).worker_link + "?worker=ann%26co")
    assert Bot().work_through(link_named("Start again", page)).code
    assert paid_pool.project.workers.get().external_id == "ann&co"


def test_someone_who_declined_by_mistake_starts_again_on_the_same_place_and_is_paid(paid_pool, prolific):
    published(paid_pool, prolific)
    place, url = prolific.accept("ann")
    prolific.submit(place, Bot().work_through(link_named("Start again", decline(url))).code)
    reconcile()
    assert (prolific.paid("reward"), Submission.objects.count()) == ([("ann", 150)], 1)


def test_a_place_that_has_gone_back_cannot_be_started_again(paid_pool, prolific):
    batch = published(paid_pool, prolific)
    place, url = prolific.accept("ann")
    page = decline(url)
    prolific.submit(place, batch.exit_codes["no_consent"])
    assert "has no place for this id" in Bot().get(link_named("Start again", page))
    reconcile()
    assert (link_named("Start again", Bot().get(page.url)), Assignment.objects.count()) == (None, 1)


def test_the_last_page_follows_a_return_and_the_owner_learns_that_the_work_still_counts(
    project, paid_pool, prolific, owner_client
):
    published(paid_pool, prolific, approves_itself=False)
    submission = handed_in(prolific, "ann")
    reconcile()
    ask_for_return(submission, "Random answers.", member=factories.owner_of(project))
    reconcile()
    assert "asked to return this place" in last_page(submission)
    prolific.give_back(submission.external_id)
    reconcile()
    page = last_page(submission)
    assert ("as “returned”" in page, "Submit to" in page, "your pay." in page.html.split("<form")[0]) == (
        True,
        False,
        False,
    )
    assert (
        "still in use" in owner_client.get(reverse("crowd:submission", args=[project.pk, submission.pk])).text
    )


def test_a_place_that_is_over_offers_no_button_that_promises_pay(project, paid_pool, prolific):
    published(paid_pool, prolific, approves_itself=False)
    rejected, late = handed_in(prolific, "ann"), finished(prolific, "bob")
    reconcile()
    reject(rejected, "Random answers. " * 10, member=factories.owner_of(project), category="NO_DATA")
    prolific.advance(hours=2)
    reconcile()
    for submission, status in ((rejected, "rejected"), (late, "timed-out")):
        page = last_page(submission)
        assert (f"as “{status}”" in page, "Submit to" in page) == (True, False)
    assert "decides on your pay" in page


@pytest.mark.parametrize("visits", [1, 2])
@pytest.mark.parametrize(("questions", "debrief"), [("Your age", ""), ("", "Why we asked.")])
def test_opening_the_link_again_skips_no_questionnaire_or_debrief(
    project, paid_pool, visits, questions, debrief
):
    Pool.objects.update(assignment_size=1, assignments_per_worker=visits)
    paid_pool.refresh_from_db()
    publish_closing_pages(project, read_questions(questions), debrief)
    link, bot = link_batch(paid_pool).worker_link + "?worker=ann", Bot()
    closing = bot.submit(bot.start(link))
    first = Assignment.objects.get()

    again = bot.get(link)

    assert first.code not in again
    assert bot.get(link_named("(?:Finish your last one|Open its last page)", again)).url.endswith(
        closing.url[-30:]
    )
    assert bot.submit(closing).code == first.code
    assert first.code in bot.get(link)


def test_the_copy_stays_within_reach_after_a_withdrawal_and_says_so(paid_pool):
    visit = factories.visit(paid_pool, "ann")
    withdraw_worker(visit.worker)
    Assignment.objects.update(deadline=timezone.now() - timedelta(days=400))
    address = link_named("What I agreed to", Bot().get(reverse("crowd:withdraw", args=[visit.token])))
    for copy in (Bot().get(address), Bot().get(address + "?download")):
        assert ("You withdrew on" in copy, "You can withdraw" in copy, "Back to" in copy) == (
            True,
            False,
            False,
        )


def test_addresses_in_the_consent_text_are_links_and_the_rest_stays_text(project, paid_pool):
    publish_text(
        project, 'See https://example.org/privacy?a=1&b=2.\n\n<a href="x">Write</a> to us@example.org'
    )
    page = Bot().get(link_batch(paid_pool).worker_link + "?worker=ann")
    links = re.findall('<a target="_blank" href="([^"]+)"', page.html)
    assert links == ["https://example.org/privacy?a=1&amp;b=2", "mailto:us@example.org"]
    assert "<p>&lt;a href=&quot;x&quot;&gt;Write" in page


def test_pasted_statements_lose_their_bullets(project, owner_client):
    pasted = "- One.\r\n•\tTwo.\r\n☐ Three.\r\n- [ ] Four.\r\n-5 is cold.\r\n•"
    owner_client.post(
        reverse("crowd:consent_text", args=[project.pk]), {"text": "Ours.", "statements": pasted}
    )
    assert current_text(project).statements == ["One.", "Two.", "Three.", "Four.", "-5 is cold."]


def test_someone_who_agreed_and_then_withdrew_is_not_said_to_have_declined(
    project, paid_pool, prolific, owner_client
):
    batch = published(paid_pool, prolific)
    place, url = prolific.accept("ann")
    Bot().start(url)
    withdraw_worker(project.workers.get())
    prolific.submit(place, batch.exit_codes["no_consent"])
    reconcile()
    page = owner_client.get(batch.get_absolute_url()).text
    assert ("Withdrew" in page, "Declined consent" in page) == (True, False)


def test_prolific_follows_a_limit_on_visits_that_is_lowered_halfway(paid_pool, prolific, owner_client):
    batch = published(paid_pool, prolific, visits_each=3)
    [study] = prolific.studies.values()
    for limit, sent in ((2, 2), (5, 3)):
        Pool.objects.update(assignments_per_worker=limit)
        reconcile()
        assert study["submissions_config"]["max_submissions_per_participant"] == sent
        assert ("now allow only 2" in owner_client.get(batch.get_absolute_url()).text) == (limit == 2)
