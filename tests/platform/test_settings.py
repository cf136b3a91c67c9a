import runpy

import pytest

from scriptloom.engine.errors import ScriptloomError
from scriptloom.platform import settings


def test_allowed_hosts_may_have_spaces_after_their_commas(monkeypatch):
    monkeypatch.setenv("SCRIPTLOOM_ALLOWED_HOSTS", "a.example.org, b.example.org,")

    assert runpy.run_path(settings.__file__)["ALLOWED_HOSTS"][-2:] == ["a.example.org", "b.example.org"]


@pytest.mark.parametrize("name", ["Berlin", "Europe", "/Europe/Berlin"])
def test_unknown_time_zone_is_refused_by_its_variable(monkeypatch, name):
    monkeypatch.setenv("SCRIPTLOOM_TIME_ZONE", name)

    with pytest.raises(ScriptloomError, match="SCRIPTLOOM_TIME_ZONE must be like Europe/Berlin"):
        runpy.run_path(settings.__file__)
