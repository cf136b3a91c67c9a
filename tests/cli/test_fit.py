import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scriptloom.cli.main import app
from scriptloom.engine.errors import InputError
from tests.support.scripts import TEA, TEA_GOLD


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ("tea", "chai")
    esds = [
        f"{n},{esd.id},{step.number},{step.text}" for n in names for esd in TEA.esds for step in esd.steps
    ]
    Path("esds.csv").write_text("\n".join(["scenario,esd,step,text", *esds]))
    Path("gold").mkdir()
    for name in names:
        rows = [f"{name},{one.esd},{one.step},{one.event}" for one in TEA_GOLD]
        Path(f"gold/{name}.csv").write_text("\n".join(["scenario,esd,step,event", *rows]))


@pytest.mark.parametrize("method", ["adaptive", "paper"])
def test_weights_fitted_without_a_scenario_induce_it(method):
    Path("w.json").write_text(run(f"fit esds.csv --gold gold --method {method} --without tea").stdout)

    result = run(f"induce esds.csv --scenario tea --method {method} --weights w.json --format json")

    assert json.loads(Path("w.json").read_text())["fitted_on"] == ["chai"]
    (script,) = json.loads(result.stdout)["scripts"]
    assert [{one["step"] for one in e["descriptions"]} for e in script["events"]] == [{1}, {2}, {3}, {4}, {5}]


def test_own_vectors_draw_a_warning_until_the_weights_are_refitted():
    Path("v.txt").write_text("3 2\nboil 1 0\npour 0 1\ndrink 1 1\n")
    options = "esds.csv --method paper --vectors v.txt"
    Path("w.json").write_text(run(f"fit {options} --gold gold").stdout)

    assert "fitted with the word vectors en_core_web_md, not v.txt" in run(f"induce {options}").stderr
    assert run(f"induce {options} --weights w.json").stderr == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gold gold --without coffee", "cannot leave out 'coffee'"),
        ("--gold gold --without tea --without chai", "nothing to fit on"),
        ("--gold other.csv", "no scenario has gold events"),
        ("--gold alike.csv", "too few to fit"),
        ("--gold gold --vectors v.txt", "belong to the paper method"),
    ],
)
def test_input_that_cannot_be_fitted_is_refused(options, message):
    Path("other.csv").write_text("scenario,esd,step,event\ncoffee,a,1,boil\n")
    Path("alike.csv").write_text("scenario,esd,step,event\ntea,a,1,boil\ntea,b,1,boil\n")

    with pytest.raises(InputError, match=message):
        run(f"fit esds.csv {options}")
