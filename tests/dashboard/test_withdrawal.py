"""Withdrawing, and erasing the work. The examples are model-written."""

import io
import zipfile
from datetime import timedelta

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from scriptloom.annotation.collection.exclusions import restore_esd
from scriptloom.annotation.models import Answer
from scriptloom.clustering.corrections import rename_event
from scriptloom.clustering.inputs import freeze_inputs
from scriptloom.clustering.models import Run
from scriptloom.crowd.models import Assignment, Worker
from scriptloom.crowd.payments.decisions import routine
from scriptloom.crowd.withdrawal import erase_work, withdraw_worker
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.dashboard import exports
from scriptloom.engine.scripts.settings import Settings
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job
from tests.support import factories, payments
from tests.support.runs import key, make_run

WORDS = "call my sister"


@pytest.fixture
def scenario(project):
    return factories.make_scenario(project, gold=True)


@pytest.fixture
def study(scenario):
    return factories.make_asking_study(scenario, [("a", 2, "b"), ("c", 2, "d")])


@pytest.fixture
def visit(study, scenario):
    """Its worker wrote ESD d and answered a question. A run and a correction have used both."""
    visit = factories.visit(study.pool, "ann")
    scenario.esds.filter(name="d").update(author=visit.worker)
    factories.answer_page(visit, "2")
    other = factories.visit(study.pool, "bob")
    factories.answer_page(other, "2")
    factories.answer_page(other, "2")
    make_run(scenario)
    rename_event(scenario, factories.owner_of(scenario.project), key("d4"), WORDS)
    make_run(scenario)
    return visit


def text_of(file):
    if not file.name.endswith(".zip"):
        return file.content.decode()
    with zipfile.ZipFile(io.BytesIO(file.content)) as packed:
        return "".join(packed.read(name).decode() for name in packed.namelist())


def everything_exported(client, study, scenario):
    project = scenario.project
    files = [exports.export(project, name, scenario) for name in exports.EXPORTS if name != "script.png"]
    files += [exports.export_report(study), *map(exports.export_run, Run.objects.all())]
    headers = {"Authorization": f"Bearer {create_token(factories.owner_of(project), str(timezone.now()))}"}
    urls = [reverse(f"api:{name}", args=[project.pk]) for name in ("esds", "answers")]
    urls.append(reverse("api:script", args=[project.pk, scenario.pk]))
    return "".join([*map(text_of, files), *(client.get(url, headers=headers).text for url in urls)])


def everything_stored():
    return str([list(model._base_manager.values()) for model in apps.get_models()])


def test_withdrawn_work_leaves_every_export_and_later_runs(client, study, scenario, visit):
    before = everything_exported(client, study, scenario)
    assert WORDS in before
    assert visit.worker.pseudonym in before

    client.post(reverse("crowd:withdraw", args=[visit.token]), {"confirmed": "on"})

    after = everything_exported(client, study, scenario)
    assert WORDS not in after
    assert visit.worker.pseudonym not in after
    assert "can no longer be repeated" in after
    inputs = freeze_inputs(scenario, Settings())
    assert ([esd.id for esd in inputs.scenario.esds], len(inputs.answers)) == (["a", "b", "c"], 1)
    assert visit.code in client.get(reverse("crowd:visit", args=[visit.token]), follow=True).text


def test_erasing_leaves_the_words_in_no_table_and_keeps_other_peoples_answers(
    client, project, scenario, visit
):
    client.force_login(factories.owner_of(project))
    page = reverse("dashboard:withdrawal", args=[project.pk, visit.worker_id])
    assert "making tea: runs 1, 2" in client.post(page, follow=True).text
    assert WORDS in everything_stored()

    for _ in range(2):
        said = client.post(reverse("dashboard:erase_work", args=[project.pk, visit.worker_id]), follow=True)
        assert "Their id goes once nothing is owed" in said.text

    assert WORDS not in everything_stored()
    assert visit.worker.pseudonym not in str(list(Run.objects.values()))
    assert [answer.worker.external_id for answer in Answer.objects.all()] == ["bob", "bob"]
    run_page = client.get(reverse("clustering:run", args=[project.pk, scenario.pk, 2]))
    assert "can no longer be repeated" in run_page.text
    assert client.get(scenario.get_absolute_url()).status_code == 200


def test_a_scenario_whose_only_author_is_erased_has_no_script(client, project, scenario, visit):
    scenario.esds.update(author=visit.worker)
    withdraw_worker(visit.worker)
    erase_work(visit.worker)

    client.force_login(factories.owner_of(project))
    assert not scenario.runs.filter(is_current=True).exists()
    assert client.get(reverse("clustering:run", args=[project.pk, scenario.pk, 2])).status_code == 200


def test_erasing_needs_a_withdrawal_and_no_running_job(project, visit):
    with pytest.raises(RefusedError, match="who has withdrawn"):
        erase_work(visit.worker)
    withdraw_worker(visit.worker)
    Job.objects.create(project=project, title="Cluster", state=Job.State.RUNNING)
    with pytest.raises(RefusedError, match="Nothing was erased"):
        erase_work(visit.worker)


def test_no_researcher_can_bring_withdrawn_work_back(scenario, visit):
    withdraw_worker(visit.worker)
    with pytest.raises(RefusedError, match="has withdrawn"):
        readmit_worker(visit.worker)
    with pytest.raises(RefusedError, match="has withdrawn"):
        restore_esd(scenario.esds.get(name="d"))


def test_the_link_outlasts_the_visits_other_pages_and_needs_a_tick(client, visit):
    Assignment.objects.update(deadline=timezone.now() - timedelta(days=400))
    url = reverse("crowd:withdraw", args=[visit.token])
    assert client.get(reverse("crowd:finish", args=[visit.token])).status_code == 404
    assert "You have withdrawn" not in client.post(url, follow=True).text
    assert "You have withdrawn" in client.post(url, {"confirmed": "on"}, follow=True).text


def test_withdrawing_before_any_work_earns_no_code_and_an_open_tab_stores_nothing(client, study):
    visit = factories.visit(study.pool, "cy")
    work = reverse("annotation:align", args=[visit.token])
    client.get(work)
    withdraw_worker(visit.worker)

    page = client.post(work, {f"answer-{visit.leases.get().pk}": "2"}, follow=True)

    assert (page.status_code, Answer.objects.count()) == (410, 0)
    assert visit.code not in page.text


@pytest.mark.parametrize("stopped", [False, True])
def test_withdrawing_changes_nothing_about_an_approval(paid_pool, prolific, stopped):
    batch = payments.published(paid_pool, prolific, approves_itself=False)
    submission = payments.handed_in(prolific, "ann")
    payments.reconcile()
    type(batch).objects.update(approves_itself=True)
    if stopped:
        exclude_worker(submission.worker, Worker.Exclusion.CHECKS)

    withdraw_worker(submission.worker)

    assert routine(submission.worker.submissions.all()).exists() is not stopped
