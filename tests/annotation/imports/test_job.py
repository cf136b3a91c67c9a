from datetime import timedelta

import pytest
from django.utils import timezone

from scriptloom.annotation.imports import parts
from scriptloom.annotation.imports.hidden_rows import Staging
from scriptloom.annotation.imports.job import CLUSTER_JOB, KEEP_UNFINISHED, sweep_uploads
from scriptloom.annotation.imports.uploads import discard_upload, start_import
from scriptloom.annotation.models import Answer, Esd, GoldStep, Question, Scenario, Upload
from scriptloom.annotation.scenario_edits import join_scenarios
from scriptloom.crowd.models import Worker
from scriptloom.platform.background.queue import requeue_or_fail
from scriptloom.platform.background.runner import run_job
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job
from tests.support.factories import make_asking_study, vote
from tests.support.uploads import ANSWER_HEADER, FILES, import_files, preview_of, undo

STAGED = (Scenario, Esd, Question, Answer)
ALL = [1, 2, 2, 4]
NONE = [0, 0, 0, 0]


def visible():
    return [model.objects.count() for model in STAGED]


def stored():
    return [model.with_staged.count() for model in STAGED]


def after_staging(monkeypatch, event, method="write"):
    """Have this happen once, when the method has done its work."""
    original = getattr(Staging, method)

    def interrupted(self):
        monkeypatch.setattr(Staging, method, original)
        original(self)
        event()

    monkeypatch.setattr(Staging, method, interrupted)


def fail():
    raise OSError("the disk is full")


def kill():
    raise SystemExit


@pytest.fixture
def killed_job(project, monkeypatch):
    after_staging(monkeypatch, kill)
    job = start_import(preview_of(project, FILES))
    with pytest.raises(SystemExit):
        run_job(job.pk)
    job.refresh_from_db()
    return job


def test_nothing_is_visible_before_the_last_step(killed_job):
    assert (stored(), visible(), GoldStep.objects.count()) == (ALL, NONE, 0)


def test_a_killed_import_is_stored_once_when_it_runs_again(killed_job):
    requeue_or_fail(killed_job, "")
    run_job(killed_job.pk)

    assert (stored(), visible(), Worker.objects.count()) == (ALL, ALL, 3)


def test_a_later_import_takes_over_a_killed_one(project, killed_job):
    later = start_import(preview_of(project, {"jam.txt": "Stir"}))
    requeue_or_fail(killed_job, "")
    run_job(later.pk)

    assert set(Upload.objects.values_list("state", flat=True)) == {"done"}
    assert stored() == visible() == [2, 3, 2, 4]


def test_an_import_that_was_killed_for_good_is_swept_away(killed_job):
    Job.objects.update(state="failed", finished_at=timezone.now())

    sweep_uploads()

    assert stored() == NONE


def test_the_sweep_leaves_a_running_import_alone_and_forgets_old_previews(project, killed_job):
    preview_of(project, {"jam.txt": "Stir"})
    Upload.objects.update(created_at=timezone.now() - KEEP_UNFINISHED - timedelta(seconds=1))

    sweep_uploads()

    assert (stored(), Upload.objects.get().job) == (ALL, killed_job)


@pytest.mark.parametrize("method", ["write", "publish"])
def test_a_failed_import_leaves_nothing_and_can_be_tried_again(project, monkeypatch, method):
    after_staging(monkeypatch, fail, method)
    upload = preview_of(project, FILES)
    run_job(start_import(upload).pk)

    assert Upload.objects.get().failed
    assert (stored(), Worker.objects.count(), GoldStep.objects.count()) == (NONE, 0, 0)

    run_job(start_import(upload).pk)

    assert visible() == ALL


@pytest.fixture
def half_imported(project, monkeypatch):
    """Of two parts, "jam" is published and "tea" fails."""
    monkeypatch.setattr(parts, "ROWS_PER_PART", 1)
    after_staging(monkeypatch, lambda: after_staging(monkeypatch, fail, "publish"), "publish")
    upload = preview_of(project, FILES | {"jam.txt": "Stir"})
    run_job(start_import(upload).pk)
    return Upload.objects.get()


def test_an_import_that_fails_between_its_parts_can_be_finished_and_then_undone(half_imported):
    assert half_imported.partly_imported
    assert stored() == visible() == [1, 1, 0, 0]

    run_job(start_import(half_imported).pk)
    half_imported.refresh_from_db()

    assert stored() == visible() == [2, 3, 2, 4]
    assert half_imported.preview["new"] == {"scenarios": 2, "esds": 3, "answers": 4, "gold": 3}
    assert Job.objects.filter(name="clustering.recluster").count() == 2

    undo(half_imported)

    assert stored() == NONE


def test_an_import_that_fails_between_its_parts_is_never_forgotten(half_imported):
    Upload.objects.update(created_at=timezone.now() - 2 * KEEP_UNFINISHED)
    sweep_uploads()

    with pytest.raises(RefusedError, match="Undo the import"):
        discard_upload(half_imported)
    with pytest.raises(RefusedError, match="no longer here"):
        start_import(half_imported)
    undo(half_imported)

    assert stored() == NONE


def test_an_undo_follows_its_esds_into_a_scenario_that_they_were_joined_to(project):
    upload = import_files(project, FILES)
    import_files(project, {"jam.txt": "Stir"})
    join_scenarios(project.scenarios.get(name="tea"), project.scenarios.get(name="jam"))

    undo(upload)

    assert stored() == [1, 1, 0, 0]


def test_a_process_that_was_given_up_for_dead_publishes_nothing(project, monkeypatch):
    after_staging(monkeypatch, lambda: requeue_or_fail(Job.objects.get(), ""))

    run_job(start_import(preview_of(project, FILES)).pk)

    assert (visible(), Job.objects.get().state) == (NONE, "waiting")


def test_a_row_that_someone_else_makes_first_is_used(project, monkeypatch):
    write = Staging.write

    def overtaken(self):
        Scenario.objects.get_or_create(project=project, name="tea")
        write(self)

    monkeypatch.setattr(Staging, "write", overtaken)

    import_files(project, FILES)

    assert stored() == visible() == ALL


def test_a_worker_answers_while_answers_to_the_same_question_are_staged(scenario, monkeypatch):
    study = make_asking_study(scenario, [("a", 2, "b")])
    after_staging(monkeypatch, lambda: vote(study, "2"))

    import_files(scenario.project, {"a.csv": ANSWER_HEADER + "making tea,a,2,b,x,2\nmaking tea,a,2,b,y,2\n"})

    assert Question.objects.get().accepted == "2"


def test_many_scenarios_are_clustered_a_few_at_a_time(project):
    import_files(project, {f"{name}.txt": "Stir" for name in "abcde"})
    runs = Job.objects.filter(name="clustering.recluster")
    first = runs.count()

    run_job(Job.objects.get(name=CLUSTER_JOB).pk)

    assert (first, runs.count()) == (3, 5)
