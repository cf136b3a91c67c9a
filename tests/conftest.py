import os

import pytest

from tests.support.factories import make_project, make_scenario, owner_of
from tests.support.payments import make_paid_pool
from tests.support.site import running_site, shared_database

pytest_plugins = [
    "tests.support.browser",
    "tests.fakes.fixtures",
    "tests.support.skips",
    "tests.support.slow",
]

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture
def project(db):
    return make_project()


@pytest.fixture
def scenario(project):
    return make_scenario(project)


@pytest.fixture
def paid_pool(project):
    return make_paid_pool(project)


@pytest.fixture
def owner_client(client, project):
    """A test client that is signed in as the project's owner."""
    client.force_login(owner_of(project))
    return client


@pytest.fixture
def site(transactional_db, tmp_path):
    """`scriptloom serve`, with real Celery workers, on this test's database. It takes seconds to start."""
    with running_site(tmp_path, environment=shared_database()) as running:
        yield running
