"""The site's routes, and a project that has a row for each of them. The examples are model-written."""

from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.collection.written_esds import current_writing
from scriptloom.annotation.models import Question
from scriptloom.clustering.corrections import rename_event
from scriptloom.clustering.gold import start_draft
from scriptloom.clustering.models import GoldDraft
from scriptloom.crowd.assignments import finish_assignment, start_assignment
from scriptloom.crowd.consent import publish_text
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.workers import recognise_worker
from scriptloom.dashboard.models import Release
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.members import invite
from scriptloom.platform.models import Job, Project, Role
from scriptloom.simplification.previews import choose
from scriptloom.simplification.reviews import accept
from scriptloom.simplification.worker_review.questions import send_to_workers
from tests.support import factories, payments
from tests.support.collecting import CAR, write_esd
from tests.support.documents import ADA, FERRY, held, make_document
from tests.support.jobs import run_jobs
from tests.support.runs import key, make_resampling, make_run
from tests.support.stories import TEA_STORY, make_sample, say
from tests.support.uploads import ESDS, preview_of


def routes(resolver=None, namespace="", arguments=()):
    """Each route's name, with the names of its arguments."""
    found = {}
    for entry in (resolver or get_resolver()).url_patterns:
        names = (*arguments, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            found |= routes(entry, entry.namespace or namespace, names)
        else:
            found[f"{namespace}:{entry.name}"] = names
    return found


ROUTES = {name: arguments for name, arguments in routes().items() if not name.startswith("admin:")}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@dataclass
class FullProject:
    project: Project
    members: dict[str, User]
    # By an argument's name, or by that after a route's name or namespace.
    arguments: dict[str, object]

    def arguments_of(self, route):
        scopes = (f"{route} ", f"{route.partition(':')[0]} ", "")
        found = {}
        for name in ROUTES[route]:
            keys = [scope + name for scope in scopes if scope + name in self.arguments]
            assert keys, f"Give `full_project` a row for {name} in {route}."
            found[name] = self.arguments[keys[0]]
        return found

    def url(self, route, **changes):
        return reverse(route, kwargs=self.arguments_of(route) | changes)


def full_project(fake, text):
    """Every text that a user or a worker can supply starts with `text`."""
    project = factories.make_project(text, owner=factories.make_user(f"{text} owner"))
    members = {role: factories.make_member(project, role) for role in (Role.RESEARCHER, Role.REVIEWER)}
    owner = members[Role.OWNER] = factories.owner_of(project)
    project.money_limit = 10_000
    project.save()
    publish_text(project, text)
    create_token(owner, text)
    # First, since they run every waiting job.
    scenario, esds = _scenario(project, text)
    arguments = _reviews(scenario, members, text)
    arguments |= _alignment(scenario, esds, owner, fake, text) | _collection(project, text)
    upload = preview_of(project, {f"{text.replace('/', '')}.csv": ESDS.replace("tea,", _cell(text) + ",")})
    job = Job.objects.create(project=project, title=text, note=text, error=text, state=Job.State.FAILED)
    _release(project, text)
    arguments |= {
        "project_id": project.pk,
        "platform:join token": urlsplit(invite(project, owner, Role.REVIEWER, text)).path.split("/")[-2],
        "platform:sign_in_by_link token": "expired",
        "invitation_id": project.invitations.get().pk,
        "membership_id": members[Role.REVIEWER].memberships.get().pk,
        "request_id": project.limit_requests.create(
            owner=owner, limit=20_000, currency="USD", reason=text
        ).pk,
        "user_id": owner.pk,
        "token_id": owner.api_tokens.get().pk,
        "upload_id": upload.pk,
        "import_id": upload.pk,
        "job_id": job.pk,
        "dashboard name": "tables.zip",
    }
    return FullProject(project, members, arguments)


def _cell(text):
    return '"' + text.replace('"', '""') + '"'


def _scenario(project, text):
    esds = {
        name: {f"{text} {step}": event and f"{text} {event}" for step, event in steps.items()}
        for name, steps in (factories.TEA | {text: factories.TEA["a"]}).items()
    }
    return factories.make_scenario(project, f"{text} tea", esds, gold=True), esds


def _reviews(scenario, members, text):
    project, owner = scenario.project, members[Role.OWNER]
    document = make_document(project, f"{ADA} {text}\n\n{FERRY}\n\n{text}", text, reviews_wanted=3)
    split = held(document, "who lives", members[Role.REVIEWER])
    held(document, "who lives", owner)
    decision = choose(split, split.clause.antecedent[0], split.clause.span[1])
    accept(split, owner, decision, text=f"{text} Ada sings.")
    pool = send_to_workers(document).pool
    run_jobs()
    judging = factories.visit(pool, f"{text} judge")
    sample = make_sample(project, [f"{text} {TEA_STORY}", f"{text} Another story."], annotators=1)
    story = say(sample, owner, [scenario], missing=[text])
    return {
        "document_id": document.pk,
        "split_id": split.pk,
        "simplification:judge token": judging.token,
        "simplification panel_id": document.panel_id,
        "simplification number": split.sentence.paragraph.number,
        "sample_id": sample.pk,
        "story_id": story.pk,
        "coverage panel_id": sample.panel_id,
        "coverage name": "stories",
    }


def _alignment(scenario, esds, owner, fake, text):
    study = factories.make_asking_study(scenario, [("a", 2, "b"), ("c", 2, text)])
    study.pool.title = study.pool.instructions = text
    study.pool.save()
    batch = payments.published(study.pool, fake, title=text, description=text)
    submission = payments.handed_in(fake, "APAIDWORKER")
    payments.reconcile(submission)
    finish_assignment(submission.assignment, comment=text)
    bonus = payments.give_bonus(submission)
    submission.bonuses.update(reason=text)
    working = factories.visit(study.pool, f"{text} id")
    factories.answer_page(working, "2")
    newcomer = start_assignment(link_batch(study.pool), recognise_worker(scenario.project, "link", "new"))
    question = scenario.questions.earliest("pk")
    check = scenario.questions.create(
        source_esd=question.source_esd,
        source_step=1,
        target_esd=question.target_esd,
        track=question.track,
        state=Question.State.CHECK,
        check_origin=Question.CheckOrigin.PROPOSED,
        expected="1",
    )
    run = make_run(scenario, esds)
    make_resampling(run)
    start_draft(scenario, owner, list(scenario.esds.all()), GoldDraft.Start.RUN)
    return {
        "scenario_id": scenario.pk,
        "esd_id": question.source_esd_id,
        "question_id": question.pk,
        "annotation:decide_check question_id": check.pk,
        "correction_id": rename_event(scenario, owner, key("a2"), text).pk,
        "run_id": run.pk,
        "tagging_id": scenario.taggings.create(text=text, result=_tags(text)).pk,
        "clustering number": run.number,
        "study_id": study.pk,
        "track_id": question.track_id,
        "pool_id": study.pool_id,
        "provider": fake.name,
        "batch_id": batch.pk,
        "submission_id": submission.pk,
        "bonus_id": bonus.pk,
        "worker_id": working.worker_id,
        "token": working.token,
        "crowd number": 1,
        "crowd:consent token": newcomer.token,
        "crowd:finish token": submission.assignment.token,
        "crowd:enter token": working.batch.token,
        "crowd:arrive token": submission.part.token,
    }


def _release(project, text):
    finding = {"key": "a", "text": text, "details": {"name": [text]}, "places": [text], "suggested": True}
    details = dict.fromkeys(("title", "creators", "version", "sources"), text) | {"licence": "CC0-1.0"}
    Release.objects.create(project=project, state="listed", details=details, findings=[finding])


def _tags(text):
    event = {"event": 1, "label": text}
    tag = event | {"verb": [0, 1], "span": [0, len(text)], "confidence": 0.9}
    return {"tags": [tag], "implied": [event], "next": [event | {"chance": 0.5}]}


def _collection(project, text):
    car = factories.make_scenario(project, f"{text} car", {})
    collection = create_collection(project, text, {car: 3}, terms={"instructions": text})
    write_esd(collection, f"{text} writer", [f"{text} {step}" for step in CAR], seconds=1, pasted=500)
    writer = factories.visit(collection.pool, "second writer")
    return {
        "collection_id": collection.pk,
        "target_id": collection.targets.get().pk,
        "writing_id": current_writing(writer).pk,
        "annotation:write token": writer.token,
        "annotation:writing token": writer.token,
    }
