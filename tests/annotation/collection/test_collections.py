from itertools import permutations

import pytest

from scriptloom.annotation.collection.collections import change_target, create_collection, stop_collection
from scriptloom.annotation.collection.exclusions import exclude_esd, restore_esd
from scriptloom.annotation.collection.targets import follow_imports
from scriptloom.annotation.models import Collection, Esd, Question, Track
from scriptloom.crowd.assignments import NoWorkError
from scriptloom.crowd.models import Task
from scriptloom.crowd.workers import hash_id
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job
from tests.support.collecting import write_esd
from tests.support.factories import make_asking_study, make_scenario, visit


def missing(collection):
    task = collection.pool.tasks.get()
    return task.slots - task.filled if task.open else 0


def clustering_jobs():
    return list(Job.objects.filter(name__startswith="clustering.").values_list("name", flat=True))


def test_esds_that_a_scenario_has_count_towards_its_target(scenario):
    collection = create_collection(scenario.project, "Tea", {scenario: 7})
    assert missing(collection) == 3

    Esd.objects.create(scenario=scenario, name="imported", steps=[[1, "drink"]])
    follow_imports()

    assert missing(collection) == 2


def test_alignment_starts_by_itself_at_the_target(car):
    collection = create_collection(car.project, "Housework", {car: 2}, questions=40)
    write_esd(collection, "A")
    assert Track.objects.values_list("state", "budget").get() == ("waiting", 40)

    write_esd(collection, "B")

    assert Track.objects.get().state == "clustering"
    assert clustering_jobs() == ["clustering.advance"]
    with pytest.raises(NoWorkError, match="finished"):
        visit(collection.pool, "C")


@pytest.mark.parametrize(("writers", "state"), [("A", "finished"), ("AB", "clustering")])
def test_stopping_leaves_no_study_waiting(car, writers, state):
    collection = create_collection(car.project, "Housework", {car: 9}, questions=40)
    for worker in writers:
        write_esd(collection, worker)

    stop_collection(collection)

    assert Track.objects.get().state == state


def test_a_met_target_can_be_raised(collection):
    for worker in "ABC":
        write_esd(collection, worker)
    assert (missing(collection), clustering_jobs()) == (0, ["clustering.recluster"])

    change_target(collection.targets.get(), 5)

    assert missing(collection) == 2


def test_a_scenario_is_in_one_collection_at_a_time(car, collection):
    with pytest.raises(RefusedError, match="is in the collection “Housework”"):
        create_collection(car.project, "Again", {car: 9})

    assert Collection.objects.get() == collection


@pytest.mark.parametrize(("replace", "left"), [(True, 1), (False, 0)])
def test_an_excluded_esd_is_replaced_only_if_asked(collection, replace, left):
    esds = [write_esd(collection, worker) for worker in "ABC"]

    for _ in range(2):
        exclude_esd(esds[0], replace=replace)

    assert missing(collection) == left


def test_the_author_of_an_excluded_esd_does_not_write_its_replacement(collection):
    esd = write_esd(collection, "A")
    esd.author.assignments.update(state="finished")

    exclude_esd(esd, replace=True)

    with pytest.raises(NoWorkError, match="nothing new"):
        visit(collection.pool, "A")


def test_using_an_esd_again_withdraws_the_call_for_its_replacement(collection):
    esds = [write_esd(collection, worker) for worker in "ABC"]
    exclude_esd(esds[0], replace=True)

    restore_esd(esds[0])

    assert (missing(collection), Esd.objects.filter(excluded=True).count()) == (0, 0)


@pytest.mark.parametrize("order", list(permutations(range(2))))
@pytest.mark.parametrize("wanted", [1, 2, 5])
def test_using_esds_again_puts_the_target_back(collection, wanted, order):
    esds = [write_esd(collection, worker) for worker in "AB"]
    change_target(collection.targets.get(), wanted)

    for _ in range(2):
        for esd in esds:
            exclude_esd(esd)
        assert collection.targets.get().wanted == max(wanted - 2, 0)
        for place in order * 2:
            restore_esd(esds[place])
        assert (collection.targets.get().wanted, missing(collection)) == (wanted, max(wanted - 2, 0))


@pytest.mark.parametrize(
    ("meanwhile", "wanted"),
    [(stop_collection, 3), (lambda collection: change_target(collection.targets.get(), 7), 7)],
)
def test_a_target_is_put_back_after_a_stop_but_not_after_it_was_set(collection, meanwhile, wanted):
    esd = write_esd(collection, "A")
    exclude_esd(esd)
    meanwhile(collection)

    restore_esd(esd)

    assert collection.targets.get().wanted == wanted


def test_replacements_are_written_on_the_terms_of_the_collection_that_they_replace_for(project, car):
    terms = {
        "instructions": "Write for a child.",
        "assignment_seconds": 900,
        "lease_seconds": 300,
        "assignments_per_worker": 1,
        "allowed_hashes": [hash_id(project, "A")],
    }
    bike, van = (make_scenario(project, f"washing a {name}", {}) for name in ("bike", "van"))
    esds = []
    for scenario in (car, bike):
        first = create_collection(project, "First", {scenario: 2}, terms=terms, fewest_steps=3, most_steps=6)
        esds.append(write_esd(first, "A"))
        stop_collection(first)
    stop_collection(create_collection(project, "Later", {car: 2}))
    esds.append(Esd.objects.create(scenario=van, name="imported", steps=[[1, "rinse"]]))

    for_car, for_bike, for_van = (exclude_esd(esd, replace=True) for esd in esds)

    assert {name: getattr(for_car.pool, name) for name in terms} == terms
    assert (for_car.fewest_steps, for_car.most_steps) == (3, 6)
    assert for_bike == for_car
    assert (for_van.pool.allowed_hashes, for_van.most_steps) == ([], 16)


def test_excluding_an_imported_esd_closes_its_questions_and_asks_for_a_run_and_a_replacement(scenario):
    make_asking_study(scenario, [("a", 2, "b"), ("b", 1, "c"), ("c", 1, "d")])
    Task.objects.filter(question__source_esd__name="a").update(grades=True)

    collection = exclude_esd(scenario.esds.get(name="b"), replace=True)

    assert list(Question.objects.order_by("pk").values_list("task__open", flat=True)) == [False, False, True]
    assert not Task.objects.filter(grades=True).exists()
    assert clustering_jobs() == ["clustering.recluster"]
    assert (str(collection), missing(collection)) == ("Replacement ESDs", 1)


def test_a_project_with_a_collection_can_be_deleted(project, collection):
    write_esd(collection, "A", seconds=1)

    project.delete()

    assert not Esd.objects.exists()
