import re

import pytest
from django.urls import reverse

from scriptloom.annotation.models import Answer, Esd, Question
from scriptloom.crowd.models import Task
from scriptloom.crowd.pools import link_batch
from tests.support.bot import Bot
from tests.support.factories import make_asking_study, make_scenario, visit

SHARING = [("a", 2, "b"), ("b", 4, "a"), ("c", 1, "d")]


@pytest.fixture
def bot():
    return Bot()


def open_page(study, worker="W"):
    return Bot().get(reverse("annotation:align", args=[visit(study.pool, worker).token]))


def stored_choices():
    return list(Answer.objects.order_by("pk").values_list("choice", flat=True))


def without_ids(page):
    return re.sub(r"answer-\d+|/visit/[\w-]+/|data-drafts-owner=[^>]+", "", page.html)


def test_questions_on_the_same_two_esds_share_a_page_in_either_direction(scenario):
    page = open_page(make_asking_study(scenario, SHARING))

    assert re.findall('Where is <mark translate="no">(.*?)</mark>', page.html) == [
        "boil the water",
        "add milk",
    ]


def test_steps_gaps_and_none_are_offered_in_the_order_of_the_list(project):
    scenario = make_scenario(project, esds={"a": ["<b>one</b>"], "b": ["x", "y"]})
    Esd.objects.filter(name="b").update(steps=[[2, "x"], [5, "y"]])

    page = open_page(make_asking_study(scenario, [("a", 1, "b")]))

    assert list(page.options.values()) == [["before_2", "2", "between_2_5", "5", "after_5", "none"]]
    assert "<mark>&lt;b&gt;one&lt;/b&gt;</mark>" in page


def test_progress_and_pay_are_on_the_page(scenario, bot):
    study = make_asking_study(scenario, SHARING)
    study.pool.batches.update(reward=150)

    page = bot.submit(open_page(study))

    assert "<b>2</b> of 30 questions done" in page
    assert "Pay: <b>$1.50</b>" in page


def test_a_double_click_stores_one_answer_and_shows_the_same_page(scenario, bot):
    page = open_page(make_asking_study(scenario, SHARING[1:]))

    first, second = bot.submit(page, "2"), bot.submit(page, "2")

    assert first.html == second.html
    assert stored_choices() == ["2"]
    assert Task.objects.order_by("pk").first().filled == 1


@pytest.mark.parametrize(
    ("second", "problem"), [(None, "Please answer every question"), ("99", "Choose one of the answers")]
)
def test_a_refused_page_keeps_its_choices_and_stores_nothing(scenario, bot, second, problem):
    page = open_page(make_asking_study(scenario, SHARING))
    one, two = page.options

    refused = bot.post(page.action, page.fields | {one: "2"} | ({two: second} if second else {}))

    assert (refused.status, refused.checked, refused.options) == (400, {one: "2"}, page.options)
    assert problem in refused
    assert stored_choices() == []


@pytest.mark.parametrize("data", [{}, {"answer-x": "1"}, {"answer-" + "9" * 40: "1"}, {"answer-9999": "1"}])
def test_a_form_with_none_of_the_workers_questions_leads_back_to_their_page(scenario, bot, data):
    page = open_page(make_asking_study(scenario))

    assert bot.post(page.action, data).options == page.options
    assert stored_choices() == []


def test_the_previous_page_can_be_corrected(scenario, bot):
    second = bot.submit(open_page(make_asking_study(scenario, SHARING)), "1")

    previous = bot.get(second.url + "previous/")

    assert list(previous.checked.values()) == ["1", "1"]
    assert bot.submit(previous, "none").html == second.html
    assert stored_choices() == ["none", "none"]


def test_an_answer_that_a_run_has_read_stays_and_the_worker_is_told(scenario, bot):
    second = bot.submit(open_page(make_asking_study(scenario, SHARING)), "1")
    previous = bot.get(second.url + "previous/")
    Answer.objects.update(read=True)

    page = bot.submit(previous, "none")

    assert "can no longer be changed" in page
    assert stored_choices() == list(page.checked.values()) == ["1", "1"]


@pytest.mark.parametrize(
    ("choices", "outcome"),
    [(["2", "2", "2"], ("accepted", "2")), (["2", "2", "3", "3"], ("unsettled", ""))],
)
def test_workers_answer_independently_until_the_question_is_settled(scenario, bot, choices, outcome):
    study = make_asking_study(scenario)
    seen = set()
    for number, choice in enumerate(choices):
        page = open_page(study, f"W{number}")
        seen.add(without_ids(page))
        assert not bot.submit(page, choice).options

    assert len(seen) == 1
    assert Question.objects.values_list("state", "accepted").get() == outcome


def test_a_check_looks_like_any_other_question(scenario, monkeypatch):
    study = make_asking_study(scenario, SHARING[::2])
    as_question = open_page(study, "first")
    Task.objects.filter(question__source_step=2).update(grades=True, open=False)
    monkeypatch.setattr("scriptloom.annotation.alignment.next_page.check_is_due", lambda *_: True)

    as_check = open_page(study, "second")

    assert visit(study.pool, "second").leases.get().is_check
    assert without_ids(as_check) == without_ids(as_question)


def test_nobody_is_asked_about_their_own_esd(scenario, bot):
    study = make_asking_study(scenario, SHARING)
    Esd.objects.filter(name="b").update(author=visit(study.pool, "W").worker)

    bot.work_through(link_batch(study.pool).worker_link + "?worker=W")

    assert Answer.objects.get().question.source_esd.name == "c"
