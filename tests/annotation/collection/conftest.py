import pytest

from scriptloom.annotation.collection.collections import create_collection
from tests.support.factories import make_scenario


@pytest.fixture
def car(project):
    return make_scenario(project, "washing a car", {})


@pytest.fixture
def collection(car):
    return create_collection(car.project, "Housework", {car: 3})
