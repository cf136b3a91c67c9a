"""A run that release 0.1.0 exported is repeated by its own command, though reading now tidies steps."""

import json
from pathlib import Path

import pytest

import scriptloom
from scriptloom.cli.column_options import read_scenarios
from scriptloom.engine.errors import InputWarning

TYPED = ["1. Boil water", "N/A", "Pour &amp; stir"]
KINDS = ("together", "apart", "precedes", "moves", "outside", "labels", "verdicts")
OPTIONS = dict.fromkeys(("step_columns", "author_column", "scenario_column", "order_column", "verbatim"))


@pytest.fixture(autouse=True)
def esds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"tea,{esd},{number},{text}\n" for esd in "ab" for number, text in enumerate(TYPED, 1))
    Path("esds.csv").write_text("scenario,esd,step,text\n" + "".join(rows))


def corrections(**kinds):
    path = Path("corrections.json")
    path.write_text(json.dumps({"corrections": {"tea": {kind: [] for kind in KINDS} | kinds}}))
    return path


def texts_read_by_command(file):
    [tea] = read_scenarios([Path("esds.csv")], OPTIONS | {"corrections": file})
    return [step.text for step in tea.esds[0].steps]


def test_its_steps_stay_as_typed_and_a_correction_about_a_filler_holds():
    file = corrections(outside=[["a", 2]])

    [script] = scriptloom.induce("esds.csv", corrections=file)

    assert [step.text for event in script.events if event.outside for step in event.descriptions] == ["N/A"]
    assert texts_read_by_command(file) == TYPED


def test_later_corrections_go_with_tidied_steps():
    with pytest.warns(InputWarning):
        assert texts_read_by_command(corrections(edits=[])) == ["Boil water", "Pour & stir"]
