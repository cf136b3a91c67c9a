"""Prolific behind the provider interface. A part is one of its studies, and a batch has just one."""

import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from html import escape
from typing import Any, ClassVar
from urllib.parse import urlencode

from scriptloom.crowd.providers.amounts import to_major
from scriptloom.crowd.providers.base import (
    EntryRefused,
    Profile,
    ProviderError,
    origin_of,
    require_https,
    require_settings,
    unknown_status,
)
from scriptloom.crowd.providers.prolific.client import Client, Refusal
from scriptloom.crowd.providers.prolific.demographics import read_demographics
from scriptloom.crowd.providers.prolific.screeners import read_screener, write_filters
from scriptloom.crowd.providers.values import (
    Admission,
    Balance,
    BonusOrder,
    Cost,
    Entry,
    Exit,
    HandOff,
    Message,
    PartSpec,
    PartState,
    Recruiting,
    Report,
    Requirements,
    Screener,
    Status,
)

# Prolific fills these in, and would not recognise them URL-encoded.
_ENTRY_QUERY = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
_WORKER_SITES = {"https://api.prolific.com": "https://app.prolific.com"}
_STATUSES = {
    "RESERVED": Status.WORKING,
    "ACTIVE": Status.WORKING,
    "AWAITING REVIEW": Status.SUBMITTED,
    "PROCESSING": Status.PROCESSING,
    "APPROVED": Status.APPROVED,
    "PARTIALLY APPROVED": Status.PARTLY_PAID,
    "SCREENED OUT": Status.SCREENED_OUT,
    "REJECTED": Status.REJECTED,
    "RETURNED": Status.RETURNED,
    "TIMED-OUT": Status.TIMED_OUT,
}
_RECRUITING = {
    "UNPUBLISHED": Recruiting.CLOSED,
    "SCHEDULED": Recruiting.OPEN,
    "PUBLISHING": Recruiting.OPEN,
    "ACTIVE": Recruiting.OPEN,
    "PAUSED": Recruiting.PAUSED,
    "AWAITING REVIEW": Recruiting.CLOSED,
    "COMPLETED": Recruiting.CLOSED,
}
# The type of each code that asks for a return, and the reason that the participant reads.
_EXITS = {
    Exit.NO_CONSENT: ("NO_CONSENT", "You did not consent to take part."),
    Exit.NO_WORK: ("OTHER", "The study had no work for you when you came."),
}
_REJECTION_CATEGORIES = {
    "NO_DATA": "Did none of the work",
    "LOW_EFFORT": "Low effort",
    "FAILED_INSTRUCTIONS": "Did not follow the instructions",
    "FAILED_CHECK": "Failed attention checks",
    "TOO_QUICKLY": "Finished too quickly",
    "TOO_SLOWLY": "Finished too slowly",
    "NO_CODE": "No completion code",
    "BAD_CODE": "Wrong completion code",
    "MALINGERING": "Gave false information",
    "INCOMP_LONGITUDINAL": "Did not complete a study in several parts",
    "UNSUPP_DEVICE": "Used an unsupported device",
    "OTHER": "Another reason",
}


class Prolific:
    profile: ClassVar[Profile] = Profile(
        name="prolific",
        label="Prolific",
        notice="The route that we recommend. It has not been run against the live service: start small.",
        pays=True,
        id_parameters=("PROLIFIC_PID", "SESSION_ID", "STUDY_ID"),
        reports_working=True,
        refills_rejected=True,
        shares_code=True,
        shortest_rejection=100,
        minimum_hourly_pay={"GBP": 600, "USD": 800},
        requirements=frozenset({"desktop_only", "filters"}),
        approves_after=timedelta(days=21),
        rejection_categories=_REJECTION_CATEGORIES,
        limits_admission=True,
        takes_returns=True,
        sends_messages=True,
        sends_bills=True,
    )

    def __init__(self) -> None:
        url, token, self._workspace, self._project = require_settings(
            self.profile.label,
            "SCRIPTLOOM_PROLIFIC_ENDPOINT",
            "SCRIPTLOOM_PROLIFIC_TOKEN",
            "SCRIPTLOOM_PROLIFIC_WORKSPACE",
            "SCRIPTLOOM_PROLIFIC_PROJECT",
        )
        self._client = Client(require_https(url, "SCRIPTLOOM_PROLIFIC_ENDPOINT"), token)
        name = "SCRIPTLOOM_PROLIFIC_WORKER_SITE"
        site = os.environ.get(name, "").strip() or _WORKER_SITES.get(origin_of(url))
        site = site or require_settings(self.profile.label, name)[0]
        self.origins: tuple[str, ...] = (origin_of(require_https(site, name)),)

    def balance(self) -> Balance:
        reply = self._client.call("GET", f"workspaces/{self._workspace}/balance/")
        return Balance(int(reply["available_balance"]), reply["currency_code"])

    def fee(self, amount: int) -> int:
        """The account's own rate, with VAT. Asked for a hundred places, so that we can round it up."""
        body = {"reward": amount, "total_available_places": 100}
        total = self._client.call("POST", "study-cost-calculator/", body)["total_cost"]
        return int(math.ceil(total / 100) - amount)

    def screeners(self, currency: str) -> list[Screener]:
        items = self._client.call("GET", "filters/", workspace_id=self._workspace)["results"]
        return [screener for item in items if (screener := read_screener(item, currency))]

    def count_eligible(self, requirements: Requirements, exclusion_list: str) -> int:
        body = {"filters": write_filters(requirements, exclusion_list), "workspace_id": self._workspace}
        return int(self._client.call("POST", "eligibility-count/", body)["count"])

    def create(self, spec: PartSpec) -> str:
        # Prolific has no request tokens: only looking first keeps a repeat from making a second study.
        return self.find(spec.key) or str(self._client.call("POST", "studies/", self._study(spec))["id"])

    def _study(self, spec: PartSpec) -> dict[str, Any]:
        shortest = math.ceil(2 + 2 * spec.minutes + 2 * math.sqrt(spec.minutes))
        return {
            "name": spec.title,
            "internal_name": spec.key,
            "description": "".join(
                f"<p>{escape(line)}</p>" for line in spec.description.splitlines() if line
            ),
            "external_study_url": f"{require_https(spec.url, 'The address of this site')}?{_ENTRY_QUERY}",
            "prolific_id_option": "url_parameters",
            "total_available_places": spec.places,
            "estimated_completion_time": spec.minutes,
            "maximum_allowed_time": max(spec.minutes_allowed, shortest),
            "reward": spec.reward,
            "completion_codes": [
                {"code": spec.code, "code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]},
                *(_exit_code(Exit(name), code) for name, code in spec.exit_codes.items()),
            ],
            "project": self._project,
            "device_compatibility": ["desktop"] if spec.requirements.desktop_only else [],
            "filters": write_filters(spec.requirements, spec.exclusion_list),
            "submissions_config": _submissions_config(spec.admission),
        }

    def find(self, key: str) -> str | None:
        studies = self._client.pages(f"projects/{self._project}/studies/", ordering="-date_created")
        return next((study["id"] for study in studies if study.get("internal_name") == key), None)

    def state(self, part: str) -> PartState:
        study = self._client.call("GET", f"studies/{part}/")
        return PartState(
            _RECRUITING.get(study["status"], Recruiting.UNKNOWN),
            study["total_available_places"],
            scheduled=study["status"] == "SCHEDULED",
            status_text=study["status"],
        )

    def set_admission(self, part: str, admission: Admission) -> None:
        # The settings that were made on Prolific's own site go back with ours, in case all are replaced.
        config = self._client.call("GET", f"studies/{part}/").get("submissions_config") or {}
        body = {"submissions_config": config | _submissions_config(admission)}
        self._client.call("PATCH", f"studies/{part}/", body)

    def cost(self, part: str) -> Cost:
        bill = self._client.call("GET", f"studies/{part}/cost/")
        amount, fees, tax = (
            sum(bill[section][name]["amount"] for section in ("rewards", "bonuses"))
            for name in ("rewards", "fees", "tax")
        )
        bonuses = round(bill["bonuses"]["rewards"]["amount"])
        return Cost(round(amount), round(amount + fees + tax) - round(amount), bonuses)

    def demographics(self, part: str) -> dict[str, dict[str, str]]:
        path = f"studies/{part}/demographic-export/"
        return read_demographics(self._client.call("POST", path, {"filters": []}, as_text=True))

    def raise_places(self, part: str, total: int) -> None:
        if self.state(part).places < total:
            self._client.call("PATCH", f"studies/{part}/", {"total_available_places": total})

    def open(self, part: str) -> None:
        self._move(part, {"UNPUBLISHED": "PUBLISH", "PAUSED": "START", "AWAITING REVIEW": "START"})

    def pause(self, part: str) -> None:
        self._move(part, {"ACTIVE": "PAUSE", "PUBLISHING": "PAUSE", "SCHEDULED": "CANCEL_PUBLISH"})

    def stop(self, part: str) -> None:
        self._move(
            part, dict.fromkeys(("ACTIVE", "PAUSED", "PUBLISHING"), "STOP") | {"SCHEDULED": "CANCEL_PUBLISH"}
        )

    def _move(self, part: str, actions: Mapping[str, str]) -> None:
        """Take the action for the study's status. In any other known status there is nothing to do."""
        status = self._client.call("GET", f"studies/{part}/")["status"]
        if status not in _RECRUITING:
            raise unknown_status(self.profile, status)
        if status not in actions:
            return
        if status == "PUBLISHING":
            raise ProviderError("Prolific is still publishing the study.", retryable=True)
        try:
            self._client.call("POST", f"studies/{part}/transition/", {"action": actions[status]})
        except Refusal:
            # A study that is full cannot start, and one that filled up meanwhile needs no stopping.
            if self._client.call("GET", f"studies/{part}/")["status"] not in ("AWAITING REVIEW", "COMPLETED"):
                raise

    def read_entry(self, query: Mapping[str, str]) -> Entry | None:
        worker, submission, part = (
            query.get(name, "") for name in ("PROLIFIC_PID", "SESSION_ID", "STUDY_ID")
        )
        # The submission's id becomes part of an address that carries our token.
        if not all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", value) for value in (worker, submission, part)):
            raise EntryRefused("This address is incomplete. Please open the study from Prolific.")
        try:
            report = self._report(submission)
        except Refusal as refusal:
            if refusal.status != 404:
                raise
            report = None
        if report is None or (report.worker, report.part) != (worker, part):
            raise EntryRefused("Prolific does not know this visit. Please open the study from Prolific.")
        return Entry(worker, submission, part, may_start=report.status == Status.WORKING)

    def hand_off(self, submission: str, code: str) -> HandOff:
        return HandOff(code, f"{self.origins[0]}/submissions/complete?{urlencode({'cc': code})}")

    def reports(self, part: str) -> list[Report]:
        items = self._client.pages("submissions/", study=part, ordering="started_at")
        return [_report(item, part, item["participant_id"], item.get("study_code")) for item in items]

    def _report(self, submission: str) -> Report:
        item = self._client.call("GET", f"submissions/{submission}/")
        return _report(item, item["study_id"], item["participant"], item.get("entered_code"))

    def approve(self, submission: str) -> Report:
        return self._review(submission, {"action": "APPROVE"})

    def reject(self, submission: str, reason: str, category: str = "") -> Report:
        return self._review(
            submission, {"action": "REJECT", "rejection_category": category or "OTHER", "message": reason}
        )

    def request_return(self, submission: str, reason: str) -> Report:
        report = self._report(submission)
        if report.return_requested_at or report.status not in (Status.WORKING, Status.SUBMITTED):
            return report
        body = {"request_return_reasons": [reason]}
        self._client.call("POST", f"submissions/{submission}/request-return/", body)
        return self._report(submission)

    def _review(self, submission: str, body: Mapping[str, str]) -> Report:
        try:
            self._client.call("POST", f"submissions/{submission}/transition/", body)
        except Refusal:
            if (report := self._report(submission)).status == Status.SUBMITTED:
                raise
            return report
        return self._report(submission)

    def send_bonus(self, order: BonusOrder) -> None:
        body = {"study_id": order.part, "csv_bonuses": f"{order.submission},{to_major(order.amount)}"}
        try:
            bill = self._client.call("POST", "submissions/bonus-payments/", body)
        except ProviderError as error:
            # This first call only draws up a bill, so whatever became of it, nothing was paid.
            raise ProviderError(str(error), retryable=error.retryable) from None
        # We write major units and Prolific answers in cents. A slip there would pay a hundredfold.
        exact = bill.get("amount", order.amount) == order.amount
        if not (exact and order.amount <= bill["total_amount"] <= 2 * order.amount + 2):
            raise ProviderError(
                f"Prolific would charge {to_major(round(bill['total_amount']))} for a bonus of "
                f"{to_major(order.amount)}, so it was not paid."
            )
        self._client.call("POST", f"bulk-bonus-payments/{bill['id']}/pay/")

    def bonus_total(self, submission: str) -> int:
        return round(sum(self._client.call("GET", f"submissions/{submission}/").get("bonus_payments") or []))

    def send_message(self, message: Message) -> None:
        body = {"recipient_id": message.worker, "study_id": message.part, "body": message.text}
        self._client.call("POST", "messages/", body, worker=message.worker)

    def count_messages(self, message: Message) -> int:
        reply = self._client.call("GET", "messages/", user_id=message.worker, worker=message.worker)
        return sum(
            item["body"].split() == message.text.split()
            and (item.get("data") or {}).get("study_id", message.part) == message.part
            for item in reply["results"]
        )

    def exclusion_list(self, name: str) -> str:
        """A participant group. A study's filters freeze at publishing, but a group's members do not."""
        # A second group would do no harm, so a search that is refused need not stop the publishing.
        with suppress(Refusal):
            for group in self._client.pages(
                "participant-groups/", by_offset=True, workspace_id=self._workspace, active="true"
            ):
                if group["name"] == name:
                    return str(group["id"])
        body = {"workspace_id": self._workspace, "name": name, "participant_ids": []}
        return str(self._client.call("POST", "participant-groups/", body)["id"])

    def set_excluded(self, exclusion_list: str, worker: str, *, excluded: bool) -> None:
        path = f"participant-groups/{exclusion_list}/participants/"
        self._client.call(
            "POST" if excluded else "DELETE", path, {"participant_ids": [worker]}, worker=worker
        )


def _report(item: Mapping[str, Any], part: str, worker: str, code: str | None) -> Report:
    status = item["status"]
    return Report(
        item["id"],
        part,
        worker,
        _STATUSES.get(status, Status.OTHER),
        status,
        code or "",
        submitted_at=_time(item.get("completed_at")),
        return_requested_at=_time(item.get("return_requested")),
    )


def _time(text: str | None) -> datetime | None:
    if not text:
        return None
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _exit_code(way_out: Exit, code: str) -> dict[str, Any]:
    kind, reason = _EXITS[way_out]
    return {
        "code": code,
        "code_type": kind,
        "actions": [{"action": "REQUEST_RETURN", "return_reason": reason}],
    }


def _submissions_config(admission: Admission) -> dict[str, int]:
    return {
        "max_submissions_per_participant": admission.visits_each,
        "max_concurrent_submissions": admission.at_once or -1,
    }
