"""Fixtures that point the real clients at the fakes. Each server starts once and is reset for each test."""

import os
from datetime import datetime

import pytest

from tests.fakes.mturk import FakeMTurk
from tests.fakes.prolific import FakeProlific


def pytest_configure():
    # A developer's own credentials must never be within reach of a test.
    for name in [
        name for name in os.environ if name.startswith(("SCRIPTLOOM_MTURK_", "SCRIPTLOOM_PROLIFIC_"))
    ]:
        del os.environ[name]


def pytest_addoption(parser):
    parser.addoption(
        "--all-faults",
        action="store_true",
        help="Try every fault at calls that only read, and more random studies.",
    )


@pytest.fixture(scope="session")
def fake_servers():
    servers = {"mturk": FakeMTurk(), "prolific": FakeProlific()}
    yield servers
    for server in servers.values():
        server.close()


def _connect(fake, monkeypatch):
    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(fake.now, tz)

    fake.reset()
    # The site and the fake share the clock that the test moves.
    monkeypatch.setattr("django.utils.timezone.datetime", Clock)
    for name, value in (fake.environment | {"no_proxy": "127.0.0.1,localhost"}).items():
        monkeypatch.setenv(name, value)
    return fake


@pytest.fixture
def mturk(fake_servers, monkeypatch):
    return _connect(fake_servers["mturk"], monkeypatch)


@pytest.fixture
def prolific(fake_servers, monkeypatch):
    return _connect(fake_servers["prolific"], monkeypatch)


@pytest.fixture(params=["mturk", "prolific"])
def fake(request):
    """Each paying provider in turn."""
    return request.getfixturevalue(request.param)
