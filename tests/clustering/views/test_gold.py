import json

import pytest

from scriptloom.annotation.scenarios import gold_events
from scriptloom.clustering.models import DraftStep, GoldDraft
from scriptloom.platform.models import Job
from tests.support.factories import make_member, make_scenario, owner_of
from tests.support.runs import key, make_run


@pytest.fixture
def scenario(project):
    return make_scenario(project, gold=True)


@pytest.fixture
def start(owner_client, scenario, url):
    def start_draft(origin, names):
        chosen = [esd.pk for esd in scenario.esds.filter(name__in=list(names))]
        return owner_client.post(url("start_gold"), {"start": origin, "chosen": chosen}, follow=True)

    return start_draft


def changes(**events):
    """Every step of each named ESD goes into the one event."""
    steps = DraftStep.objects.filter(esd__name__in=events)
    return {"changes": json.dumps([[step.pk, events[step.esd.name], True] for step in steps])}


def test_suggestions_of_a_run_are_not_gold_until_placed(owner_client, scenario, url, start):
    make_run(scenario)
    before = gold_events(scenario)
    step = start("run", "a").context["data"]["steps"][1]

    page = owner_client.post(url("finish_gold"), follow=True)

    assert (step["text"], step["event"], step["placed"]) == ("boil the water", "boil water", False)
    assert ("Place every step of at least one ESD" in page.text, gold_events(scenario)) == (True, before)


def test_finished_esds_replace_the_gold_and_the_rest_stay_in_the_draft(owner_client, scenario, url, start):
    make_run(scenario)
    start("run", "ab")

    owner_client.post(url("finish_gold"), changes(a=" one  thing "))

    scenario.refresh_from_db()
    assert gold_events(scenario) == {key(f"a{step}"): "one thing" for step in range(1, 6)}
    assert scenario.gold_origin.startswith(f"Sorted by {owner_of(scenario.project).username} on ")
    assert scenario.gold_origin.endswith(", starting from run 1")
    assert (GoldDraft.objects.count(), Job.objects.get().name) == (1, "clustering.rescore")


def test_draft_from_the_gold_keeps_that_of_other_esds(owner_client, scenario, url, start):
    start("gold", "a")
    assert owner_client.post(url("place_gold"), changes(a="boil")).status_code == 204

    owner_client.post(url("finish_gold"))

    scenario.refresh_from_db()
    gold = gold_events(scenario)
    assert (len(gold), gold[key("a1")], gold[key("b1")], gold[key("d4")]) == (20, "boil", "fill", None)
    assert scenario.gold_origin.startswith("Uploaded; revised by ")
    assert not GoldDraft.objects.exists()


@pytest.mark.parametrize(
    ("origin", "names", "reason"),
    [
        ("nothing", "", "Choose from 1 to 200 ESDs"),
        ("run", "a", "has no run"),
        ("", "a", "what to start from"),
    ],
)
def test_draft_that_cannot_start_says_why(start, origin, names, reason):
    assert (reason in start(origin, names).text, GoldDraft.objects.count()) == (True, 0)


def test_second_start_does_not_wipe_the_draft(start):
    start("nothing", "a")

    assert "You have a draft already" in start("nothing", "bc").text
    assert DraftStep.objects.count() == 5


@pytest.mark.parametrize("sent", ["", "7", "[[ID]]", "[[ID, 3, true]]", f'[[ID, "{"x" * 201}", true]]'])
def test_unreadable_changes_store_nothing(owner_client, url, start, sent):
    start("nothing", "a")

    response = owner_client.post(
        url("place_gold"), {"changes": sent.replace("ID", str(DraftStep.objects.first().pk))}
    )

    assert (response.status_code, DraftStep.objects.filter(placed=True).count()) == (409, 0)


def test_each_expert_has_their_own_draft(owner_client, project, url, start):
    start("nothing", "a")
    theirs = changes(a="boil")
    owner_client.force_login(make_member(project))
    start("nothing", "b")

    assert owner_client.post(url("place_gold"), theirs).status_code == 409
    owner_client.post(url("finish_gold"), {"discard": ""})
    assert GoldDraft.objects.get().author == owner_of(project)
