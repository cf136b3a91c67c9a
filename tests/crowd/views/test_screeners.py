import pytest
from django.urls import reverse

from scriptloom.crowd.models import Batch, Worker
from scriptloom.crowd.workers import exclude_worker, recognise_worker
from tests.fakes.prolific_filters import LANGUAGES, POPULATION
from tests.fakes.server import NotAllowed
from tests.support.payments import make_batch, reconcile, sums

TERMS = {
    "token": "a" * 32,
    "title": "Match",
    "description": "Pick.",
    "reward": "1.50",
    "minutes": 10,
    "places": 3,
}
CHOSEN = {
    "screener": ["age", "fluent-languages", "joined_between", "participant_group_blocklist"],
    "screener-age-lower": "21",
    "screener-age-upper": "40",
    "screener-fluent-languages": ["7", "3"],
    "screener-joined_between-upper": "2024-01-31",
    "screener-participant_group_blocklist": "theirs",
}


@pytest.fixture
def send(owner_client, project, paid_pool, prolific):
    address = reverse("crowd:publish", args=[project.pk, paid_pool.pk, "prolific"])
    prolific.groups["theirs"] = {"name": "Theirs", "members": {"ABLOCKED"}, "is_deleted": False}
    return lambda fields: owner_client.post(address, TERMS | fields)


def test_choices_ranges_and_both_blocklists_decide_who_gets_in(send, project, prolific):
    exclude_worker(recognise_worker(project, "prolific", "AEXCLUDED"), Worker.Exclusion.RESEARCHER)
    for _ in range(2):
        assert send(CHOSEN | {"confirmed": 600}).status_code == 302
    reconcile()
    prolific.people = {
        "AOLD": {"age": 41},
        "AOTHER": {"fluent-languages": "19"},
        "ANEW": {"joined_between": "2025-01-01"},
    }
    for worker in (*prolific.people, "AEXCLUDED", "ABLOCKED"):
        with pytest.raises(NotAllowed, match="not eligible"):
            prolific.accept(worker)
    prolific.accept("AWORKER1")
    assert Batch.objects.get(provider="prolific").screener_summary[:3] == [
        "Age: 21 to 40",
        "Fluent languages: English, German",
        "Joined between: up to 2024-01-31",
    ]


@pytest.mark.parametrize(("currency", "country"), [("USD", "1"), ("GBP", "0")])
def test_the_usual_set_is_found_by_its_labels_and_counted_for_nothing(send, project, currency, country):
    project.currency = currency
    project.save()
    page = send({"usual_screeners": 1, "reward": "", "confirmed": 600})
    assert page.context["eligible"] == sum(
        (person["fluent-languages"], person["current-country-of-residence"]) == ("7", country)
        and person["approval_rate"] >= 95
        for person in POPULATION
    )
    assert sums(project) == (0, 0)


def test_the_usual_set_keeps_what_was_chosen_and_a_screener_can_be_removed(send):
    chosen = {"screener": ["approval_rate", "age"], "screener-approval_rate-lower": "99"}
    form = send(chosen | {"usual_screeners": 1}).context["screeners"]
    assert (len(form.chosen), form["screener-approval_rate-lower"].value()) == (4, "99")
    form = send(chosen | {"remove_screener": "age"}).context["screeners"]
    assert [screener.id for screener in form.chosen] == ["approval_rate"]


def test_a_count_of_zero_is_fewer_than_25(send):
    page = send({"screener": "current-country-of-residence", "screener-current-country-of-residence": "4"})
    assert all(text in page.text for text in ("Fewer than 25 people", "Iceland", "Publish for $6.00"))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"screener-age-lower": "17"}, "greater than or equal to 18"),
        ({"screener-age-lower": "41"}, "upper end is below"),
        ({"screener-age-lower": "9" * 5000}, "Enter a whole number"),
        ({"screener-age-lower": "", "screener-age-upper": ""}, "Say who qualifies"),
        ({"screener-fluent-languages": []}, "Say who qualifies"),
        ({"screener-fluent-languages": "English"}, "Select a valid choice"),
        ({"screener": "shoe-size"}, "no longer in the list"),
        ({"filters": "shoe-size: 1"}, "shoe-size is not a filter"),
    ],
)
def test_a_bad_screener_commits_nothing(send, project, wrong, message):
    assert message in send(CHOSEN | wrong | {"confirmed": 600}).text
    assert sums(project) == (0, 0)


@pytest.mark.parametrize("fault", ["refused", "throttled", "broken", "dropped"])
@pytest.mark.parametrize("operation", ["list_filters", "count_eligible"])
def test_after_a_fault_the_screeners_are_kept_and_nothing_is_published_without_them(
    send, project, prolific, operation, fault
):
    prolific.inject(fault, on=operation)
    page = send(CHOSEN | {"confirmed": 600}).text
    assert ('name="screener-age-lower" value="21"' in page, sums(project)) == (True, (0, 0))


def test_a_batch_of_the_first_release_is_published_with_its_typed_filters(
    send, owner_client, paid_pool, prolific
):
    batch = make_batch(paid_pool, prolific)
    stored = {"countries": [], "approval_rate": None, "approved_count": None, "desktop_only": False}
    stored["filters"] = {"previous_studies_blocklist": ["66aa01"]}
    Batch.objects.filter(pk=batch.pk).update(requirements=stored, exit_codes={})
    reconcile()
    [study] = prolific.studies.values()
    assert (study["filters"][0]["selected_values"], len(study["completion_codes"])) == (["66aa01"], 1)
    assert "previous_studies_blocklist: 66aa01" in owner_client.get(batch.get_absolute_url()).text


def test_a_usual_screener_that_prolific_no_longer_lists_is_pointed_out(send, monkeypatch):
    assert "Not all of those three" not in send({"usual_screeners": 1}).text
    monkeypatch.delitem(LANGUAGES, "7")
    assert "Not all of those three" in send({"usual_screeners": 1}).text
