import pytest

from scriptloom.annotation.importing import staging


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(staging, "_PAUSE_SECONDS", 0)
