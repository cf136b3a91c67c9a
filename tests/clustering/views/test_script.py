import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from scriptloom.annotation.models import Esd, Flag
from scriptloom.clustering import corrections
from scriptloom.clustering.job_requests import request_run
from scriptloom.clustering.models import Correction, Round
from scriptloom.platform.models import Job, Role
from tests.support.factories import TEA, make_asking_study, make_member, make_scenario, owner_of, vote
from tests.support.runs import event_with, key, make_run, steps_with


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        (None, "No script yet The scenario has 4 ESDs"),
        ({"state": "waiting"}, "on its way Waiting to be clustered"),
        ({"state": "running", "note": "Reading the steps"}, "on its way Reading the steps"),
        ({"state": "failed", "error": "No model."}, "first run failed Clustering failed Try again No model."),
    ],
)
def test_page_says_why_there_is_no_script(owner_client, scenario, url, job, expected):
    if job:
        request_run(scenario)
        Job.objects.update(**job)
    request_run(make_scenario(scenario.project, "another"))

    assert expected in words(owner_client.get(url("script")))


def test_trying_again_restarts_the_failed_job(owner_client, scenario, url):
    request_run(scenario)
    Job.objects.update(state="failed")

    owner_client.post(url("recluster"))

    assert Job.objects.get().state == "waiting"


def test_graph_links_main_events_boxes_any_order_and_folds_rare_ones(owner_client, scenario, url, ref):
    scenario.esds.all().delete()
    fill, bag = {"fill the kettle": "fill"}, {"get a tea bag": "bag"}
    esds = {"a": fill | bag, "b": bag | fill, "c": fill | bag, "d": bag | fill | {"ring mum": ""}}
    for name, steps in esds.items():
        Esd.objects.create(scenario=scenario, name=name, steps=list(enumerate(steps, start=1)))
    make_run(scenario, esds)

    page = owner_client.get(url("script"))

    picture = page.context["picture"].markup
    assert set(re.findall(r'href="\?event=([^"]+)"', picture)) == {ref("a1"), ref("a2")}
    assert ("any order" in picture, "ring mum" in picture) == (True, False)
    assert "1 rare event, left out of the picture ring mum" in words(page)
    assert "Left out: 1 of 3 events, with 1 of 9 steps." in words(page)

    owner_client.get(url("script"), {"detail": "all", "order_counts": "1"})
    later = owner_client.get(url("script"))

    assert f'href="?event={ref("d3")}"' in later.context["picture"].markup
    assert "left out of the picture" not in words(later)
    assert ": 2 of 4" in words(later)
    address = re.search(r'href="([^"]*script\.svg[^"]*)"', later.text)[1].replace("&amp;", "&")
    downloaded = owner_client.get(address).getvalue().decode()
    assert ("ring mum" in downloaded, ": 2 of 4" in downloaded) == (True, True)


def test_step_shows_its_esd_and_the_answers_from_and_to_it(owner_client, scenario, url, ref):
    vote(make_asking_study(scenario, [("a", 2, "b")]), "2", "2", "between_1_2", "2")
    make_run(scenario)

    source, target, other = (
        words(owner_client.get(url("script"), {"step": ref(name)}, headers={"X-Part": "panel"}))
        for name in ("a2", "b2", "b3")
    )

    votes = "3 × “boil water” 1 × No step; it belongs between steps 1 and 2 Accepted"
    assert (votes in source, votes in target) == (True, True)
    assert "Step 2 of ESD a ; 90% sure" in source
    assert "No question has been about this step." in other


def test_search_finds_steps_by_all_its_words_in_any_case(owner_client, scenario, url):
    make_run(scenario)

    panel = owner_client.get(url("script"), {"q": "KETTLE wat"}).context["panel"]

    assert [[step.text for _, step in hit["steps"]] for hit in panel["hits"]] == [
        ["put water in kettle", "fill kettle with water"]
    ]


@pytest.mark.parametrize("value", ["", "9999.1", "1.99", "x.y", "1.²", "9" * 5000])
def test_stale_or_odd_query_still_gives_the_page(owner_client, scenario, url, value):
    make_run(scenario)
    query = dict.fromkeys(["event", "step", "round", "track", "esd", "state", "only", "start", "last"], value)

    for name in ("script", "questions", "esds", "adjudicate"):
        assert owner_client.get(url(name), query).status_code == 200


def test_status_counts_the_round_and_its_version_follows_the_script(owner_client, scenario, url):
    vote(make_asking_study(scenario, [("a", 2, "b"), ("c", 2, "d")], budget=10), "2", "2", "2")
    make_run(scenario)
    versions = []

    def look():
        response = owner_client.get(url("status"))
        versions.append(response.context["version"])
        return words(response)

    assert "1 of 2 questions closed 3 of 6 answers; asked so far: 2 of 10 questions." in look()
    look()
    correction = corrections.rename_event(scenario, owner_of(scenario.project), key("a1"), "fill")
    look()
    corrections.undo_correction(correction, correction.author)
    look()
    make_run(scenario)
    look()
    assert [versions.index(version) for version in versions] == [0, 0, 2, 3, 4]


def test_move_returns_to_the_event_that_the_steps_left(owner_client, scenario, url, ref):
    make_run(scenario)
    form = {"action": "move", "event": ref("a5"), "steps": [ref("a5")], "other": ref("b4")}

    page = owner_client.post(url("correct"), form | {"members": f"{ref('a5')} {ref('b5')}"}, follow=True)

    assert steps_with(scenario, "a5") == "a5 b4 c4"
    assert page.context["panel"]["event"] == event_with(scenario, "b5")


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"action": "split"}, "Tick at least one step first."),
        ({"action": "merge", "other": ""}, "Choose an event first."),
        ({}, "Choose a correction to make."),
    ],
)
def test_incomplete_correction_is_refused_in_words(owner_client, scenario, url, ref, form, reason):
    make_run(scenario)

    page = owner_client.post(url("correct"), form | {"event": ref("a1")}, follow=True)

    assert reason in words(page)
    assert not Correction.objects.exists()


def test_name_stays_text_and_reaches_the_export(owner_client, scenario, url, ref):
    make_run(scenario)
    form = {"action": "rename", "event": ref("a1"), "name": "<img src=x>"}

    page = owner_client.post(url("correct"), form, follow=True)
    export = owner_client.get(f"/projects/{scenario.project_id}/data/scripts.json")

    assert ("<img src=x>" in page.text, "&lt;img src=x&gt;" in page.context["picture"].markup) == (
        False,
        True,
    )
    assert '"label": "<img src=x>"' in export.text


def test_list_marks_corrections_that_rest_or_are_undone(owner_client, scenario, url):
    make_run(scenario)
    author = owner_of(scenario.project)
    corrections.mark_outside(scenario, author, [key("d4")])
    merge = corrections.merge_events(scenario, author, key("a1"), key("a2"))
    make_run(scenario)
    scenario.esds.filter(name="d").update(excluded=True)

    listed = words(owner_client.post(url("undo", merge.pk), {"listed": ""}, follow=True))

    assert "as outside the script Resting while an ESD is excluded or replaced" in listed
    assert f"undone by {author.username}" in listed
    assert event_with(scenario, "a1") != event_with(scenario, "a2")


def test_esds_can_be_filtered(owner_client, scenario, url):
    Flag.objects.create(esd=scenario.esds.get(name="b"), kind="fast", detail="Written in 2 s.")
    scenario.esds.filter(name="c").update(excluded=True)

    def listed(only):
        return [esd.name for esd in owner_client.get(url("esds"), {"only": only}).context["page"]]

    assert [listed(only) for only in ("", "flagged", "excluded", "gold")] == [list("abcd"), ["b"], ["c"], []]
    assert "Very fast Written in 2 s." in words(owner_client.get(url("esd", scenario.esds.get(name="b").pk)))


def test_reviewers_are_kept_out_and_rows_belong_to_their_scenario(client, scenario, url):
    other = make_scenario(scenario.project, "another")
    client.force_login(make_member(scenario.project, Role.REVIEWER))
    assert client.get(url("script")).status_code == 403

    client.force_login(owner_of(scenario.project))
    assert client.get(url("esd", other.esds.first().pk)).status_code == 404


def test_lists_make_the_same_queries_at_any_size(owner_client, project):
    def queries(size):
        esds = {f"{name}{copy}": steps for copy in range(size) for name, steps in TEA.items()}
        scenario = make_scenario(project, f"tea {size}", esds, gold=True)
        study = make_asking_study(scenario, [("a0", 2, f"b{copy}") for copy in range(size)])
        vote(study, *["2"] * size)
        for number in range(size):
            make_run(scenario, esds)
            Round.objects.create(track=study.tracks.get(), number=number, size=1)
            corrections.rename_event(scenario, owner_of(project), ("a0", 1), f"fill {number}")
        step = f"?step={scenario.esds.get(name='a0').pk}.2"
        counts = {}
        for number, part in enumerate(["", step, "esds/", "runs/", "questions/", "corrections/", "gold/"]):
            with CaptureQueriesContext(connection) as captured:
                assert owner_client.get(scenario.get_absolute_url() + part).status_code == 200
            counts[number] = len(captured)
        return counts

    assert queries(1) == queries(4)
