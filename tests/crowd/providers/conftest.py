import pytest

from scriptloom.crowd.providers.registry import get_provider
from tests.fakes.fixtures import fake, fake_servers, mturk, prolific  # noqa: F401


@pytest.fixture
def provider(fake):  # noqa: F811
    return get_provider(fake.name)
