"""Interleavings that deadlock or fail on PostgreSQL without the project's lock."""

from functools import partial

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.questions import open_questions
from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.collection.written_esds import current_writing
from scriptloom.annotation.imports.uploads import start_import
from scriptloom.annotation.models import Answer, Question, Track, Upload
from scriptloom.clustering import next_round
from scriptloom.crowd.models import Worker
from scriptloom.crowd.pools import link_batch
from scriptloom.engine.scripts import values
from scriptloom.platform.background.runner import run_job
from scriptloom.platform.members import invite
from scriptloom.platform.models import Job, Project, Role
from scriptloom.platform.project_lock import project_transactions
from tests.support.collecting import CAR
from tests.support.factories import answer_page, make_asking_study, make_scenario, make_user, owner_of, visit
from tests.support.interleaving import interleave
from tests.support.uploads import ANSWER_HEADER, preview_of

pytestmark = pytest.mark.django_db(transaction=True)


def owner_posts(project, route, *arguments, **fields):
    client = Client()
    client.force_login(owner_of(project))
    return partial(client.post, reverse(route, args=[project.pk, *arguments]), fields)


def worker_answers(assignment):
    choices = {f"answer-{lease.pk}": "2" for lease in current_page(assignment)}
    return partial(Client().post, reverse("annotation:align", args=[assignment.token]), choices)


def statuses(responses):
    return [response.status_code for response in responses]


def test_an_esd_is_excluded_while_the_last_one_is_submitted(project, scenario):
    collection = create_collection(project, "Tea", {scenario: 5})
    assignment = visit(collection.pool, "writer")
    address = reverse("annotation:writing", args=[assignment.token, current_writing(assignment).pk])
    submit = partial(Client().post, address, {"steps": "\n".join(CAR)})
    exclude = owner_posts(project, "annotation:decide_esd", scenario.esds.first().pk, decision="exclude")

    responses = interleave(submit, exclude, after='INSERT INTO "annotation_esd"')

    assert statuses(responses) == [302, 302]
    assert (scenario.esds.count(), scenario.esds.filter(excluded=True).count()) == (5, 1)


def test_a_study_is_stopped_while_a_worker_is_excluded(project):
    tea, more_tea = make_scenario(project), make_scenario(project, "more tea")
    study = make_asking_study(tea)
    track = Track.objects.create(study=study, scenario=more_tea, budget=1, state="asking", round=1)
    question = values.Question(more_tea.name, "a", 2, "b")
    open_questions(track, [values.ChosenQuestion(question, "A test.")])
    # The later track's task comes first by id, as after the earlier track's second round.
    first, second = Question.objects.order_by("pk")
    Question.objects.filter(pk=first.pk).update(task=None)
    Question.objects.filter(pk=second.pk).update(task=first.task)
    Question.objects.filter(pk=first.pk).update(task=second.task)
    assignment = visit(study.pool, "careless")
    answer_page(assignment, "2")
    answer_page(assignment, "2")
    stop = owner_posts(project, "clustering:steer_study", study.pk, action="stop")
    exclude = owner_posts(project, "annotation:exclude_worker", assignment.worker_id)

    responses = interleave(stop, exclude, after="UPDATE crowd_task")

    assert statuses(responses) == [302, 302]
    assert list(Answer.objects.values_list("state", flat=True)) == [Answer.State.SET_ASIDE] * 2
    assert not study.pool.tasks.filter(open=True).exists()


@pytest.fixture
def round_and_import(project, scenario, monkeypatch):
    """Two waiting jobs that both want to make the first of these questions. No model is loaded."""
    wanted = [values.Question(scenario.name, "a", step, "b") for step in (2, 4)]

    def choose(track, inputs, reserved):
        free = [question for question in wanted if question not in next_round.asked_questions(track)]
        return [values.ChosenQuestion(free[0], "A test.")]

    monkeypatch.setattr(next_round, "_choose", choose)
    monkeypatch.setattr(next_round, "_ending", lambda *_: None)
    monkeypatch.setattr(next_round, "compute_run", lambda *_: next_round.Run())
    monkeypatch.setattr(next_round.Run, "script", values.Script.__new__(values.Script))
    for name in ("store_run", "promote_unanimous_links"):
        monkeypatch.setattr(next_round, name, lambda *_: None)
    create_study(project, "Tea", {scenario: 5}, check_share=0)
    advance = Job.objects.get()
    upload = preview_of(project, {"answers.csv": ANSWER_HEADER + "making tea,a,2,b,x,2\n"})
    return partial(run_job, advance.pk), partial(run_job, start_import(upload).pk)


def assert_both_went_through():
    for job in Job.objects.filter(name="clustering.advance", state=Job.State.WAITING):
        run_job(job.pk)
    assert list(Job.objects.exclude(error="").values_list("error", flat=True)) == []
    assert Upload.objects.get().state == Upload.State.DONE
    assert Answer.objects.get().question.source_step == 2
    assert Track.objects.get().state == Track.State.ASKING
    assert Question.objects.filter(state=Question.State.OPEN).count() == 1


def test_an_import_comes_while_a_round_is_being_stored(round_and_import):
    advance, run_import = round_and_import

    interleave(advance, run_import, after=r'FROM "annotation_question" WHERE "\w+"."scenario_id" = %s$')

    assert_both_went_through()


def test_a_track_goes_on_although_an_import_took_all_that_its_round_chose(round_and_import):
    advance, run_import = round_and_import

    interleave(advance, run_import, after='"source_esd__name", .* NOT .*"state" = ')

    assert_both_went_through()


def test_a_round_comes_while_an_import_is_storing_its_question(round_and_import):
    advance, run_import = round_and_import

    interleave(run_import, advance, after='INSERT INTO "?annotation_question')

    assert_both_went_through()


def test_an_import_does_not_start_afresh_for_a_question_that_a_round_has_made(round_and_import, monkeypatch):
    advance, run_import = round_and_import
    monkeypatch.setattr("scriptloom.annotation.imports.job._TRIES", 1)

    interleave(run_import, advance, after=r'^SELECT "annotation_question"."id" AS "pk", .*"scenario_id" IN')

    assert_both_went_through()


@pytest.mark.parametrize("after", ['FROM "crowd_batch"', 'FROM "crowd_worker"'])
def test_a_worker_who_arrives_as_the_project_is_deleted_is_turned_away(project, scenario, after):
    link = reverse("crowd:enter", args=[link_batch(make_asking_study(scenario).pool).token])
    delete = owner_posts(project, "dashboard:delete_project", name=project.name)

    arrival, _ = interleave(partial(Client().get, link, {"worker": "W1234567"}), delete, after=after)

    assert arrival.status_code == 404
    assert "This link is incomplete or has expired" in arrival.text
    assert (Project.objects.count(), Worker.objects.count()) == (0, 0)


def test_a_project_is_deleted_whole_although_a_worker_arrives_halfway(project, scenario):
    link = reverse("crowd:enter", args=[link_batch(make_asking_study(scenario).pool).token])
    delete = owner_posts(project, "dashboard:delete_project", name=project.name)

    responses = interleave(delete, partial(Client().get, link, {"worker": "W1234567"}), after="^DELETE")

    assert statuses(responses) == [302, 404]
    assert not Project.objects.exists()


def locks_taken(action):
    statements = []

    def note(execute, sql, *arguments):
        statements.append(sql)
        return execute(sql, *arguments)

    with connection.execute_wrapper(note):
        action()
    return ["shared" if "shared" in sql else "exclusive" for sql in statements if "pg_advisory" in sql]


def on_postgresql(*locks):
    return list(locks) if connection.vendor == "postgresql" else []


def test_an_answer_shares_the_lock_and_the_end_of_its_round_holds_it_alone(scenario):
    study = make_asking_study(scenario)

    taken = [locks_taken(worker_answers(visit(study.pool, f"W{number}"))) for number in range(3)]

    assert taken == [on_postgresql("shared"), on_postgresql("shared"), on_postgresql("shared", "exclusive")]


def test_each_transaction_and_lone_write_locks_once_and_a_read_never(project):
    rows = Project.objects.filter(pk=project.pk)

    def work():
        with project_transactions(project.pk, shared=True):
            rows.get()
            with project_transactions(project.pk):
                rows.update(name="Alone")
            with transaction.atomic():
                rows.update(name="Shared")
                with project_transactions(project.pk), transaction.atomic():
                    rows.update(name="Still shared")
        rows.update(name="Unlocked")

    assert locks_taken(work) == on_postgresql("exclusive", "shared")


def test_accepting_an_invitation_holds_the_lock_alone(project):
    link, client = invite(project, owner_of(project), Role.REVIEWER), Client()
    client.force_login(make_user("colleague"))

    taken = locks_taken(partial(client.post, link))

    assert taken[:1] == on_postgresql("exclusive")
    assert project.memberships.filter(user__username="colleague").exists()
