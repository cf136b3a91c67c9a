"""The fake MTurk with its workers' side: controls that play a worker, and the pages that a browser sees."""

from html import escape
from urllib.parse import parse_qsl, urlencode

from tests.fakes.mturk_api import COMPARATORS, DAY, MTurkApi
from tests.fakes.server import NotAllowed, Reply

PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
ANSWERS = (
    "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/2005-10-01/QuestionFormAnswers.xsd"
)
USUAL_WORKER = {
    "000000000000000000L0": 99,
    "00000000000000000040": 5000,
    "00000000000000000071": {"Country": "US"},
}


class FakeMTurk(MTurkApi):
    name = "mturk"
    PAY_BONUS = "SendBonus"
    CREATE = "CreateHITWithHITType"

    @property
    def environment(self):
        return {
            "SCRIPTLOOM_MTURK_ENDPOINT": self.url,
            "SCRIPTLOOM_MTURK_ACCESS_KEY_ID": "dummy-key-id",
            "SCRIPTLOOM_MTURK_SECRET_ACCESS_KEY": "dummy-secret",
            "SCRIPTLOOM_MTURK_WORKER_SITES": self.url,
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def published(self):
        """The places of every HIT, by id."""
        return {hit_id: hit["MaxAssignments"] for hit_id, hit in self.hits.items()}

    def recruiting(self):
        return [
            hit_id for hit_id, hit in self.hits.items() if self.describe(hit)["HITStatus"] == "Assignable"
        ]

    def excluded(self):
        return {worker for worker, _ in self.qualifications}

    def qualifies(self, worker, hit):
        for rule in hit.get("QualificationRequirements", []):
            type_id = rule["QualificationTypeId"]
            value = self.qualifications.get((worker, type_id), USUAL_WORKER.get(type_id))
            if not COMPARATORS[rule["Comparator"]](
                value, rule.get("IntegerValues") or rule.get("LocaleValues")
            ):
                return False
        return worker not in self.blocked

    def preview_url(self, hit_id):
        return f"{self.hits[hit_id]['url']}?{urlencode({'assignmentId': PREVIEW, 'hitId': hit_id})}"

    def accept(self, worker, part=None):
        """Take a place. Returns the assignment's id and the address that the frame would load."""
        hit_id = part or next(iter(self.recruiting()), None)
        if hit_id not in self.recruiting():
            raise NotAllowed("There are no more of these HITs.")
        hit = self.hits[hit_id]
        before = [item["WorkerId"] for item in self.submitted(hit_id)]
        if worker in before + [held["worker"] for held in hit["working"].values()]:
            raise NotAllowed("You have already taken this HIT.")
        if not self.qualifies(worker, hit):
            raise NotAllowed("You do not qualify.")
        place = hit["free_ids"].pop() if hit["free_ids"] else self.new_id()
        deadline = self.now + hit["AssignmentDurationInSeconds"]
        hit["working"][place] = {"worker": worker, "since": self.now, "deadline": deadline}
        query = {"assignmentId": place, "hitId": hit_id, "workerId": worker, "turkSubmitTo": self.url}
        return place, f"{hit['url']}?{urlencode(query)}"

    def _release(self, place):
        for hit in self.hits.values():
            if place in hit["working"]:
                return hit, hit["working"].pop(place)
        raise NotAllowed("This assignment is not yours to submit.")

    def give_back(self, place):
        hit, _ = self._release(place)
        hit["free_ids"].append(place)

    def submit(self, place, code):
        self.submit_form({"assignmentId": place, "receipt": code})

    def submit_form(self, fields):
        place = fields.pop("assignmentId", None)
        if not fields:
            raise NotAllowed("The form has no answer.")
        hit, held = self._release(place)
        answers = "".join(
            f"<Answer><QuestionIdentifier>{escape(name)}</QuestionIdentifier>"
            f"<FreeText>{escape(value)}</FreeText></Answer>"
            for name, value in fields.items()
        )
        document = f'<QuestionFormAnswers xmlns="{ANSWERS}">{answers}</QuestionFormAnswers>'
        self.assignments[place] = {
            "AssignmentId": place,
            "WorkerId": held["worker"],
            "HITId": hit["HITId"],
            "AssignmentStatus": "Submitted",
            "AcceptTime": held["since"],
            "SubmitTime": self.now,
            "AutoApprovalTime": self.now + hit.get("AutoApprovalDelayInSeconds", 30 * DAY),
            "Answer": '<?xml version="1.0" encoding="ASCII"?>'
            + document.encode("ascii", "xmlcharrefreplace").decode(),
        }

    def page(self, request):
        """`/hit?id=&worker=` previews, its button accepts, and `/mturk/externalSubmit` takes the form."""
        if (request.method, request.path) == ("POST", "/mturk/externalSubmit"):
            self.submit_form(dict(parse_qsl(request.body.decode())))
            return Reply(200, "<h1>HIT submitted</h1>")
        if request.path != "/hit":
            return Reply(404)
        if request.method == "POST":
            button, url = "", self.accept(request.query["worker"], request.query["id"])[1]
        else:
            button = '<form method="post"><button>Accept</button></form>'
            url = self.preview_url(request.query["id"])
        return Reply(200, f'{button}<iframe src="{escape(url)}" width="100%" height="650"></iframe>')
