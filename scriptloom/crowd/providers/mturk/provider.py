"""MTurk behind the provider interface. A part is a HIT; a submission is one of its assignments."""

import os
import re
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar

from scriptloom.crowd.providers.amounts import to_cents, to_major
from scriptloom.crowd.providers.base import (
    EntryRefused,
    Profile,
    ProviderError,
    origin_of,
    require_https,
    require_settings,
)
from scriptloom.crowd.providers.mturk import documents
from scriptloom.crowd.providers.mturk.client import Client, Refusal
from scriptloom.crowd.providers.values import (
    Balance,
    BonusOrder,
    Entry,
    HandOff,
    PartSpec,
    PartState,
    Recruiting,
    Report,
    Status,
)

LIFETIME = timedelta(days=30)
AUTO_APPROVAL = timedelta(days=7)
PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
_STATUSES = {"Submitted": Status.SUBMITTED, "Approved": Status.APPROVED, "Rejected": Status.REJECTED}
# For Amazon's two endpoints: the site that takes the form, and the site that frames our page.
_WORKER_SITES = {
    "https://mturk-requester.us-east-1.amazonaws.com": "https://www.mturk.com https://worker.mturk.com",
    "https://mturk-requester-sandbox.us-east-1.amazonaws.com": "https://workersandbox.mturk.com",
}


class MTurk:
    profile: ClassVar[Profile] = Profile(
        name="mturk",
        label="Mechanical Turk",
        notice=(
            "Amazon gave 30 September 2026 as the day on which Mechanical Turk closes for good. Use this for "
            "a compatible endpoint; otherwise we recommend Prolific. It has not been run against the live "
            "service."
        ),
        pays=True,
        id_parameters=("workerId", "assignmentId", "hitId"),
        # From ten places in a HIT the fee doubles.
        part_size=9,
        approves_after=AUTO_APPROVAL,
        # Tokens last 24 hours; the margin is for clocks that differ.
        bonus_token_life=timedelta(hours=23),
        # MTurk sets no minimum, so this is the US federal minimum wage.
        minimum_hourly_pay={"USD": 725},
        requirements=frozenset({"countries", "approval_rate", "approved_count"}),
    )

    def __init__(self) -> None:
        endpoint, key_id, secret = require_settings(
            self.profile.label,
            "SCRIPTLOOM_MTURK_ENDPOINT",
            "SCRIPTLOOM_MTURK_ACCESS_KEY_ID",
            "SCRIPTLOOM_MTURK_SECRET_ACCESS_KEY",
        )
        self._client = Client(require_https(endpoint, "SCRIPTLOOM_MTURK_ENDPOINT"), key_id, secret)
        name = "SCRIPTLOOM_MTURK_WORKER_SITES"
        sites = os.environ.get(name, "").strip() or _WORKER_SITES.get(endpoint.rstrip("/"))
        sites = sites or require_settings(self.profile.label, name)[0]
        self.origins = tuple(origin_of(require_https(site, name)) for site in sites.split())

    def balance(self) -> Balance:
        available = self._client.call("get_account_balance").get("AvailableBalance")
        return Balance(to_cents(available) if available else None, "USD")

    def fee(self, amount: int) -> int:
        """20%, rounded half up, and at least a cent."""
        return max(1, (amount * 20 + 50) // 100)

    def create(self, spec: PartSpec) -> str:
        question = documents.external_question(require_https(spec.url, "This site's address"))
        hit_type = self._client.call(
            "create_hit_type",
            Title=spec.title,
            Description=spec.description,
            Reward=to_major(spec.reward),
            AssignmentDurationInSeconds=spec.minutes_allowed * 60,
            AutoApprovalDelayInSeconds=int(AUTO_APPROVAL.total_seconds()),
            QualificationRequirements=documents.qualification_requirements(spec),
        )
        try:
            reply = self._client.call(
                "create_hit_with_hit_type",
                HITTypeId=hit_type["HITTypeId"],
                LifetimeInSeconds=int(LIFETIME.total_seconds()),
                Question=question,
                MaxAssignments=spec.places,
                RequesterAnnotation=spec.key,
                UniqueRequestToken=spec.key,
            )
        except Refusal as refusal:
            if not refusal.mentions("HitAlreadyExists"):
                raise
            return self._existing_hit(spec.key, str(refusal))
        return str(reply["HIT"]["HITId"])

    def _existing_hit(self, key: str, message: str) -> str:
        for candidate in re.findall(r"\b[A-Z0-9]{20,64}\b", message):
            try:
                if self._hit(candidate).get("RequesterAnnotation") == key:
                    return str(candidate)
            except Refusal:
                continue
        if found := self.find(key):
            return found
        message = "MTurk says that the HIT exists, but does not list it yet."
        raise ProviderError(message, retryable=True, outcome_unknown=True)

    def find(self, key: str) -> str | None:
        hits = self._client.pages("list_hits", "HITs")
        return next((hit["HITId"] for hit in hits if hit.get("RequesterAnnotation") == key), None)

    def _hit(self, part: str) -> Any:
        return self._client.call("get_hit", HITId=part)["HIT"]

    def state(self, part: str) -> PartState:
        hit = self._hit(part)
        withheld = hit["HITStatus"] != "Assignable" and hit.get("NumberOfAssignmentsAvailable", 0) > 0
        expired = withheld or hit["Expiration"] <= datetime.now(UTC)
        return PartState(
            Recruiting.CLOSED if expired else Recruiting.OPEN,
            places=hit["MaxAssignments"],
            unlisted=hit.get("NumberOfAssignmentsPending", 0),
        )

    def raise_places(self, part: str, total: int) -> None:
        current = self.state(part).places
        if current >= total:
            return
        try:
            self._client.call(
                "create_additional_assignments_for_hit",
                HITId=part,
                NumberOfAdditionalAssignments=total - current,
                # Of two callers who both saw `current`, only one gets to add to it.
                UniqueRequestToken=f"{part[-40:]}-from-{current}",
            )
        except ProviderError:
            if self.state(part).places < total:
                raise

    # MTurk refuses a time that it was sent before, so each of these two picks a fresh one.
    def open(self, part: str) -> None:
        if self.state(part).recruiting != Recruiting.OPEN:
            self._expire(part, datetime.now(UTC) + LIFETIME + timedelta(seconds=secrets.randbelow(86_400)))

    def pause(self, part: str) -> None:
        self._expire(part, datetime(2001, 1, 1, tzinfo=UTC) + timedelta(seconds=secrets.randbelow(10**8)))

    def stop(self, part: str) -> None:
        # The HIT is not deleted: bonuses and late reviews need it.
        self.pause(part)

    def _expire(self, part: str, at: datetime) -> None:
        self._client.call("update_expiration_for_hit", HITId=part, ExpireAt=at)

    def read_entry(self, query: Mapping[str, str]) -> Entry | None:
        if query.get("assignmentId") == PREVIEW:
            return None
        worker, submission, part = (query.get(name, "") for name in ("workerId", "assignmentId", "hitId"))
        if not all(re.fullmatch(r"[A-Z0-9]{1,64}", value) for value in (worker, submission, part)):
            raise EntryRefused("This address is incomplete. Please open the task from Mechanical Turk.")
        if query.get("turkSubmitTo", "").rstrip("/") != self.origins[0]:
            raise EntryRefused("This task was opened from a site that it was not published on.")
        return Entry(worker, submission, part)

    def hand_off(self, submission: str, code: str) -> HandOff:
        fields = {"assignmentId": submission, documents.RECEIPT_FIELD: code}
        return HandOff(code, f"{self.origins[0]}/mturk/externalSubmit", fields)

    def reports(self, part: str) -> list[Report]:
        items = self._client.pages("list_assignments_for_hit", "Assignments", HITId=part)
        return list({item["AssignmentId"]: _report(item) for item in items}.values())

    def approve(self, submission: str) -> Report:
        return self._review("approve_assignment", submission)

    def reject(self, submission: str, reason: str, category: str = "") -> Report:
        return self._review("reject_assignment", submission, RequesterFeedback=reason)

    def _review(self, operation: str, submission: str, **fields: str) -> Report:
        refusal = None
        try:
            self._client.call(operation, AssignmentId=submission, **fields)
        except Refusal as error:
            if not error.mentions("InvalidAssignmentState", "with a status of"):
                raise
            refusal = error
        report = _report(self._client.call("get_assignment", AssignmentId=submission)["Assignment"])
        if refusal and report.status == Status.SUBMITTED:
            raise ProviderError("MTurk is not ready to review this submission yet.", retryable=True)
        return report

    def send_bonus(self, order: BonusOrder) -> None:
        try:
            self._client.call(
                "send_bonus",
                WorkerId=order.worker,
                AssignmentId=order.submission,
                BonusAmount=to_major(order.amount),
                Reason=order.reason,
                UniqueRequestToken=order.token,
            )
        except Refusal as refusal:
            if not refusal.mentions("DuplicateRequest", "already been processed"):
                raise

    def bonus_total(self, submission: str) -> int:
        payments = self._client.pages("list_bonus_payments", "BonusPayments", AssignmentId=submission)
        return sum(to_cents(payment["BonusAmount"]) for payment in payments)

    def exclusion_list(self, name: str) -> str:
        """A qualification that the HITs require a worker not to have. Unlike a block, it harms nobody."""
        try:
            reply = self._client.call(
                "create_qualification_type",
                Name=name,
                Description="Has taken part in this study.",
                QualificationTypeStatus="Active",
            )
        except Refusal:
            for known in self._client.pages(
                "list_qualification_types",
                "QualificationTypes",
                MustBeRequestable=False,
                MustBeOwnedByCaller=True,
                Query=name,
            ):
                if known["Name"] == name:
                    return str(known["QualificationTypeId"])
            raise
        return str(reply["QualificationType"]["QualificationTypeId"])

    def set_excluded(self, exclusion_list: str, worker: str, *, excluded: bool) -> None:
        fields = {"QualificationTypeId": exclusion_list, "WorkerId": worker}
        # Granting first also when readmitting: MTurk may refuse to take away what a worker does not have.
        self._client.call(
            "associate_qualification_with_worker", IntegerValue=1, SendNotification=False, **fields
        )
        if not excluded:
            self._client.call("disassociate_qualification_from_worker", **fields)


def _report(assignment: Mapping[str, Any]) -> Report:
    status = assignment.get("AssignmentStatus", "")
    return Report(
        id=assignment["AssignmentId"],
        part=assignment["HITId"],
        worker=assignment["WorkerId"],
        status=_STATUSES.get(status, Status.OTHER),
        status_text=status,
        code=documents.read_receipt(assignment.get("Answer", "")),
    )
