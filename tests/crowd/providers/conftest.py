import pytest

from scriptloom.crowd.providers.registry import get_provider


@pytest.fixture
def provider(fake):
    return get_provider(fake.name)
