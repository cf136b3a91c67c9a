"""What every provider must do. The first table runs over all of them, the second over those that pay."""

import socket

import pytest

from scriptloom.crowd.providers.base import EntryRefused, ProviderError
from scriptloom.crowd.providers.registry import PROFILES, get_provider
from scriptloom.crowd.providers.values import BonusOrder, Recruiting, Status
from tests.fakes.parts import REASON, make_spec, publish, query_of, submitted
from tests.fakes.server import NotAllowed


class LinkVisitors:
    """Plays the worker for the open link, which has no service to fake."""

    name = "link"

    def accept(self, worker):
        return "", f"http://127.0.0.1/enter/?worker={worker}"


class TestEveryProvider:
    @pytest.fixture(params=PROFILES)
    def fake(self, request):
        return LinkVisitors() if request.param == "link" else request.getfixturevalue(request.param)

    def test_creating_twice_gives_one_part_that_its_key_finds(self, provider):
        part = publish(provider)
        assert publish(provider) == provider.find("scriptloom-part-1") == part

    def test_a_new_part_is_open_and_has_no_submissions(self, provider):
        part = publish(provider)
        assert (provider.state(part).recruiting, provider.reports(part)) == (Recruiting.OPEN, [])

    def test_the_entry_names_the_worker_and_hides_them_from_logs(self, provider, fake):
        publish(provider)
        submission, url = fake.accept("AWORKER1")
        entry = provider.read_entry(query_of(url))
        assert (entry.worker, entry.submission, entry.may_start) == ("AWORKER1", submission, True)
        assert "AWORKER1" not in repr(entry)

    @pytest.mark.parametrize("odd", ["A" * 200, "../x\n?y"])
    def test_a_malformed_entry_is_refused(self, provider, fake, odd):
        publish(provider)
        with pytest.raises(EntryRefused):
            provider.read_entry(dict.fromkeys(query_of(fake.accept("AWORKER1")[1]), odd))

    def test_the_hand_off_carries_the_code_to_a_known_site_only(self, provider):
        hand_off = provider.hand_off("S1", "K7Q2M9")
        assert hand_off.code == "K7Q2M9"
        assert hand_off.url.startswith(provider.origins) == provider.profile.pays

    def test_the_exclusion_list_is_made_once(self, provider):
        first, other = provider.exclusion_list("one"), provider.exclusion_list("one more")
        assert provider.exclusion_list("one") == first != other

    def test_there_is_a_fee_and_a_balance_only_where_money_moves(self, provider):
        expected = {"link": (0, None), "mturk": (30, 100_000), "prolific": (50, 100_000)}
        assert (provider.fee(150), provider.balance().available) == expected[provider.profile.name]

    def test_an_unknown_submission_cannot_be_approved_or_given_a_bonus(self, provider):
        part = publish(provider)
        order = BonusOrder(part, "NOSUCH", "AWORKER1", 25, "Thanks", "token")
        for pay in (lambda: provider.approve("NOSUCH"), lambda: provider.send_bonus(order)):
            with pytest.raises(ProviderError) as caught:
                pay()
            assert (caught.value.retryable, caught.value.outcome_unknown) == (False, False)


class TestPayingProviders:
    def test_a_create_whose_reply_was_lost_is_not_published_twice(self, provider, fake):
        fake.inject("dropped", on=fake.CREATE)
        with pytest.raises(ProviderError):
            publish(provider)
        part = publish(provider)
        assert fake.published() == {part: 3}

    def test_pausing_and_opening_can_be_repeated(self, provider, fake):
        part = publish(provider)
        for change, recruiting in [(provider.pause, []), (provider.open, [part])] * 2 + [(provider.stop, [])]:
            change(part)
            change(part)
            assert fake.recruiting() == recruiting
            assert (provider.state(part).recruiting == Recruiting.OPEN) == bool(recruiting)

    def test_places_rise_to_a_total_and_never_fall(self, provider, fake):
        part = publish(provider)
        for total in (5, 5, 4):
            provider.raise_places(part, total)
        assert fake.published() == {part: 5}

    def test_approving_twice_pays_once(self, provider, fake):
        publish(provider)
        submission = submitted(fake)
        assert [provider.approve(submission).status for _ in range(2)] == [Status.APPROVED] * 2
        assert fake.paid("reward") == [("AWORKER1", 150)]

    def test_a_review_that_comes_too_late_reports_the_earlier_one(self, provider, fake):
        publish(provider)
        rejected, approved = submitted(fake), submitted(fake, "AWORKER2")
        provider.reject(rejected, REASON)
        fake.advance(days=22)
        assert provider.approve(rejected).status == Status.REJECTED
        assert provider.reject(approved, REASON).status == Status.APPROVED
        assert fake.paid("reward") == [("AWORKER2", 150)]

    def test_a_report_holds_the_worker_and_their_code(self, provider, fake):
        part = publish(provider)
        submission = submitted(fake, code="é<&>")
        [report] = provider.reports(part)
        assert (report.id, report.part, report.worker, report.code) == (submission, part, "AWORKER1", "é<&>")

    @pytest.mark.parametrize(("count", "page"), [(0, 20), (20, 20), (21, 20), (40, 20), (21, 7)])
    def test_every_page_of_submissions_is_read(self, provider, fake, count, page):
        part = publish(provider, places=50)
        fake.longest_page = page
        expected = [submitted(fake, f"AWORKER{number}") for number in range(count)]
        assert [report.id for report in provider.reports(part)] == expected
        fake.with_links = False
        assert [report.id for report in provider.reports(part)] == expected

    def test_a_bonus_is_paid_in_cents_and_leaves_evidence(self, provider, fake):
        part = publish(provider)
        submission = submitted(fake)
        provider.send_bonus(BonusOrder(part, submission, "AWORKER1", 30, "Thanks", "token"))
        fake.advance(minutes=5)
        assert (fake.paid("bonus"), provider.bonus_total(submission)) == ([("AWORKER1", 30)], 30)

    def test_a_repeated_bonus_pays_again_unless_the_profile_promises_otherwise(self, provider, fake):
        part = publish(provider)
        order = BonusOrder(part, submitted(fake), "AWORKER1", 30, "Thanks", "token")
        provider.send_bonus(order)
        provider.send_bonus(order)
        assert len(fake.paid("bonus")) == (1 if provider.profile.bonus_token_life else 2)

    def test_an_exclusion_reaches_a_running_part_and_can_be_undone(self, provider, fake):
        publish(provider)
        exclusion_list = make_spec(provider).exclusion_list
        provider.set_excluded(exclusion_list, "AWORKER1", excluded=True)
        with pytest.raises(NotAllowed):
            fake.accept("AWORKER1")
        for _ in range(2):
            provider.set_excluded(exclusion_list, "AWORKER1", excluded=False)
        fake.accept("AWORKER1")

    @pytest.mark.parametrize(
        ("fault", "retryable", "unknown"),
        [("refused", False, False), ("broken", True, True), ("dropped", True, True)],
    )
    def test_a_failure_says_what_can_be_done_and_is_not_resent(
        self, provider, fake, fault, retryable, unknown
    ):
        fake.inject(fault)
        with pytest.raises(ProviderError) as caught:
            provider.balance()
        assert (caught.value.retryable, caught.value.outcome_unknown, len(fake.log)) == (
            retryable,
            unknown,
            1,
        )

    def test_throttling_can_be_retried(self, provider, fake):
        fake.inject("throttled")
        with pytest.raises(ProviderError, match="slow down") as caught:
            provider.balance()
        assert caught.value.retryable

    def test_a_service_that_is_down_did_nothing(self, fake, monkeypatch):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            monkeypatch.setenv(
                f"SCRIPTLOOM_{fake.name.upper()}_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}"
            )
            with pytest.raises(ProviderError, match="could not be reached") as caught:
                get_provider(fake.name).balance()
        assert (caught.value.retryable, caught.value.outcome_unknown) == (True, False)

    def test_lack_of_funds_is_named(self, provider, fake):
        fake.funds = 100
        with pytest.raises(ProviderError, match=r"(?i)insufficient funds"):
            publish(provider)
        assert fake.published() == {}

    def test_each_missing_setting_is_named(self, fake, monkeypatch):
        for name in (name for name in fake.environment if name.startswith("SCRIPTLOOM")):
            with monkeypatch.context() as patch:
                patch.delenv(name)
                with pytest.raises(ProviderError, match=name):
                    get_provider(fake.name)

    def test_an_endpoint_must_be_a_safe_address(self, fake, monkeypatch):
        monkeypatch.setenv(f"SCRIPTLOOM_{fake.name.upper()}_ENDPOINT", "ftp://127.0.0.1/")
        with pytest.raises(ProviderError, match="starts with https://"):
            get_provider(fake.name)
