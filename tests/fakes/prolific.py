"""The fake Prolific with its participants' side: controls that play one, and the pages they see."""

from tests.fakes.prolific_api import HOLDING, PROJECT, TOKEN, WORKSPACE, ProlificApi
from tests.fakes.prolific_filters import matches
from tests.fakes.server import NotAllowed, Reply


class FakeProlific(ProlificApi):
    name = "prolific"
    PAY_BONUS = "pay_bonus"
    CREATE = "create_study"

    @property
    def environment(self):
        return {
            "SCRIPTLOOM_PROLIFIC_ENDPOINT": f"{self.url}/api/v1/",
            "SCRIPTLOOM_PROLIFIC_TOKEN": TOKEN,
            "SCRIPTLOOM_PROLIFIC_WORKSPACE": WORKSPACE,
            "SCRIPTLOOM_PROLIFIC_PROJECT": PROJECT,
            "SCRIPTLOOM_PROLIFIC_WORKER_SITE": self.url,
        }

    def published(self):
        """The places of every study that has left the drafts, by id."""
        live = (study for study in self.studies.values() if study["status"] != "UNPUBLISHED")
        return {study["id"]: study["total_available_places"] for study in live}

    def recruiting(self):
        self.tick()
        return [
            study["id"]
            for study in self.studies.values()
            if study["status"] == "ACTIVE" and self.count(study, HOLDING) < study["total_available_places"]
        ]

    def bill(self):
        """All that the studies have cost, in cents."""
        sections = [section for study in self.studies for section in self.get_cost(study).values()]
        return sum(line["amount"] for section in sections for line in section.values())

    def excluded(self):
        return {member for group in self.groups.values() for member in group["members"]}

    def qualifies(self, worker, study):
        for rule in study.get("filters", []):
            if not rule["filter_id"].endswith(("allowlist", "blocklist")):
                if not matches(self.person(worker), rule):
                    return False
                continue
            values = rule["selected_values"]
            if rule["filter_id"].startswith("participant_group"):
                values = [member for group in values for member in self.groups[group]["members"]]
            if (worker in values) != rule["filter_id"].endswith("allowlist"):
                return False
        return True

    def accept(self, worker, part=None, *, status="ACTIVE"):
        """Take a place. Returns the submission's id and the address that the browser is sent to."""
        study_id = part or next(iter(self.recruiting()), None)
        if study_id not in self.recruiting():
            raise NotAllowed("This study has no places left.")
        study = self.studies[study_id]
        config, working = study["submissions_config"], ("RESERVED", "ACTIVE")
        earlier = [
            item["status"]
            for item in self.submissions.values()
            if (item["participant"], item["study_id"]) == (worker, study_id)
        ]
        if 0 < config["max_submissions_per_participant"] <= len(earlier) or set(earlier) & set(working):
            raise NotAllowed("You have already taken part.")
        if 0 < config["max_concurrent_submissions"] <= self.count(study, working):
            raise NotAllowed("Too many people are taking part right now.")
        if not self.qualifies(worker, study):
            raise NotAllowed("You are not eligible.")
        submission = {"id": self.new_id(), "study_id": study_id, "participant": worker, "status": status}
        submission |= {"started_at": self.timestamp(), "bonus_payments": []}
        submission |= dict.fromkeys(("completed_at", "entered_code", "return_requested"))
        self.submissions[submission["id"]] = submission
        self.later(study["maximum_allowed_time"] * 60, self._time_out, submission)
        url = study["external_study_url"]
        for name, value in (
            ("PROLIFIC_PID", worker),
            ("STUDY_ID", study_id),
            ("SESSION_ID", submission["id"]),
        ):
            url = url.replace("{{%" + name + "%}}", value)
        return submission["id"], url

    def _time_out(self, submission):
        if submission["status"] in ("RESERVED", "ACTIVE"):
            submission["status"] = "TIMED-OUT"

    def give_back(self, submission_id):
        self.submissions[submission_id]["status"] = "RETURNED"

    def submit(self, submission_id, code):
        submission = self.submissions[submission_id]
        if submission["status"] != "ACTIVE":
            raise NotAllowed("This submission is over.")
        submission.update(
            status="AWAITING REVIEW", entered_code=code or "NOCODE", completed_at=self.timestamp()
        )
        self.later(21 * 86_400, self.pay_reward, submission)
        codes = self.studies[submission["study_id"]]["completion_codes"]
        actions = [
            action["action"] for known in codes if known["code"] == code for action in known["actions"]
        ]
        if "AUTOMATICALLY_APPROVE" in actions:
            self.pay_reward(submission)
        if "REQUEST_RETURN" in actions:
            submission["return_requested"] = self.timestamp()
        self.tick()

    def page(self, request):
        """`/start?id=&worker=` sends the browser to the study; `/submissions/complete` takes it back."""
        if request.path == "/start":
            # Stands in for the participant's login.
            self.signed_in, url = self.accept(request.query["worker"], request.query["id"])
            return Reply(302, headers={"Location": url})
        if request.path == "/submissions/complete":
            self.submit(self.signed_in, request.query.get("cc"))
            if self.submissions[self.signed_in]["return_requested"]:
                return Reply(200, '<h1>Please return this study</h1><a href="/return">Return it</a>')
            return Reply(200, "<h1>Submission received</h1>")
        if request.path == "/return":
            self.give_back(self.signed_in)
            return Reply(200, "<h1>Submission returned</h1>")
        return Reply(404)
