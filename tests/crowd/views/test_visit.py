"""A visit over HTTP, by a client that keeps no cookies."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.alignment.questions import open_questions
from scriptloom.annotation.alignment.studies import pause_study, stop_study
from scriptloom.annotation.models import Answer, Track
from scriptloom.crowd.assignments import expire_assignments
from scriptloom.crowd.consent import DEFAULT_TEXT, publish_text
from scriptloom.crowd.models import Assignment, Consent, Lease, Pool, Worker
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.visits import LONGEST_WAIT
from scriptloom.crowd.workers import exclude_worker, hash_id, recognise_worker
from scriptloom.engine.scripts import values
from scriptloom.platform.response_delay import DELAY_KEY
from tests.support.bot import Bot
from tests.support.factories import make_asking_study, visit, vote

TWO_PAGES = [("a", 2, "b"), ("c", 1, "d")]


@pytest.fixture
def bot():
    return Bot()


@pytest.fixture
def study(scenario):
    return make_asking_study(scenario, TWO_PAGES)


def link(study, worker="W"):
    return f"{link_batch(study.pool).worker_link}?worker={worker}"


def pass_deadlines():
    Assignment.objects.update(deadline=timezone.now() - timedelta(seconds=1))


def add_question(study, *place):
    track = study.tracks.get()
    open_questions(track, [values.ChosenQuestion(values.Question(track.scenario.name, *place), "A test.")])


def test_a_client_without_cookies_gets_from_link_to_code(study, bot):
    page, headings = bot.get(link(study)), []
    while not page.code:
        headings.append(page.heading)
        page = bot.submit(page)

    practice = [f"Practice {number} of 3" for number in (1, 1, 2, 2, 3, 3)]
    assert headings == ["Tea study", "What to do", *practice, *["Find the same event"] * 2]
    assignment = Assignment.objects.get()
    assert (page.code, assignment.state, assignment.done) == (assignment.code, "finished", 2)
    assert Answer.objects.count() == 2


@pytest.mark.parametrize(("query", "status"), [("", 200), ("?worker=", 200), ("?worker=%07", 400)])
def test_a_link_without_a_usable_id_asks_for_one(study, bot, query, status):
    page = bot.get(link_batch(study.pool).worker_link + query)

    assert (page.status, list(page.fields)) == (status, ["worker"])
    assert not Worker.objects.exists()


@pytest.mark.parametrize("name", ["crowd:enter", "crowd:visit", "annotation:align"])
def test_an_unknown_token_is_explained(db, bot, name):
    page = bot.get(reverse(name, args=["cut-off"]))

    assert (page.status, page.heading) == (404, "This link is incomplete or has expired")


@pytest.mark.parametrize("name", ["annotation:align", "crowd:finish", "crowd:instructions", "crowd:wait"])
def test_no_address_gets_past_consent(study, bot, name):
    consent = bot.get(link(study))

    assert bot.get(reverse(name, args=[Assignment.objects.get().token])).html == consent.html
    assert not Lease.objects.exists()


def test_the_last_page_gives_no_code_while_there_is_work(study, bot):
    page = bot.get(reverse("crowd:finish", args=[visit(study.pool, "W").token]))

    assert (page.heading, page.code) == ("Find the same event", None)


def test_consent_is_recorded_with_its_version_and_asked_again_only_for_a_new_one(scenario, bot):
    study = make_asking_study(scenario, [*TWO_PAGES, ("a", 1, "c")], terms={"assignment_size": 1})
    bot.work_through(link(study))
    assert bot.get(link(study)).heading == "Find the same event"
    bot.work_through(link(study))

    publish_text(scenario.project, "New <terms>.")

    assert "New &lt;terms&gt;." in bot.get(link(study))
    bot.work_through(link(study))
    versions = Assignment.objects.order_by("pk").values_list("consent__text__version", flat=True)
    assert list(versions) == [1, 1, 2]


def test_consent_to_a_text_that_changed_meanwhile_is_asked_again(study, bot):
    page = bot.get(link(study))
    publish_text(study.pool.project, "New terms.")

    assert "This text has just changed" in bot.submit(page)
    assert not Consent.objects.exists()


def test_declining_ends_the_visit_without_a_code(study, bot):
    bot.get(link(study))

    page = bot.post(reverse("crowd:decline", args=[Assignment.objects.get().token]), {})

    assert (page.heading, page.code) == ("You have not taken part", None)
    assert bot.work_through(link(study)).code


def test_a_researcher_makes_a_version_only_by_changing_the_text(project, owner_client):
    url = reverse("crowd:consent_text", args=[project.pk])
    for text in [DEFAULT_TEXT.replace("\n", "\r\n"), " ", "Ours."]:
        owner_client.post(url, {"text": text})

    assert list(project.consent_texts.order_by("pk").values_list("version", "text")) == [
        (1, DEFAULT_TEXT),
        (2, "Ours."),
    ]


def test_a_pools_own_instructions_replace_the_default(study, bot):
    Pool.objects.update(instructions="Think <twice>.")

    page = bot.submit(bot.get(link(study)))

    assert "<p>Think &lt;twice&gt;.</p>" in page
    assert "Two people" not in page


@pytest.mark.parametrize(("choice", "verdict"), [("3", "Right."), ("1", "Not quite.")])
def test_practice_explains_and_leads_on_whatever_the_answer(study, bot, choice, verdict):
    first = bot.submit(bot.submit(bot.get(link(study))))

    explained = bot.submit(first, choice)

    assert f"<b>{verdict}</b> “Add postage” is the same event" in explained
    assert explained.checked == {"answer": "3"}
    assert bot.submit(explained).heading == "Practice 2 of 3"


def test_a_comment_is_saved_and_the_code_stays(study, bot):
    end = bot.work_through(link(study))

    page = bot.post(end.url, {"comment": "Fun <b>task</b>"})

    assert Assignment.objects.get().comment == page.typed == "Fun <b>task</b>"
    assert page.code == end.code


def _hold_everything(study):
    for worker in "ABC":
        Bot().start(link(study, worker))


def _use_up_visits(study):
    Pool.objects.update(assignments_per_worker=1)
    Bot().work_through(link(study))


def _exclude(study):
    exclude_worker(recognise_worker(study.pool.project, "link", "W"), Worker.Exclusion.RESEARCHER)


@pytest.mark.parametrize(
    ("arrange", "heading"),
    [
        (_hold_everything, "All tasks are taken for now"),
        (stop_study, "This study has finished"),
        (pause_study, "This study is paused"),
        (_use_up_visits, "You have done your share"),
        (_exclude, "This study is not open to you"),
        (
            lambda study: Pool.objects.update(allowed_hashes=[hash_id(study.pool.project, "other")]),
            "This study is not open to you",
        ),
        (lambda study: vote(study, "2", "2", "2"), "New tasks are being prepared"),
        (lambda study: Bot().work_through(link(study)), "Nothing new for you at the moment"),
    ],
)
def test_a_worker_who_can_be_given_nothing_is_told_why_at_no_cost(scenario, bot, arrange, heading):
    study = make_asking_study(scenario)
    arrange(study)
    visits = Assignment.objects.count()

    assert bot.get(link(study)).heading == heading
    assert Assignment.objects.count() == visits


def test_opening_the_link_again_shows_the_last_code(study, bot):
    code = bot.work_through(link(study)).code

    assert bot.get(link(study)).code == code


def test_new_questions_reach_a_worker_who_has_seen_the_end(study, bot):
    code = bot.work_through(link(study)).code
    add_question(study, "b", 4, "c")

    page = bot.get(link(study))

    assert "<mark>add milk</mark>" in page
    assert code in page
    assert bot.submit(page).code not in (None, code)
    assert Answer.objects.count() == 3


def test_a_worker_waits_for_a_reclustering_and_goes_on(study, bot):
    page = bot.submit(bot.start(link(study)))
    study.tracks.update(state=Track.State.CLUSTERING)

    waiting = bot.submit(page)
    assert waiting.heading == "One moment"
    assert '<noscript><meta http-equiv="refresh" content="2"></noscript>' in waiting.response.text
    assert bot.client.post(waiting.url).wsgi_request.META[DELAY_KEY] == 0.5
    add_question(study, "b", 4, "c")
    assert "<mark>add milk</mark>" in bot.get(waiting.url)


def test_a_wait_that_lasts_too_long_ends_with_full_pay(study, bot):
    page = bot.submit(bot.start(link(study)))
    study.tracks.update(state=Track.State.CLUSTERING)
    waiting = bot.submit(page)
    Assignment.objects.update(active_at=timezone.now() - LONGEST_WAIT)

    end = bot.submit(waiting)

    assert end.code == Assignment.objects.get().code
    assert "You are paid in full" in end


def test_a_stopped_study_turns_newcomers_away_and_lets_the_others_finish(study, bot):
    training = bot.submit(bot.get(link(study, "training")))
    working = bot.start(link(study, "working"))
    bot.start(link(study, "gone"))

    stop_study(study)

    assert bot.get(link(study, "new")).heading == "This study has finished"
    assert bot.work_through(training.url).code
    assert bot.work_through(bot.submit(working).url).code
    assert Answer.objects.get().worker.external_id == "working"
    pass_deadlines()
    expire_assignments()
    assert not Lease.objects.filter(state=Lease.State.HELD).exists()


def test_a_visit_that_ran_out_before_any_work_gives_no_code(study, bot):
    page = bot.start(link(study))
    pass_deadlines()

    end = bot.get(reverse("crowd:visit", args=[Assignment.objects.get().token]))

    assert (end.status, end.heading, end.code) == (410, "The time for this visit ran out", None)
    assert bot.get(link(study)).options == page.options


def test_a_late_answer_is_kept_and_earns_the_code_but_is_no_vote(scenario, bot):
    study = make_asking_study(scenario)
    page = bot.start(link(study))
    pass_deadlines()
    expire_assignments()
    vote(study, "2", "2", "2")

    end = bot.submit(page, "3")

    assert end.code
    assert "The work that you did is saved" in end
    answers = Answer.objects.order_by("pk").values_list("choice", "state")
    assert list(answers) == [*[("2", "counted")] * 3, ("3", "late")]
