import pytest

from scriptloom.annotation.imports import hidden_rows


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(hidden_rows, "_PAUSE_SECONDS", 0)
