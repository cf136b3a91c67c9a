"""The commands `induce`, `ask`, `evaluate` and `match`, with the real model."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from scriptloom.cli.main import main

STEPS = {"tea": ["boil water", "drink the tea"], "café": ["order coffee", "pay the waiter"]}
ROWS = [
    f"{name},{esd},{n},{text}" for name in STEPS for esd in "abc" for n, text in enumerate(STEPS[name], 1)
]
ANSWERS = "scenario,source_esd,source_step,target_esd,worker,answer"
ROOT = Path(__file__).parents[2]


def write(name, *lines):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")


@pytest.fixture
def run(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    write("esds.csv", "scenario,esd,step,text", *ROWS)

    def run(command, status=0):
        monkeypatch.setattr(sys, "argv", ["scriptloom", *command.split()])
        with pytest.raises(SystemExit) as raised:
            main()
        out, err = capsysbinary.readouterr()
        assert raised.value.code == status, err
        return out.decode(errors="replace"), err.decode()

    return run


def labels(output):
    scripts = json.loads(output)["scripts"]
    return {script["scenario"]: [event["label"] for event in script["events"]] for script in scripts}


def test_induce_finds_each_script_whatever_the_order_of_the_rows(run):
    out, err = run("induce esds.csv --format json")
    assert (labels(out), err) == (STEPS, "")
    write("turned.csv", "scenario,esd,step,text", *reversed(ROWS))
    assert run("induce turned.csv --format json")[0] == out


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("text", "tea: 2 events"),
        ("csv", "scenario,"),
        ("dot", "digraph"),
        ("svg", "<svg"),
        ("png", "\ufffdPNG"),
    ],
)
def test_each_format_is_written(run, name, start):
    assert run(f"induce esds.csv --scenario tea --format {name}")[0].startswith(start)


@pytest.mark.parametrize("kind", ["svg", "dot"])
def test_a_picture_takes_a_level_of_detail_and_order_counts(run, kind):
    picture = run(f"induce esds.csv --format {kind} --detail all --order-counts")[0]
    assert "No event is left out." in picture
    assert "An arrow counts" in picture


def test_several_scripts_make_one_svg_file(run):
    sheet = ElementTree.fromstring(run("induce esds.csv --format svg")[0])
    assert [picture.get("aria-label") for picture in sheet] == ["The script of café", "The script of tea"]
    assert sheet[1].get("y") == str(float(sheet[0].get("height")))


def test_corrections_are_obeyed(run):
    write("edits.json", json.dumps({"corrections": {"tea": {"labels": [[["a", 1], "Heat"]]}, "soup": {}}}))
    out, err = run("induce esds.csv --corrections edits.json --format json")
    assert labels(out)["tea"] == ["Heat", "drink the tea"]
    assert err == "Warning: left out the corrections for 'soup', which has no ESDs here\n"


def test_ask_gives_each_scenario_its_count_and_repeats_nothing(run):
    first = run("ask esds.csv --count 2")[0].splitlines()
    assert [row.split(",")[0] for row in first] == ["scenario", "café", "café", "tea", "tea"]
    write("answers.csv", ANSWERS, *(f"{row},w,none" for row in first[1:]), "tea,z,1,a,w,1")

    out, err = run("ask esds.csv --count 99 --answers answers.csv --reasons")

    rows = list(csv.reader(io.StringIO(out)))
    assert rows[0][4] == "reason"
    assert {",".join(row[:4]) for row in rows} & set(first) == {first[0]}
    assert "Warning: left out 1 answer with an unknown ESD" in err
    assert "Warning: 'tea' has only " in err


def test_evaluate_scores_what_induce_wrote(run):
    write("scripts.json", run("induce esds.csv --format json")[0])
    Path("gold").mkdir()
    write("gold/tea.csv", "scenario,esd,step,event", "tea,a,1,x", "tea,a,2,x", "tea,z,1,x")
    write("gold/cafe.csv", "scenario,esd,step,event", "café,a,1,x", "café,b,1,x")
    write(
        "pairs.csv",
        "scenario,first_esd,first_step,second_esd,second_step,relation,holds",
        "tea,a,1,b,2,precedes,yes",
    )

    out, err = run("evaluate scripts.json --gold gold --pairs pairs.csv")

    assert out.splitlines() == [
        "scenario  measure     precision  recall      F  judged",
        "café      B-Cubed         1.000   1.000  1.000       2",
        "tea       B-Cubed         1.000   0.500  0.667       2",
        "tea       order           1.000   1.000  1.000       1",
        "mean      B-Cubed         1.000   0.750  0.833       4",
        "mean      order           1.000   1.000  1.000       1",
    ]
    assert err == "Warning: left out 1 gold event for steps that 'tea' lacks\n"
    data = json.loads(run("evaluate scripts.json --gold gold --format json")[0])
    assert data["mean"]["b_cubed"]["recall"] == 0.75


def test_match_counts_stories_and_ranks_from_one(run):
    write("stories.txt", "I paid for my coffee.", "She boiled some water.")
    rows = [row[:3] for row in csv.reader(io.StringIO(run("match stories.txt esds.csv --top 1")[0]))]
    assert rows == [["story", "rank", "scenario"], ["1", "1", "café"], ["2", "1", "tea"]]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("induce absent.csv", "absent.csv: there is no such file"),
        ("induce bad.csv", "bad.csv, line 2: step"),
        ("induce esds.csv --scenario tee", "no scenario 'tee'; the closest: 'tea'"),
        ("induce esds.csv --format png", "choose one by --scenario"),
        ("induce esds.csv --corrections bad.json", "bad.json: .*step 1 of ESD z"),
        ("ask esds.csv --count 1 --outlier-share 2", "from 0 to 1"),
        ("evaluate esds.csv", "--gold or --pairs"),
    ],
)
def test_bad_input_ends_with_one_line_that_names_the_cause(run, command, message):
    write("bad.csv", "scenario,esd,step,text", "tea,a,first,boil")
    write("bad.json", json.dumps({"corrections": {"tea": {"outside": [["z", 1]]}}}))
    out, err = run(command, status=1)
    assert out == ""
    assert re.fullmatch(f"Error: .*{message}.*\n", err)


def test_a_reader_that_leaves_early_causes_no_traceback(run):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "scriptloom", "induce", Path("esds.csv").resolve()]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=ROOT, check=False)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")
