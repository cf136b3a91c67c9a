import pytest

from scriptloom.crowd.providers.base import EntryRefused, ProviderError
from scriptloom.crowd.providers.prolific.demographics import read_demographics
from scriptloom.crowd.providers.registry import get_provider
from scriptloom.crowd.providers.values import Admission, BonusOrder, Requirements, Status
from tests.fakes.parts import publish, query_of, submitted


@pytest.fixture
def fake(prolific):
    return prolific


def test_the_study_is_reviewed_by_hand_and_its_description_stays_text(provider, fake):
    wanted = Requirements(desktop_only=True, filters={"previous_studies_blocklist": ("earlier",)})
    study = fake.studies[publish(provider, requirements=wanted, minutes_allowed=11)]
    assert study["completion_codes"][0]["actions"] == [{"action": "MANUALLY_REVIEW"}]
    assert study["description"] == "<p>Write &lt;5&gt; short steps &amp; more.</p>"
    assert (study["maximum_allowed_time"], study["device_compatibility"]) == (29, ["desktop"])
    assert [rule["filter_id"] for rule in study["filters"]] == [
        "previous_studies_blocklist",
        "participant_group_blocklist",
    ]


@pytest.mark.parametrize("changed", ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"])
def test_an_entry_must_match_its_submission(provider, fake, changed):
    publish(provider)
    with pytest.raises(EntryRefused, match="does not know this visit"):
        provider.read_entry(query_of(fake.accept("AWORKER1")[1]) | {changed: "other"})


def test_a_returned_submission_cannot_start_and_cannot_be_approved(provider, fake):
    publish(provider)
    submission, url = fake.accept("AWORKER1")
    fake.give_back(submission)
    assert not provider.read_entry(query_of(url)).may_start
    assert provider.approve(submission).status == Status.RETURNED


def test_an_unknown_status_is_kept_as_it_came(provider, fake):
    part = publish(provider)
    fake.accept("AWORKER1", status="ON HOLD")
    [report] = provider.reports(part)
    assert (report.status, report.status_text) == (Status.OTHER, "ON HOLD")


def test_a_bonus_billed_in_the_wrong_unit_is_not_paid(provider, fake):
    part = publish(provider)
    fake.bonus_unit = 10_000
    with pytest.raises(ProviderError, match=r"charge 40\.00 for a bonus of 0\.30"):
        provider.send_bonus(BonusOrder(part, submitted(fake), "AWORKER1", 30, "Thanks", "token"))
    assert fake.ledger == []


@pytest.mark.parametrize(
    ("operation", "fault", "unknown"),
    [("draw_up_bonus", "dropped", False), ("pay_bonus", "dropped", True), ("pay_bonus", "throttled", True)],
)
def test_only_the_pay_call_leaves_a_bonus_in_doubt(provider, fake, operation, fault, unknown):
    part = publish(provider)
    fake.inject(fault, on=operation)
    with pytest.raises(ProviderError) as caught:
        provider.send_bonus(BonusOrder(part, submitted(fake), "AWORKER1", 30, "Thanks", "token"))
    assert caught.value.outcome_unknown == unknown


@pytest.mark.parametrize("earlier_calls", range(3))
def test_each_shape_of_error_gives_its_cause(provider, fake, earlier_calls):
    fake.log += ["me"] * earlier_calls
    with pytest.raises(ProviderError, match="Prolific refused: Request failed; reward: Too low"):
        publish(provider, reward=10)


@pytest.mark.parametrize("token", ["wrong-token", "wrong\ntoken"])
def test_a_bad_token_is_named_but_not_shown(fake, monkeypatch, token):
    monkeypatch.setenv("SCRIPTLOOM_PROLIFIC_TOKEN", token)
    with pytest.raises(ProviderError, match="SCRIPTLOOM_PROLIFIC_TOKEN") as caught:
        get_provider("prolific").balance()
    assert "wrong" not in str(caught.value)


def test_demographics_come_by_submission_without_ids_times_or_withheld_cells(provider, fake):
    part = publish(provider)
    fake.people["AWORKER1"] = {"age": 41, "current-country-of-residence": "2"}
    stayed, left = submitted(fake), submitted(fake, "AWORKER2")
    fake.give_back(left)
    known = {"Total approvals": "250", "Student status": ""}
    assert provider.demographics(part) == {
        stayed: known | {"Age": "41", "Sex": "Female", "Country of residence": "Ireland"},
        left: known | {"Age": "", "Sex": "", "Country of residence": ""},
    }


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        (Requirements(filters={"fluent-languages": ("English",)}), "needs the ids of its choices"),
        (Requirements(filters={"shoe-size": ("1",)}), "is not a filter"),
        (Requirements(ranges={"age": (17, None)}), "out of range"),
    ],
)
def test_a_filter_that_prolific_refuses_is_named(provider, wanted, cause):
    for call in (lambda: provider.count_eligible(wanted, ""), lambda: publish(provider, requirements=wanted)):
        with pytest.raises(ProviderError, match=cause):
            call()


def test_limits_on_admission_leave_the_studys_other_settings_alone(provider, fake):
    part = publish(provider)
    fake.studies[part]["submissions_config"]["auto_rejection_categories"] = ["EXCEPTIONALLY_FAST"]
    provider.set_admission(part, Admission(visits_each=4))
    assert fake.studies[part]["submissions_config"] == {
        "max_submissions_per_participant": 4,
        "max_concurrent_submissions": -1,
        "auto_rejection_categories": ["EXCEPTIONALLY_FAST"],
    }


def test_a_group_that_was_deleted_is_not_used_as_the_blocklist(provider, fake):
    deleted = provider.exclusion_list("Ours")
    fake.groups[deleted]["is_deleted"] = True
    assert deleted != provider.exclusion_list("Ours") == provider.exclusion_list("Ours")


def test_no_column_of_demographics_brings_an_id_along():
    text = "Submission id,Participant id,Age,URL,Other\r\nsub1,pid1,41,https://a.example/?PID=pid1,sub1\r\n"
    assert read_demographics(text) == {"sub1": {"Age": "41", "URL": "", "Other": ""}}
