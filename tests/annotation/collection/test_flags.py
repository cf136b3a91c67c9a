import pytest

from scriptloom.annotation.collection.flags import flagged_esds, screen_esds
from scriptloom.annotation.collection.practice import EXAMPLES
from scriptloom.crowd.models import Worker
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from tests.support.collecting import CAR, OTHER_CAR, write_esd
from tests.support.jobs import run_jobs

POEM = ["roses are red", "violets are blue", "sugar is sweet", "and so are you", "the end"]


@pytest.mark.parametrize(
    ("steps", "manner", "kinds"),
    [
        (OTHER_CAR, {}, set()),
        (["rinse", *OTHER_CAR, "rinse"], {"pasted": 10}, set()),
        ([step.upper() + "!" for step in CAR[:4]] + ["wax it"], {}, {"copy"}),
        (EXAMPLES[0].steps, {}, {"copy", "off topic"}),
        ([*OTHER_CAR, "Wax the paint."], {}, {"repeated"}),
        (["wet the car", "soap the car"] * 3, {}, {"repeated"}),
        (POEM, {}, {"off topic"}),
        (OTHER_CAR, {"pasted": 60}, {"pasted"}),
        (OTHER_CAR, {"seconds": 3}, {"fast"}),
    ],
)
def test_an_esd_gets_just_the_flags_that_fit(collection, steps, manner, kinds):
    first = write_esd(collection, "A", CAR)
    second = write_esd(collection, "B", steps, **manner)

    run_jobs()

    assert not first.flags.exists()
    assert set(second.flags.values_list("kind", flat=True)) == kinds
    assert not second.excluded


def test_screening_twice_flags_once(car, collection):
    original, copy = write_esd(collection, "A"), write_esd(collection, "B")

    screen_esds(car.pk)
    screen_esds(car.pk)

    assert copy.flags.get().original == original


def test_an_authors_exclusion_flags_their_esd_until_it_is_undone(project, collection):
    esd = write_esd(collection, "A")

    exclude_worker(esd.author, Worker.Exclusion.CHECKS)
    assert list(flagged_esds(project)) == [esd]

    readmit_worker(esd.author)
    assert list(flagged_esds(project)) == []
