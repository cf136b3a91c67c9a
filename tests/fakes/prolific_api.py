"""The researcher's side of the fake Prolific: one method for each route."""

import json
import math
import re
from datetime import UTC, datetime
from decimal import Decimal

from tests.fakes.prolific_filters import COUNTRIES, FILTERS, POPULATION, USUAL_PERSON, fault_in, matches
from tests.fakes.server import FakeService, Payment, Refuse, Reply

TOKEN, WORKSPACE, PROJECT = "dummy-prolific-token", "workspace1", "project1"
ROUTES = {
    "GET users/me/": "me",
    f"GET workspaces/{WORKSPACE}/balance/": "balance",
    "POST study-cost-calculator/": "calculate",
    "GET filters/": "list_filters",
    "POST eligibility-count/": "count_eligible",
    "GET messages/": "list_messages",
    "POST messages/": "send_message",
    "GET studies/ID/cost/": "get_cost",
    "POST studies/ID/demographic-export/": "export_demographics",
    "POST studies/": "create_study",
    "GET studies/ID/": "get_study",
    "PATCH studies/ID/": "change_study",
    "POST studies/ID/transition/": "move_study",
    f"GET projects/{PROJECT}/studies/": "list_studies",
    "GET submissions/": "list_submissions",
    "POST submissions/bonus-payments/": "draw_up_bonus",
    "POST submissions/bulk-approve/": "approve_many",
    "GET submissions/ID/": "get_submission",
    "POST submissions/ID/transition/": "review",
    "POST submissions/ID/request-return/": "request_return",
    "POST bulk-bonus-payments/ID/pay/": "pay_bonus",
    "GET participant-groups/": "list_groups",
    "POST participant-groups/": "create_group",
    "POST participant-groups/ID/participants/": "join_group",
    "DELETE participant-groups/ID/participants/": "leave_group",
}
REQUIRED = (
    "name",
    "description",
    "external_study_url",
    "prolific_id_option",
    "total_available_places",
    "estimated_completion_time",
    "reward",
    "completion_codes",
)
CATEGORIES = (
    "TOO_QUICKLY TOO_SLOWLY FAILED_INSTRUCTIONS INCOMP_LONGITUDINAL FAILED_CHECK LOW_EFFORT MALINGERING "
    "NO_CODE BAD_CODE NO_DATA UNSUPP_DEVICE OTHER"
)
DONE = ("AWAITING REVIEW", "PROCESSING", "APPROVED", "PARTIALLY APPROVED")
HOLDING = ("RESERVED", "ACTIVE", *DONE)


def fee(amount):
    return round(amount / 3)


class ProlificApi(FakeService):
    def reset(self):
        super().reset()
        self.studies, self.submissions, self.groups, self.bills = {}, {}, {}, {}
        self.delayed = []
        self.currency = "USD"
        self.with_links = True
        self.publishing_delay = 0
        self.payment_delay = 120
        self.bonus_unit = 100
        # For how long a reviewed submission is PROCESSING.
        self.processing_delay = 0
        self.tax_rate = 0
        # For how long a reward is missing from the study's cost, and when each was paid.
        self.bill_delay, self.paid_at = 0, {}
        # Participants' answers to the filters, where they differ from the usual person's.
        self.people = {}
        self.messages, self.return_requests = [], []

    def _route(self, request):
        line = f"{request.method} {request.path.removeprefix('/api/v1/')}"
        for route, name in ROUTES.items():
            if match := re.fullmatch(route.replace("ID", "([^/]+)"), line):
                return name, match.groups()
        return "unknown", ()

    def operation(self, request):
        return self._route(request)[0] if request.path.startswith("/api/") else None

    def api(self, operation, request):
        if request.headers.get("Authorization") != f"Token {TOKEN}":
            raise self.error("Authentication credentials were not provided.", 401)
        if operation == "unknown":
            raise self.error("Not found.", 404)
        fields = json.loads(request.body or "{}") | request.query
        result = getattr(self, operation)(*self._route(request)[1], **fields)
        return result if isinstance(result, Reply) else Reply(200, result)

    def fail(self, fault):
        if fault == "broken":
            return Reply(502, "<html>Bad gateway</html>")
        return self.error("Not now.", 429 if fault == "throttled" else 400).reply

    def error(self, detail, status=400):
        """Takes turns between the three shapes that Prolific's errors have."""
        inner = {"status": status, "error_code": 1, "title": "Request failed", "detail": detail}
        shapes = ({"error": inner}, inner, {"message": "Request failed", "detail": detail})
        return Refuse(Reply(status, shapes[len(self.log) % 3]))

    def new_id(self):
        return f"66aa{self.serial():020x}"

    def timestamp(self):
        return datetime.fromtimestamp(self.now, UTC).isoformat().replace("+00:00", "Z")

    def known(self, table, key):
        if key not in table:
            raise self.error("Not found.", 404)
        return table[key]

    def spend(self, amount):
        if amount + fee(amount) > self.funds:
            raise self.error("Insufficient funds in the workspace.")
        self.funds -= amount + fee(amount)

    def later(self, seconds, method, *arguments):
        self.delayed.append((self.now + seconds, method.__name__, arguments))

    def activate(self, study):
        study["status"] = "ACTIVE"

    def show_bonus(self, submission, amount):
        submission["bonus_payments"].append(amount)

    def count(self, study, statuses):
        return sum(
            item["study_id"] == study["id"] and item["status"] in statuses
            for item in self.submissions.values()
        )

    def tick(self):
        now = self.now
        due = [event for event in self.delayed if event[0] <= now]
        self.delayed = [event for event in self.delayed if event[0] > now]
        for _, method, arguments in due:
            getattr(self, method)(*arguments)
        for study in self.studies.values():
            if study["status"] == "ACTIVE" and self.count(study, DONE) >= study["total_available_places"]:
                study["status"] = "AWAITING REVIEW"
            settled = (
                study.get("stopped") or self.count(study, ["APPROVED"]) >= study["total_available_places"]
            )
            if (
                study["status"] == "AWAITING REVIEW"
                and settled
                and not self.count(study, ["AWAITING REVIEW"])
            ):
                study["status"] = "COMPLETED"

    def pay_reward(self, submission):
        if submission["status"] == "AWAITING REVIEW":
            self.settle(submission, "APPROVED")

    def settle(self, submission, status, amount=None):
        """Give it its last status, and pay this much: by default the reward, if it is approved."""
        submission["status"] = status
        if amount is None and status == "APPROVED":
            amount = self.studies[submission["study_id"]]["reward"]
        if amount:
            self.paid_at[submission["id"]] = self.now
            self.ledger.append(
                Payment("reward", submission["id"], submission["participant"], amount, fee(amount))
            )

    def person(self, participant):
        return USUAL_PERSON | self.people.get(participant, {})

    def check_filters(self, filters):
        if faults := list(filter(None, map(fault_in, filters))):
            raise self.error({"filters": faults})

    def check_config(self, config):
        for name in ("max_submissions_per_participant", "max_concurrent_submissions"):
            if config[name] != -1 and config[name] < 1:
                raise self.error({"submissions_config": [f"{name} must be positive, or -1."]})

    def list_filters(self, workspace_id):
        return {"results": FILTERS}

    def count_eligible(self, filters, workspace_id):
        self.check_filters(filters)
        count = sum(all(matches(person, rule) for rule in filters) for person in POPULATION)
        return {"count": count if count >= 25 else 0}

    def get_cost(self, study_id):
        """The fee on rewards is rounded once for the whole study, and that on bonuses for each payment."""
        self.get_study(study_id)
        payments = [item for item in self.ledger if self.submissions[item.submission]["study_id"] == study_id]
        rewards = sum(
            item.amount
            for item in payments
            if item.kind == "reward" and self.paid_at[item.submission] + self.bill_delay <= self.now
        )
        bonuses = [item for item in payments if item.kind == "bonus"]
        sections = {
            "rewards": (rewards, fee(rewards)),
            "bonuses": (sum(item.amount for item in bonuses), sum(item.fee for item in bonuses)),
        }
        return {
            section: {
                name: {"amount": cents, "currency": self.currency}
                for name, cents in (("rewards", amount), ("fees", fees), ("tax", round(fees * self.tax_rate)))
            }
            for section, (amount, fees) in sections.items()
        }

    def export_demographics(self, study_id, filters):
        self.get_study(study_id)
        lines = [
            "Submission id,Participant id,Status,Started at,Time taken,Completion code,Total approvals,Age,"
            "Sex,Country of residence,Student status"
        ]
        for item in (item for item in self.submissions.values() if item["study_id"] == study_id):
            person = self.person(item["participant"])
            about = [person["age"], person.get("sex", "Female")]
            about += [COUNTRIES[person["current-country-of-residence"]], "DATA_EXPIRED"]
            if item["status"] == "RETURNED":
                about = ["CONSENT_REVOKED"] * len(about)
            cells = [item[name] or "" for name in ("id", "participant", "status", "started_at")]
            cells += [300, item["entered_code"] or "", person["approval_numbers"], *about]
            lines.append(",".join(map(str, cells)))
        return Reply(200, "\r\n".join(lines), {"Content-Type": "text/csv"})

    def send_message(self, recipient_id, study_id, body):
        attempts = {(item["participant"], item["study_id"]) for item in self.submissions.values()}
        if not body or (recipient_id, study_id) not in attempts:
            raise self.error({"recipient_id": [f"{recipient_id} cannot be sent this message."]})
        self.messages.append((recipient_id, study_id, body))
        return Reply(204)

    def list_messages(self, user_id):
        return {
            "results": [
                {"id": str(number), "sender_id": "researcher1", "body": body, "data": {"study_id": study_id}}
                for number, (recipient, study_id, body) in enumerate(self.messages)
                if recipient == user_id
            ]
        }

    def paged(self, items, page=1, page_size=20, **_):
        size = min(int(page_size), self.longest_page)
        start = (int(page) - 1) * size
        if start and start >= len(items):
            raise self.error("Invalid page.", 404)
        # The link leads nowhere: a client must not follow it with its token.
        following = f"{self.url}/elsewhere" if start + size < len(items) else None
        links = {"_links": {"next": {"href": following}}, "meta": {"count": len(items)}}
        return {"results": items[start : start + size]} | (links if self.with_links else {})

    def me(self):
        return {"id": "researcher1"}

    def balance(self):
        return {"currency_code": self.currency, "total_balance": self.funds, "available_balance": self.funds}

    def calculate(self, reward, total_available_places):
        return {"total_cost": reward * total_available_places + fee(reward * total_available_places)}

    def create_study(self, **study):
        if missing := [name for name in REQUIRED if not study.get(name)]:
            raise self.error({name: ["This field is required."] for name in missing})
        minutes, codes = (
            study["estimated_completion_time"],
            [item["code"] for item in study["completion_codes"]],
        )
        shortest = 2 + 2 * minutes + 2 * math.sqrt(minutes)
        if len(set(codes)) < len(codes):
            raise self.error(["Completion codes must be unique."])
        if study.setdefault("maximum_allowed_time", shortest) < shortest:
            raise self.error({"maximum_allowed_time": ["Too short."]})
        if study["reward"] * 60 / minutes < {"USD": 800, "GBP": 600}[self.currency]:
            raise self.error({"reward": ["Too low."]})
        for action in (action for code in study["completion_codes"] for action in code["actions"]):
            if action["action"] == "REQUEST_RETURN" and not action.get("return_reason"):
                raise self.error({"completion_codes": ["A return needs a reason."]})
        if study.get("filter_set_id") and study.get("filters"):
            raise self.error(["A study takes filters or a filter set, not both."])
        self.check_filters(study.get("filters", []))
        config = {"max_submissions_per_participant": 1, "max_concurrent_submissions": -1}
        study["submissions_config"] = config | study.get("submissions_config", {})
        self.check_config(study["submissions_config"])
        study |= {"id": self.new_id(), "status": "UNPUBLISHED"}
        self.studies[study["id"]] = study
        return Reply(201, study)

    def get_study(self, study_id):
        return self.known(self.studies, study_id)

    def list_studies(self, **paging):
        return self.paged(list(reversed(self.studies.values())), **paging)

    def change_study(self, study_id, total_available_places=None, submissions_config=None, **fixed):
        study = self.get_study(study_id)
        if fixed:
            raise self.error({name: ["This cannot be changed after publishing."] for name in fixed})
        if submissions_config:
            self.check_config(submissions_config)
            study["submissions_config"] = submissions_config
        if total_available_places is None:
            return study
        more = total_available_places - study["total_available_places"]
        if study["status"] != "UNPUBLISHED":
            if more < 0:
                raise self.error({"total_available_places": ["Places can only be increased."]})
            self.spend(more * study["reward"])
        study["total_available_places"] = total_available_places
        if more and study["status"] == "COMPLETED":
            study.update(status="ACTIVE", stopped=False)
        return study

    def move_study(self, study_id, action):
        study = self.get_study(study_id)
        has_room = self.count(study, HOLDING) < study["total_available_places"]
        match study["status"], action:
            case "UNPUBLISHED", "PUBLISH":
                self.spend(study["reward"] * study["total_available_places"])
                study["status"] = "PUBLISHING"
                self.later(self.publishing_delay, self.activate, study)
            case "SCHEDULED", "CANCEL_PUBLISH":
                study["status"] = "UNPUBLISHED"
            case "ACTIVE", "PAUSE":
                study["status"] = "PAUSED"
            case ("PAUSED" | "AWAITING REVIEW") as status, "START" if has_room or status == "PAUSED":
                study.update(status="ACTIVE", stopped=False)
            case "ACTIVE" | "PAUSED", "STOP":
                study.update(status="AWAITING REVIEW", stopped=True)
            case _:
                raise self.error(f"Cannot {action} a study that is {study['status']}.")
        self.tick()
        return study

    def get_submission(self, submission_id):
        return self.known(self.submissions, submission_id)

    def list_submissions(self, study, **paging):
        self.get_study(study)
        items = [
            {name: item[name] for name in ("id", "status", "started_at", "completed_at", "return_requested")}
            | {"participant_id": item["participant"], "study_code": item["entered_code"]}
            for item in self.submissions.values()
            if item["study_id"] == study
        ]
        return self.paged(items, **paging)

    def review(self, submission_id, action, message="", rejection_category=None):
        submission = self.get_submission(submission_id)
        outcome = {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[action]
        if submission["status"] == outcome:
            return submission
        if submission["status"] != "AWAITING REVIEW":
            raise self.error(f"Cannot {action} a submission that is {submission['status']}.")
        if action == "REJECT":
            if len(message) < 100:
                raise self.error({"message": ["Ensure this field has at least 100 characters."]})
            if rejection_category not in CATEGORIES.split():
                raise self.error({"rejection_category": ["This is not a valid choice."]})
            submission.update(message=message, category=rejection_category)
        submission["status"] = "PROCESSING"
        self.later(self.processing_delay, self.settle, submission, outcome)
        self.tick()
        return submission

    def approve_many(self, submission_ids):
        for submission in map(self.get_submission, submission_ids):
            self.later(self.payment_delay, self.pay_reward, submission)
        return {}

    def request_return(self, submission_id, request_return_reasons):
        """Writes to the participant on every call, and changes no status."""
        submission = self.get_submission(submission_id)
        if submission["status"] not in ("ACTIVE", "AWAITING REVIEW") or not all(request_return_reasons):
            raise self.error(f"Cannot request the return of a submission that is {submission['status']}.")
        submission["return_requested"] = self.timestamp()
        self.return_requests.append((submission["participant"], *request_return_reasons))
        return submission

    def draw_up_bonus(self, study_id, csv_bonuses):
        lines = []
        for submission_id, major in (line.split(",") for line in csv_bonuses.splitlines()):
            if self.submissions.get(submission_id, {}).get("study_id") != study_id:
                raise self.error({"csv_bonuses": [f"{submission_id} is not in this study."]})
            lines.append((self.submissions[submission_id], int(Decimal(major) * self.bonus_unit)))
        bill_id, amount = self.new_id(), sum(amount for _, amount in lines)
        self.bills[bill_id] = lines
        sums = {"amount": amount, "fees": fee(amount), "vat": 0, "total_amount": amount + fee(amount)}
        return Reply(201, {"id": bill_id, "study": study_id} | sums)

    def pay_bonus(self, bill_id):
        """Pays again on every call. The submission shows the payment only after a delay."""
        for submission, amount in self.known(self.bills, bill_id):
            self.spend(amount)
            self.ledger.append(
                Payment("bonus", submission["id"], submission["participant"], amount, fee(amount))
            )
            self.later(self.payment_delay, self.show_bonus, submission, amount)
        return Reply(202)

    def list_groups(self, workspace_id, limit=20, offset=0, active=None):
        groups = [
            {"id": key, "name": group["name"], "is_deleted": group["is_deleted"]}
            for key, group in self.groups.items()
            if not (active == "true" and group["is_deleted"])
        ]
        return {"results": groups[int(offset) :][: min(int(limit), self.longest_page)]}

    def create_group(self, workspace_id, name, participant_ids):
        group_id = self.new_id()
        self.groups[group_id] = {"name": name, "members": set(participant_ids), "is_deleted": False}
        return Reply(201, {"id": group_id, "name": name, "participant_count": len(participant_ids)})

    def join_group(self, group_id, participant_ids):
        self.known(self.groups, group_id)["members"].update(participant_ids)
        return self._members(group_id)

    def leave_group(self, group_id, participant_ids):
        self.known(self.groups, group_id)["members"].difference_update(participant_ids)
        return self._members(group_id)

    def _members(self, group_id):
        return {"results": [{"participant_id": member} for member in self.groups[group_id]["members"]]}
