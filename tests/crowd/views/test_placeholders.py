from urllib.parse import urlencode, urlsplit

import pytest

from scriptloom.crowd.models import LinkProblem, Submission, Worker
from scriptloom.crowd.providers.placeholders import is_placeholder
from tests.support.bot import Bot
from tests.support.factories import make_asking_study
from tests.support.payments import published

PLACEHOLDERS = [
    *["{{%PROLIFIC_PID%}}", "${e://Field/ResponseID}", "undefined", "ID", "e://Field/ResponseID", "{{%PROL"],
    *["%7B%7B%25PROLIFIC_PID%25%7D%7D", "%SURVEY_CODE%", "%caseNumber%", "{TOKEN}", "$${id}", "[record-id]"],
    *[
        '[survey("session id")]',
        "[object Object]",
        "<id>",
        "«Worker»",
        "*|UNIQID|*",
        "@id@",
        "##id##",
        "$pid",
    ],
    *["xxxxx", "...", "null", "None", "NaN", "#N/A", " id ", "YOUR_ID_HERE", "workerId", "PROLIFIC_PID"],
]
IDS = ["5f3c9a1b2d4e6f7a8b9c0d1e", "A2XYZ9QK", "R_1a2B3c", "ann+lab@example.org", "Nan", "Sid", "David", "7"]
IDS += ["id7", "worker 12", "Ann [lab 2]", "@ann", "#12", "王芳", "Ида", "O'Neil", "x", "W"]


def test_placeholders_are_told_from_ids():
    assert [text for text in PLACEHOLDERS if not is_placeholder(text)] == []
    assert [text for text in IDS if is_placeholder(text)] == []


def test_people_who_follow_an_unfilled_link_are_asked_and_stay_apart(owner_client, project, scenario):
    study = make_asking_study(scenario, terms={"assignment_size": 1})
    link, bot = urlsplit(study.worker_link).path, Bot()
    codes = set()
    for name, unfilled in [("ann", ""), ("bo", "undefined"), ("cy", "{{%PROLIFIC_PID%}}")]:
        page = bot.get(f"{link}?{urlencode({'worker': unfilled})}")
        assert ("does not say who you are" in page, page.fields["worker"]) == (True, "")
        codes.add(bot.work_through(f"{link}?{urlencode(page.fields | {'worker': name})}").code)

    assert (len(codes), {*Worker.objects.values_list("external_id", flat=True)}) == (3, {"ann", "bo", "cy"})
    assert "worker={{%PROLIFIC_PID%}}" in owner_client.get(study.get_absolute_url()).text
    [concern] = owner_client.get(project.get_absolute_url()).context["concerns"]
    assert "opened 3 times" in owner_client.get(concern.url).text
    assert owner_client.post(concern.url, follow=True).context["concerns"] == []


@pytest.mark.parametrize(("query", "status"), [("", 200), ("?typed=1&worker=ID", 400)])
def test_a_bare_link_or_a_typed_placeholder_is_no_fault_of_the_link(scenario, query, status):
    page = Bot().get(urlsplit(make_asking_study(scenario).worker_link).path + query)

    assert (page.status, Worker.objects.count(), LinkProblem.objects.count()) == (status, 0, 0)


def test_a_prolific_worker_finds_their_place_by_their_id_and_can_hand_it_in(paid_pool, prolific):
    published(paid_pool, prolific)
    place, url = prolific.accept("AWORKER1")
    path, bot = urlsplit(url).path, Bot()

    asked = bot.get(f"{path}?{urlencode({'PROLIFIC_PID': '{{%PROLIFIC_PID%}}'})}")
    stranger = bot.get(f"{path}?typed=1&worker=ASTRANGER")
    last = bot.work_through(f"{path}?typed=1&worker=AWORKER1")

    assert ("Your Prolific id" in asked, stranger.status, "Submit to Prolific" in last) == (True, 400, True)
    assert Submission.objects.values_list("external_id", "worker__external_id").get() == (place, "AWORKER1")
    assert (Worker.objects.count(), LinkProblem.objects.get().count) == (1, 1)


def test_an_mturk_link_with_a_placeholder_makes_no_worker(paid_pool, mturk):
    published(paid_pool, mturk)

    page = Bot().get(mturk.accept("AWORKER1")[1].replace("AWORKER1", "WORKERID"))

    assert (page.status, Worker.objects.count()) == (400, 0)
    assert LinkProblem.objects.get().parameter == "workerId=WORKERID"
