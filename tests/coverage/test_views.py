import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from scriptloom.coverage.annotations import next_story
from scriptloom.coverage.models import Story
from scriptloom.coverage.samples import create_sample
from scriptloom.coverage.verdicts import make_verdict
from scriptloom.dashboard.demo.stories import add_stories
from scriptloom.review.models import Review
from tests.support.factories import make_member, owner_of
from tests.support.jobs import run_jobs
from tests.support.stories import TEA_STORY, make_sample, say

OPTIONS = {"size": 500, "seed": 0, "annotators": 3}


def url(name, project, *ids):
    return reverse(f"coverage:{name}", args=[project.pk, *ids])


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", b"One, two.\r\n\r\nThree.\r\n"), ("a.csv", b'id,Text\n7,"One, two."\n8,Three.\n')],
)
def test_text_and_csv_give_the_same_stories(owner_client, project, name, content):
    owner_client.post(url("add", project), OPTIONS | {"upload": SimpleUploadedFile(name, content)})

    assert dict(Story.objects.values_list("number", "text")) == {1: "One, two.", 2: "Three."}


def test_a_table_without_stories_is_refused_and_nothing_is_stored(owner_client, project):
    upload = SimpleUploadedFile("a.csv", b"id,body\n1,Hello\n")

    response = owner_client.post(url("add", project), OPTIONS | {"upload": upload})

    assert "add one with the column text" in response.text
    assert not project.panels.exists()


@pytest.mark.parametrize(
    ("posted", "cause"),
    [
        ({}, "Mark a scenario"),
        ({"mark-999999": "central"}, "not on this sample"),
        ({"missing": "Making Tea"}, "is not missing"),
        ({"missing": "a;b;c;d;e;f"}, "at most 5"),
    ],
)
def test_an_unusable_verdict_is_refused_and_the_typing_is_kept(
    owner_client, project, scenario, posted, cause
):
    sample = make_sample(project)
    story = next_story(sample, owner_of(project))

    address = url("annotate", project, sample.panel_id)
    response = owner_client.post(address, {"story": story.pk} | posted, follow=True)

    assert cause in response.text
    assert response.context["missing"] == posted.get("missing", "").replace(";", "; ")
    assert not Review.objects.exists()


def test_verdicts_stay_hidden_until_all_are_in(owner_client, project, scenario):
    sample = make_sample(project)
    say(sample, make_member(project), missing=["skating"])

    for address in (
        url("annotate", project, sample.panel_id),
        url("sample", project, sample.pk),
        url("stories", project, sample.pk),
    ):
        assert "skating" not in owner_client.get(address).text


def test_a_researcher_can_overrule_a_settled_story(owner_client, project, scenario):
    sample = make_sample(project, annotators=1)
    story = say(sample, owner_of(project))

    adjudication = owner_client.post(url("reopen", project, sample.pk, story.pk)).url
    owner_client.post(adjudication, {"story": story.pk, f"mark-{scenario.pk}": "central"})

    case = sample.panel.cases.get()
    assert (case.state, case.decision) == ("adjudicated", make_verdict([scenario.pk]))


def test_matching_that_failed_says_why_and_can_be_tried_again(owner_client, project, scenario):
    sample = create_sample(project, "Diaries", [TEA_STORY])
    owner_client.post(url("start", project, sample.pk))
    project.jobs.update(state="failed", error="Out of memory.")
    assert "Out of memory." in owner_client.get(sample.get_absolute_url()).text

    owner_client.post(url("start", project, sample.pk))
    run_jobs()

    assert sample.stories.get().suggestions == [scenario.pk]


def test_deleting_a_sample_takes_its_stories_and_verdicts(owner_client, project, scenario):
    sample = make_sample(project)
    say(sample, owner_of(project))

    owner_client.post(url("delete", project, sample.pk))

    assert (Story.objects.count(), Review.objects.count(), project.pools.count()) == (0, 0, 0)


def test_the_demos_only_member_gets_a_result_from_one_verdict(owner_client, project, scenario):
    add_stories(project)
    run_jobs()
    sample = project.samples.get()

    say(sample, owner_of(project), [scenario])

    assert "95% interval 20.7% to 100.0%" in owner_client.get(sample.get_absolute_url()).text


def test_pages_make_as_many_queries_for_many_stories_as_for_one(owner_client, project, scenario):
    def queries(size):
        sample = make_sample(project, [TEA_STORY] * size, annotators=1)
        for number in range(size):
            say(sample, owner_of(project), [scenario], missing=[f"hobby {number}"])
        with CaptureQueriesContext(connection) as captured:
            for address in (
                url("samples", project),
                url("sample", project, sample.pk),
                url("stories", project, sample.pk),
                *(url("export", project, sample.pk, name) for name in ("stories", "marks", "missing")),
            ):
                assert owner_client.get(address).status_code == 200
        return len(captured)

    assert queries(1) == queries(6)
