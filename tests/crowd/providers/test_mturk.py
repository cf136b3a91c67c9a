import pytest

from scriptloom.crowd.providers.base import EntryRefused, ProviderError
from scriptloom.crowd.providers.mturk.documents import read_receipt
from scriptloom.crowd.providers.values import BonusOrder, Recruiting, Requirements, Status
from tests.fakes.parts import publish, query_of, submitted
from tests.fakes.server import NotAllowed


@pytest.fixture
def fake(mturk):
    return mturk


@pytest.mark.parametrize(("amount", "fee"), [(1, 1), (7, 1), (8, 2), (50, 10), (113, 23)])
def test_the_fee_is_a_fifth_and_at_least_a_cent(provider, amount, fee):
    assert provider.fee(amount) == fee


@pytest.mark.parametrize(("code", "names_hit"), [("HITAlreadyExists", True), ("HitAlreadyExists", False)])
def test_a_repeated_create_finds_its_hit_however_the_error_is_worded(provider, fake, code, names_hit):
    fake.repeat_code, fake.repeat_names_hit = code, names_hit
    assert publish(provider) == publish(provider)
    assert ("ListHITs" in fake.log) == (not names_hit)


def test_an_extension_whose_reply_was_lost_counts_as_done(provider, fake):
    part = publish(provider)
    fake.inject("dropped", on="CreateAdditionalAssignmentsForHIT")
    provider.raise_places(part, 9)
    assert fake.published() == {part: 9}


def test_an_expired_hit_is_closed_and_counts_those_still_working(provider, fake):
    part = publish(provider)
    fake.accept("AWORKER1")
    provider.stop(part)
    state = provider.state(part)
    assert (state.recruiting, state.unlisted) == (Recruiting.CLOSED, 1)


def test_a_preview_is_no_entry(provider, fake):
    assert provider.read_entry(query_of(fake.preview_url(publish(provider)))) is None


def test_the_form_goes_only_to_the_configured_site(provider, fake):
    publish(provider)
    query = query_of(fake.accept("AWORKER1")[1])
    assert provider.read_entry(query | {"turkSubmitTo": f"{fake.url}/"}).worker == "AWORKER1"
    with pytest.raises(EntryRefused, match="not published on"):
        provider.read_entry(query | {"turkSubmitTo": f"{fake.url}0"})


def test_an_approval_during_the_lag_can_be_retried(provider, fake):
    publish(provider)
    fake.lag = 60
    submission = submitted(fake)
    with pytest.raises(ProviderError) as caught:
        provider.approve(submission)
    fake.advance(minutes=2)
    assert (caught.value.retryable, provider.approve(submission).status) == (True, Status.APPROVED)


@pytest.mark.parametrize(
    "requirements",
    [Requirements(countries=("GB",)), Requirements(approval_rate=100), Requirements(approved_count=9999)],
)
def test_requirements_keep_workers_out(provider, fake, requirements):
    publish(provider, requirements=requirements)
    with pytest.raises(NotAllowed, match="do not qualify"):
        fake.accept("AWORKER1")


def test_an_exclusion_is_silent_and_no_block(provider, fake):
    provider.set_excluded(provider.exclusion_list("list"), "AWORKER1", excluded=True)
    assert (len(fake.qualifications), fake.notified, fake.blocked) == (1, [], set())


def test_an_error_leaves_out_the_workers_id(provider, fake):
    part = publish(provider)
    with pytest.raises(ProviderError, match=r"Worker \[withheld\] did not"):
        provider.send_bonus(BonusOrder(part, submitted(fake), "AOTHER", 5, "Thanks", "token"))


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "<broken",
        '<!DOCTYPE a [<!ENTITY b "K7">]><a><Answer><QuestionIdentifier>receipt</QuestionIdentifier>'
        "<FreeText>&b;</FreeText></Answer></a>",
    ],
)
def test_an_odd_answer_has_no_receipt(answer):
    assert read_receipt(answer) == ""
