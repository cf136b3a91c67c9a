"""The requester's side of the fake MTurk: one method for each operation, named as on the wire."""

import json
import operator
import re
from decimal import Decimal
from urllib.parse import urlsplit
from xml.etree import ElementTree

from tests.fakes.server import FakeService, Payment, Refuse, Reply

DAY = 86_400
QUESTION = (
    "{http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2006-07-14/ExternalQuestion.xsd}"
)
MONEY = r"[0-9]+(\.)?[0-9]{0,2}"
PATTERNS = {
    "Reward": MONEY,
    "BonusAmount": MONEY,
    "WorkerId": r"A[A-Z0-9]{1,63}",
    "Title": r".{1,128}",
    "Description": r".{1,1999}",
    "RequesterAnnotation": r".{0,255}",
    "RequesterFeedback": r".{0,1024}",
    "UniqueRequestToken": r".{1,64}",
    "Question": r".{1,65535}",
} | dict.fromkeys(("HITId", "HITTypeId", "AssignmentId", "QualificationTypeId"), r"[A-Z0-9]{1,64}")
RANGES = {
    "AssignmentDurationInSeconds": (30, 365 * DAY),
    "LifetimeInSeconds": (30, 365 * DAY),
    "AutoApprovalDelayInSeconds": (0, 30 * DAY),
    "MaxAssignments": (1, 10**9),
    "MaxResults": (1, 100),
}
COMPARATORS = {
    "Exists": lambda value, _: value is not None,
    "DoesNotExist": lambda value, _: value is None,
    "In": lambda value, wanted: value in wanted,
    "NotIn": lambda value, wanted: value not in wanted,
} | {
    name: lambda value, wanted, compare=compare: value is not None and compare(value, wanted[0])
    for name, compare in {
        "LessThan": operator.lt,
        "LessThanOrEqualTo": operator.le,
        "GreaterThan": operator.gt,
        "GreaterThanOrEqualTo": operator.ge,
        "EqualTo": operator.eq,
        "NotEqualTo": operator.ne,
    }.items()
}


def cents(dollars):
    return int(Decimal(dollars) * 100)


def fee(amount, places=1):
    return max(1, (amount * (40 if places >= 10 else 20) + 50) // 100)


def public(record):
    """Keys in lower case are the fake's own notes."""
    return {name: value for name, value in record.items() if name[0].isupper()}


class MTurkApi(FakeService):
    def reset(self):
        super().reset()
        self.types, self.hits, self.assignments, self.tokens = {}, {}, {}, {}
        self.qualification_types, self.qualifications = {}, {}
        self.blocked, self.notified, self.bonuses = set(), [], []
        self.repeat_code = "HitAlreadyExists"
        self.repeat_names_hit = True
        self.lag = 0

    def operation(self, request):
        return request.headers.get("X-Amz-Target", "").partition("V20170117.")[2] or None

    def api(self, operation, request):
        fields = json.loads(request.body)
        for name, value in fields.items():
            low, high = RANGES.get(name, (None, None))
            unlike = name in PATTERNS and not re.fullmatch(PATTERNS[name], value, re.DOTALL)
            if unlike or (high and not low <= value <= high):
                raise self.error("ParameterValidationError", f"The value {value} is invalid for {name}.")
        body = getattr(self, operation)(**fields) or {}
        headers = {"Content-Type": "application/x-amz-json-1.1", "x-amzn-RequestId": str(len(self.log))}
        return Reply(200, body, headers)

    def fail(self, fault):
        if fault == "throttled":
            return Reply(400, {"__type": "ThrottlingException", "message": "Rate exceeded"})
        if fault == "broken":
            return Reply(500, {"__type": "ServiceFault", "Message": "Please try again."})
        return self.error("InvalidRequest", "Your request was refused.").reply

    def error(self, code, message):
        body = {
            "__type": "RequestError",
            "Message": f"{message} ({int(self.now * 1000)})",
            "TurkErrorCode": f"AWS.MechanicalTurk.{code}",
        }
        return Refuse(Reply(400, body))

    def new_id(self):
        return f"3FAKE{self.serial():025}"

    def tick(self):
        for assignment in self.assignments.values():
            if assignment["AssignmentStatus"] == "Submitted" and assignment["AutoApprovalTime"] <= self.now:
                self.pay_reward(assignment)
        for hit in self.hits.values():
            for place, held in list(hit["working"].items()):
                if held["deadline"] <= self.now:
                    hit["free_ids"].append(place)
                    del hit["working"][place]

    def spend(self, amount):
        if amount > self.funds:
            raise self.error("InsufficientFunds", "This Requester has insufficient funds in their account.")
        self.funds -= amount

    def place_cost(self, hit):
        return cents(hit["Reward"]) + fee(cents(hit["Reward"]), hit["MaxAssignments"])

    def pay_reward(self, assignment):
        hit = self.hits[assignment["HITId"]]
        assignment.update(AssignmentStatus="Approved", ApprovalTime=self.now)
        reward = cents(hit["Reward"])
        who = assignment["AssignmentId"], assignment["WorkerId"]
        self.ledger.append(Payment("reward", *who, reward, self.place_cost(hit) - reward))

    def seen_token(self, token):
        made, value = self.tokens.get(token, (-DAY, None))
        return value if self.now - made < DAY else None

    def refuse_repeat(self, token):
        if token and self.seen_token(token):
            raise self.error("DuplicateRequest", f"The request {token} has already been processed.")

    def paged(self, key, items, MaxResults=10, NextToken="0"):
        start = int(NextToken)
        page = items[start : start + min(MaxResults, self.longest_page)]
        return {key: page, "NumResults": len(page)} | ({"NextToken": str(start + len(page))} if page else {})

    def hit(self, hit_id):
        if hit_id not in self.hits:
            raise self.error("HITDoesNotExist", f"Hit {hit_id} does not exist.")
        return self.hits[hit_id]

    def assignment(self, assignment_id):
        if assignment_id not in self.assignments:
            raise self.error("AssignmentDoesNotExist", f"Assignment {assignment_id} does not exist.")
        return self.assignments[assignment_id]

    def submitted(self, hit_id):
        return [item for item in self.assignments.values() if item["HITId"] == hit_id]

    def describe(self, hit):
        submitted, pending = self.submitted(hit["HITId"]), len(hit["working"])
        free = hit["MaxAssignments"] - len(submitted) - pending
        closed = "Unassignable" if pending else "Reviewable"
        return public(hit) | {
            "HITStatus": "Assignable" if free and hit["Expiration"] > self.now else closed,
            "NumberOfAssignmentsAvailable": free,
            "NumberOfAssignmentsPending": pending,
            "NumberOfAssignmentsCompleted": sum(
                item["AssignmentStatus"] != "Submitted" for item in submitted
            ),
        }

    def GetAccountBalance(self):
        return {"AvailableBalance": f"{self.funds / 100:.2f}"}

    def CreateHITType(self, **fields):
        rules = fields.get("QualificationRequirements", [])
        if len(rules) > 10 or any(rule["Comparator"] not in COMPARATORS for rule in rules):
            raise self.error("ParameterValidationError", "The qualification requirements are invalid.")
        type_id = next((known for known, same in self.types.items() if same == fields), None) or self.new_id()
        self.types[type_id] = fields
        return {"HITTypeId": type_id}

    def CreateHITWithHITType(self, HITTypeId, LifetimeInSeconds, UniqueRequestToken=None, **fields):
        if existing := UniqueRequestToken and self.seen_token(UniqueRequestToken):
            name = f' with ID "{existing}"' if self.repeat_names_hit else ""
            raise self.error(self.repeat_code, f"The HIT{name} already exists.")
        try:
            url = ElementTree.fromstring(fields["Question"]).findtext(f"{QUESTION}ExternalURL") or ""
        except ElementTree.ParseError:
            raise self.error("XMLParseError", "There was an error parsing the XML question.") from None
        # The site under test has no certificate, so loopback is let off.
        if not url.startswith("https://") and urlsplit(url).hostname not in ("localhost", "127.0.0.1"):
            raise self.error("ParameterValidationError", "ExternalURL must use HTTPS.")
        hit = {"MaxAssignments": 1} | self.types[HITTypeId] | fields
        self.spend(self.place_cost(hit) * hit["MaxAssignments"])
        hit |= {"HITId": self.new_id(), "HITTypeId": HITTypeId, "HITReviewStatus": "NotReviewed"}
        hit |= {"CreationTime": self.now, "Expiration": self.now + LifetimeInSeconds}
        self.hits[hit["HITId"]] = hit | {"url": url, "working": {}, "free_ids": [], "expiries": set()}
        self.tokens[UniqueRequestToken] = self.now, hit["HITId"]
        return self.GetHIT(hit["HITId"])

    def GetHIT(self, HITId):
        return {"HIT": self.describe(self.hit(HITId))}

    def ListHITs(self, **paging):
        return self.paged("HITs", [self.describe(hit) for hit in self.hits.values()], **paging)

    def CreateAdditionalAssignmentsForHIT(
        self, HITId, NumberOfAdditionalAssignments, UniqueRequestToken=None
    ):
        self.refuse_repeat(UniqueRequestToken)
        hit = self.hit(HITId)
        if hit["MaxAssignments"] < 10 <= hit["MaxAssignments"] + NumberOfAdditionalAssignments:
            raise self.error("InvalidMaximumAssignmentsIncrease", "A HIT under 10 cannot grow to 10.")
        self.spend(self.place_cost(hit) * NumberOfAdditionalAssignments)
        hit["MaxAssignments"] += NumberOfAdditionalAssignments
        self.tokens[UniqueRequestToken] = self.now, True

    def UpdateExpirationForHIT(self, HITId, ExpireAt):
        hit = self.hit(HITId)
        if ExpireAt in hit["expiries"]:
            raise self.error("DuplicateRequest", "This request has already been processed.")
        hit["expiries"].add(ExpireAt)
        hit["Expiration"] = max(ExpireAt, self.now - 1)

    def DeleteHIT(self, HITId):
        undecided = any(item["AssignmentStatus"] == "Submitted" for item in self.submitted(HITId))
        if undecided or self.describe(self.hit(HITId))["HITStatus"] != "Reviewable":
            raise self.error("InvalidHITState", "This HIT cannot be deleted in its state.")
        del self.hits[HITId]

    def ListAssignmentsForHIT(self, HITId, **paging):
        self.hit(HITId)
        return self.paged("Assignments", self.submitted(HITId), **paging)

    def GetAssignment(self, AssignmentId):
        assignment = self.assignment(AssignmentId)
        return {"Assignment": assignment} | self.GetHIT(assignment["HITId"])

    def reviewable(self, assignment_id, *statuses):
        assignment = self.assignment(assignment_id)
        lagging = self.now < assignment["SubmitTime"] + self.lag
        if lagging or assignment["AssignmentStatus"] not in statuses:
            message = f"This operation can be called with a status of: {'null' if lagging else 'Submitted'}"
            raise self.error("InvalidAssignmentState", message)
        return assignment

    def ApproveAssignment(self, AssignmentId, RequesterFeedback="", OverrideRejection=False):
        self.pay_reward(self.reviewable(AssignmentId, "Submitted", "Rejected" if OverrideRejection else None))

    def RejectAssignment(self, AssignmentId, RequesterFeedback):
        assignment = self.reviewable(AssignmentId, "Submitted")
        assignment.update(
            AssignmentStatus="Rejected", RejectionTime=self.now, RequesterFeedback=RequesterFeedback
        )
        self.funds += self.place_cost(self.hits[assignment["HITId"]])

    def SendBonus(self, UniqueRequestToken=None, **bonus):
        self.refuse_repeat(UniqueRequestToken)
        worker, amount = bonus["WorkerId"], cents(bonus["BonusAmount"])
        if self.assignment(bonus["AssignmentId"])["WorkerId"] != worker:
            raise self.error("InvalidParameterValue", f"Worker {worker} did not do this assignment.")
        self.spend(amount + fee(amount))
        self.tokens[UniqueRequestToken] = self.now, True
        self.bonuses.append(bonus | {"GrantTime": self.now})
        self.ledger.append(Payment("bonus", bonus["AssignmentId"], worker, amount, fee(amount)))

    def ListBonusPayments(self, AssignmentId, **paging):
        bonuses = [bonus for bonus in self.bonuses if bonus["AssignmentId"] == AssignmentId]
        return self.paged("BonusPayments", bonuses, **paging)

    def CreateQualificationType(self, Name, **fields):
        if Name in self.qualification_types:
            message = "You have already created a QualificationType with this name."
            raise self.error("QualificationTypeAlreadyExists", message)
        self.qualification_types[Name] = fields | {"Name": Name, "QualificationTypeId": self.new_id()}
        return {"QualificationType": self.qualification_types[Name]}

    def ListQualificationTypes(self, MustBeRequestable, MustBeOwnedByCaller=False, Query="", **paging):
        found = [known for name, known in self.qualification_types.items() if Query in name]
        return self.paged("QualificationTypes", found, **paging)

    def AssociateQualificationWithWorker(
        self, QualificationTypeId, WorkerId, IntegerValue=1, SendNotification=True
    ):
        self.qualifications[WorkerId, QualificationTypeId] = IntegerValue
        if SendNotification:
            self.notified.append(WorkerId)

    def DisassociateQualificationFromWorker(self, QualificationTypeId, WorkerId):
        if self.qualifications.pop((WorkerId, QualificationTypeId), None) is None:
            raise self.error("QualificationDoesNotExist", f"Worker {WorkerId} lacks this qualification.")

    def CreateWorkerBlock(self, WorkerId, Reason):
        self.blocked.add(WorkerId)

    def DeleteWorkerBlock(self, WorkerId, Reason=""):
        self.blocked.discard(WorkerId)
