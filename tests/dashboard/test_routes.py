"""Every route, as every kind of visitor. A new route fails here until it is listed."""

from http.cookies import SimpleCookie

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from scriptloom.dashboard.admin import site
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.models import Role
from tests.support.documents import split_in
from tests.support.routes import ROUTES, full_project, routes, undone
from tests.support.uploads import ESDS

# Who may use which routes, by namespace. Each role may also use those of the roles before it.
ACCESS = {
    "anyone": {
        "platform": "healthz sign_in sign_in_by_link sign_out",
        "api": "openapi-json api-root",
    },
    "token": {
        "platform": "join",
        "crowd": """enter arrive visit consent decline instructions practice autosave wait finish withdraw
            consent_copy questionnaire debrief""",
        "annotation": "align previous_page write writing",
        "simplification": "judge",
    },
    "user": {
        "platform": "account make_token revoke_token",
        "dashboard": "home",
        "api": "projects",
    },
    "reviewer": {
        "dashboard": "project",
        "review": "waiting",
        "simplification": "review preview undo missed",
        "coverage": "annotate undo",
        "api": "project",
    },
    "researcher": {
        "annotation": """new_collection collection steer_collection collection_terms change_target
            flagged_esds decide_esd upload batch_results preview new_study study_terms checks decide_check
            workers find_worker worker exclude_worker readmit_worker
            imports undo_import edit_scenario edit_esd""",
        "clustering": """script status recluster correct corrections undo esds esd runs run restore questions
            adjudicate question verdict gold start_gold sort_gold place_gold finish_gold rehearse
            stories tagging stability
            studies study steer_study comments steer_track decide_suggestion""",
        "coverage": "samples add sample scenarios start delete stories reopen add_scenario export adjudicate",
        "crowd": """money ledger ledger_file link_visits batch submission consent_text link_problem
            questionnaire_settings fetch_demographics preview board_document participants""",
        "dashboard": """withdrawal report report_download data export export_run
            release release_details search_release build_release download_release""",
        "platform": "jobs retry_jobs retry_job settings members",
        "simplification": """documents add model document passing retry delete reopen simplified reviews
            adjudicate reanalyse workers""",
        "api": """tag_story tagging measure_stability stability
            jobs job scenarios scenario script esds studies study answers documents document splits
            word_file create_import read_import start_import discard_import
            list_imports read_undo undo_import""",
    },
    "owner": {
        "crowd": """money_limit recruit publish change_batch extend_batch approve_submissions grant_bonuses
            decide_submission compensate settle_bonus erase_worker mark_link_visits withdraw_limit_request""",
        "dashboard": "erase_work delete_project",
        "platform": "invite withdraw_invitation change_role remove_member",
    },
    "superuser": {
        "platform": "give_sign_in_link sign_in_link_given",
        "crowd": "limit_requests decide_limit_request",
    },
}
NEEDS = {
    f"{namespace}:{name}": level
    for level, namespaces in ACCESS.items()
    for namespace, names in namespaces.items()
    for name in names.split()
}
OWNERS_POST = {"platform:settings"}
ROLES = ["reviewer", "researcher", "owner"]
WRONG_TOKEN = "wrong"
# The root of the API is no page, and undoing needs the id of a review.
ONLY_404 = {"api:api-root", "simplification:undo", "coverage:undo"}


class Visitor:
    """Each request starts from the same rows and cookies."""

    def __init__(self, user=None, *, token=None, forged=False):
        token = create_token(user, "walk") if user and not forged else token
        self.client = Client(forged, headers={"Authorization": f"Bearer {token}"} if token else None)
        if user:
            self.client.force_login(user)
        elif token:
            self.client.cookies["sessionid"] = token
        self.cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}

    def ask(self, method, url):
        """The status, or "sign in"; and whether anything was written."""
        self.client.cookies = SimpleCookie(self.cookies)
        changes = []

        def note_changes(execute, sql, *rest):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "used_on" not in sql:
                changes.append(sql)
            return execute(sql, *rest)

        with undone(), connection.execute_wrapper(note_changes):
            if method != "POST" or (url.startswith("/api/") and url.endswith("/start")):
                response = self.client.generic(method, url)
            elif url.endswith("/taggings"):
                response = self.client.post(url, {"text": "I made tea."}, content_type="application/json")
            else:
                # Enough for the routes that answer 404 or 422 to an empty form.
                files = SimpleUploadedFile("esds.csv", ESDS.encode())
                response = self.client.post(url, {"action": "pause", "decision": "keep", "files": files})
            # A worker's form is refused by a redirect, so that a reload does not send it again.
            if f"/{WRONG_TOKEN}/" in url and response.get("Location") == url:
                response = self.client.get(url)
        to_sign_in = response.get("Location", "").startswith(("/sign-in/?next=", "/admin/login/"))
        return "sign in" if to_sign_in else response.status_code, bool(changes)


def methods_of(route):
    return ("GET", "POST", "DELETE") if route.startswith("api:") else ("GET", "POST")


def refusal(person, route, method):
    """What this person must get, or None if they may pass."""
    needs = "owner" if route in OWNERS_POST and method == "POST" else NEEDS[route]
    if needs in ("anyone", "token"):
        return None
    if person in ("anonymous", "worker"):
        return 401 if route.startswith("api:") else "sign in"
    if needs == "superuser":
        return None if person == "superuser" else 403
    if needs == "user":
        return 404 if route == "platform:revoke_token" and person != "owner" else None
    if person not in ROLES:
        return 404
    return None if ROLES.index(person) >= ROLES.index(needs) else 403


def test_every_route_is_listed():
    assert sorted(ROUTES) == sorted(NEEDS)


def test_every_route_admits_just_those_whom_it_is_for(db, mturk, prolific):
    ours, theirs = full_project(mturk, "Ours"), full_project(prolific, "Theirs")
    people = {role.value: Visitor(user) for role, user in ours.members.items()} | {
        "anonymous": Visitor(),
        "worker": Visitor(token=ours.arguments["token"]),
        "outsider": Visitor(theirs.members[Role.OWNER]),
        "superuser": Visitor(User.objects.create_superuser("chief")),
    }
    forger = Visitor(ours.members[Role.OWNER], forged=True)
    faults = []

    def expect(who, visitor, method, url, refused):
        status, wrote = visitor.ask(method, url)
        if status not in (refused, 405) or wrote:
            faults.append(f"{who}: {method} {url} gave {status}, not {refused}; wrote: {wrote}")

    for route in ROUTES:
        url, reached = ours.url(route), set()
        for method in methods_of(route):
            if people["anonymous"].ask(method, url)[0] == 405:
                continue
            for person, visitor in people.items():
                if refused := refusal(person, route, method):
                    expect(person, visitor, method, url, refused)
                else:
                    reached.add(status := visitor.ask(method, url)[0])
                    if status in ("sign in", 401, 403):
                        faults.append(f"{person}: {method} {url} was refused with {status}")
            if NEEDS[route] == "token":
                expect("wrong token", people["owner"], method, ours.url(route, token=WRONG_TOKEN), 404)
            # Their own project and rows, but for one of ours.
            for name, value in ours.arguments_of(route).items():
                if "project_id" in ROUTES[route] and name.endswith("_id"):
                    expect(f"our {name}", people["outsider"], method, theirs.url(route, **{name: value}), 404)
        if NEEDS[route] not in ("anyone", "token"):
            expect("forger", forger, "POST", url, 401 if route.startswith("api:") else 403)
        if reached <= {404, 405} and route not in ONLY_404:
            faults.append(f"Nobody reached {url}, so its refusals prove nothing.")

    # A reviewer sees only the clauses that were handed to them.
    other = split_in(ours.project.documents.get(), "which leaves")
    for url in (
        ours.url("simplification:preview", split_id=other.pk),
        ours.url("simplification:missed", number=other.sentence.paragraph.number),
    ):
        expect("reviewer", people["reviewer"], "GET", url, 404)
    assert faults == []


def test_admin_is_the_superusers_and_leaves_the_record_alone(admin_client, mturk):
    full = full_project(mturk, "Ours")
    staff = User.objects.create_user("staff", is_staff=True)
    visitors = [Visitor(), Visitor(full.members[Role.OWNER]), Visitor(staff)]
    for route, arguments in routes().items():
        if route.startswith("admin:") and route not in ("admin:login", "admin:logout", "admin:None"):
            url = reverse(route, kwargs={name: "auth" if name == "app_label" else 1 for name in arguments})
            seen = {visitor.ask(method, url) for visitor in visitors for method in ("GET", "POST")}
            assert seen == {("sign in", False)}, url

    changeable = set()
    for model in site._registry:
        listing = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        row = f"{listing}{model.objects.earliest('pk').pk}"
        for page in (admin_client.get(listing), admin_client.get(f"{row}/change/")):
            assert page.status_code == 200
            for secret in ("APAIDWORKER", "Ours id", full.project.pseudonym_key, full.arguments["token"]):
                assert secret not in page.text
        for url in (f"{listing}add/", f"{row}/change/", f"{row}/delete/"):
            if admin_client.post(url).status_code != 403:
                changeable.add(model.__name__)
    assert changeable == {"User", "Membership", "ApiToken"}

    last_owner = full.members[Role.OWNER].memberships.get()
    page = admin_client.post(f"/admin/platform/membership/{last_owner.pk}/change/", {"role": "reviewer"})
    assert "A project needs an owner" in page.text
