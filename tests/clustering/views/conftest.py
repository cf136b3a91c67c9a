import pytest
from django.urls import reverse


@pytest.fixture
def url(scenario):
    return lambda name, *ids: reverse(f"clustering:{name}", args=[scenario.project_id, scenario.pk, *ids])


@pytest.fixture
def ref(scenario):
    """How the pages name a step such as "a2"."""
    return lambda name: f"{scenario.esds.get(name=name[0]).pk}.{name[1:]}"
