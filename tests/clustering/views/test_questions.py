import pytest

from scriptloom.annotation.models import Question
from scriptloom.clustering.inputs import inputs_of
from scriptloom.engine.scripts import values
from scriptloom.platform.models import Job
from tests.support.factories import make_asking_study, owner_of, vote
from tests.support.runs import make_run


@pytest.fixture
def unsettled(scenario):
    vote(make_asking_study(scenario, [("a", 2, "b")]), "1", "2", "3")
    return Question.objects.get(state="unsettled")


def test_filters_count_and_list_by_outcome(owner_client, scenario, url, unsettled):
    def look(**query):
        context = owner_client.get(url("questions"), query).context
        return list(context["page"]), {name: count for name, _, count in context["filters"] if count}

    assert look(state="unsettled") == ([unsettled], {"": 1, "unsettled": 1})
    assert look(round=2) == look(esd=scenario.esds.get(name="c").pk) == ([], {})
    owner_client.post(url("verdict", unsettled.pk), {"choice": "2"})
    assert look(state="unsettled") == ([], {"": 1, "adjudicated": 1})


def test_verdict_reclusters_and_enters_the_runs_until_it_is_undone(owner_client, scenario, url, unsettled):
    owner_client.post(url("verdict", unsettled.pk), {"choice": "2"})

    assert Question.objects.get().adjudicator == owner_of(scenario.project)
    assert Job.objects.filter(name="clustering.recluster").delete()[0] == 1
    verdicts = inputs_of(make_run(scenario)).corrections.verdicts
    assert verdicts == ((values.Question("making tea", "a", 2, "b"), "2"),)

    owner_client.post(url("verdict", unsettled.pk), {"undo": ""})

    assert Job.objects.filter(name="clustering.recluster").count() == 1
    assert inputs_of(make_run(scenario)).corrections.verdicts == ()


@pytest.mark.parametrize(
    ("state", "choice", "reason"), [("unsettled", "9", "Choose a step"), ("open", "2", "answers are all in")]
)
def test_impossible_verdict_is_refused(owner_client, url, unsettled, state, choice, reason):
    Question.objects.update(state=state)

    page = owner_client.post(url("verdict", unsettled.pk), {"choice": choice}, follow=True)

    assert (reason in page.text, Question.objects.get().verdict) == (True, "")


def test_overruled_link_no_longer_grades_workers(owner_client, url, unsettled):
    Question.objects.update(state="accepted", accepted="1", expected="1", check_origin="unanimous")

    owner_client.post(url("verdict", unsettled.pk), {"choice": "2"})

    assert Question.objects.values_list("check_origin", "task__grades").get() == ("refused", False)
