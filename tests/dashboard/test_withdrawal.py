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
from scriptloom.clustering.job_requests import RECLUSTER_JOB
from scriptloom.clustering.models import Run
from scriptloom.clustering.runs import restore_run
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
from tests.support.batch_results import results_file
from tests.support.runs import key, make_resampling, make_run
from tests.support.uploads import ANSWER_HEADER, import_files, undo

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
    make_resampling(make_run(scenario))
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
    urls.append(reverse("api:stability", args=[project.pk, scenario.pk]))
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


def test_a_run_made_between_withdrawing_and_erasing_keeps_none_of_the_words(scenario, visit):
    for step, name in (("d4", "phone"), ("a2", WORDS)):
        rename_event(scenario, factories.owner_of(scenario.project), key(step), name)
    withdraw_worker(visit.worker)
    assert WORDS in str(make_run(scenario).result)
    erase_work(visit.worker)
    assert WORDS not in everything_stored()


def test_answers_that_are_imported_after_a_withdrawal_reach_no_run(project, scenario):
    import_files(project, {"answers.csv": ANSWER_HEADER + "making tea,a,1,b,w1,1\n"})
    withdraw_worker(project.workers.get())
    import_files(project, {"answers.csv": ANSWER_HEADER + "making tea,a,2,b,w1,2\n"})
    assert (Answer.objects.count(), freeze_inputs(scenario, Settings()).answers) == (2, [])


def test_tagged_stories_and_gold_drafts_lose_the_words_too(client, project, scenario, visit):
    owner = factories.owner_of(project)
    tagging = scenario.taggings.create(text="Tea.", result={"next": [{"event": 1, "label": WORDS}]})
    draft = scenario.gold_drafts.create(author=owner, start="run")
    draft.steps.create(esd=scenario.esds.get(name="a"), step=1, event=WORDS)
    url = reverse("api:tagging", args=[project.pk, scenario.pk, tagging.pk])
    headers = {"Authorization": f"Bearer {create_token(owner, 'tags')}"}
    assert WORDS in client.get(url, headers=headers).text

    withdraw_worker(visit.worker)
    assert client.get(url, headers=headers).json()["result"] == {"next": [{"event": 1, "label": "[erased]"}]}
    erase_work(visit.worker)
    assert WORDS not in everything_stored()


def test_an_imported_author_is_erased_and_no_undo_brings_the_words_back(project):
    def results(*steps):
        answers = {f"Answer.step{number}": text for number, text in enumerate(steps, start=1)}
        return {"Batch_1_results.csv": results_file({"Input.scenario": "tea"} | answers).content}

    first = import_files(project, results("boil water", WORDS))
    second = import_files(project, results("boil water", WORDS, "sip it"), on_change="replace")
    author = project.workers.get()
    assert author.esds.exists()
    assert WORDS in everything_stored()

    withdraw_worker(author)
    assert erase_work(author)
    for upload in (second, first):
        assert not any(text in everything_stored() for text in (WORDS, "sip it", "AWORKER1"))
        assert not author.esds.filter(excluded=False).exists()
        undo(upload)


@pytest.mark.parametrize("excluded_before", [False, True])
def test_withdrawn_answers_leave_the_current_script_and_no_restore_brings_them_back(
    owner_client, project, scenario, study, excluded_before
):
    def warned():
        pages = (scenario.get_absolute_url(), reverse("dashboard:data", args=[project.pk]))
        return ["someone who has withdrawn" in owner_client.get(url).text for url in pages]

    without = make_run(scenario)
    visit = factories.visit(study.pool, "ann")
    factories.answer_page(visit, "2")
    used = make_run(scenario)
    if excluded_before:
        exclude_worker(visit.worker, Worker.Exclusion.RESEARCHER)
        make_run(scenario)
        restore_run(used)
    Job.objects.all().delete()
    assert warned() == [False, False]

    withdraw_worker(visit.worker)

    assert (Job.objects.get().name, warned()) == (RECLUSTER_JOB, [True, True])
    make_run(scenario)
    assert warned() == [False, False]
    for run, said in ((used, "Run 2 cannot be restored"), (without, "Run 1 is shown")):
        restore = reverse("clustering:restore", args=[project.pk, scenario.pk, run.number])
        assert said in owner_client.post(restore, follow=True).text
    assert warned() == [False, False]


def test_erasing_reclusters_a_script_that_still_rests_on_the_work(scenario, visit):
    withdraw_worker(visit.worker)
    Job.objects.update(state=Job.State.FAILED)
    erase_work(visit.worker)
    assert Job.objects.get(state=Job.State.WAITING).name == RECLUSTER_JOB
    with pytest.raises(RefusedError, match="cannot be restored"):
        restore_run(scenario.runs.get(number=1))
