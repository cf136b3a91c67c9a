import csv
import io
import json
import zipfile

import pytest
from django.utils import timezone

from scriptloom.annotation.models import Answer, Esd
from scriptloom.clustering.corrections import rename_event
from scriptloom.clustering.models import Run
from scriptloom.crowd.models import Worker
from scriptloom.dashboard.exports import EXPORTS, export
from scriptloom.engine.scripts.formats import script_to_dict
from scriptloom.engine.scripts.values import Description, Event, Script, StepKey
from scriptloom.platform.errors import RefusedError
from tests.support.factories import make_project, owner_of
from tests.support.uploads import ESDS, FILES, GOLD, import_files

SCRIPT = Script(
    "tea", (Event(1, "boil water", (Description("a", 1, "Boil water", 1.0),), 1.0, 1.0, False),), (), ()
)


@pytest.fixture
def tea(project):
    import_files(project, FILES)
    counts = dict.fromkeys(("esd_count", "question_count", "answer_count", "event_count"), 1)
    inputs = {"scenario": "tea", "esds": [], "answers": [], "corrections": {}}
    run = {"number": 1, "is_current": True, "frozen_at": timezone.now(), "inputs": inputs}
    return Run.objects.create(
        scenario=project.scenarios.get(), result=script_to_dict(SCRIPT), **run, **counts
    ).scenario


def text(project, name, scenario=None):
    return export(project, name, scenario).content.decode("utf-8-sig")


def rows(project, name):
    return list(csv.DictReader(io.StringIO(text(project, name))))


def unpacked(download):
    with zipfile.ZipFile(io.BytesIO(download.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_esds_and_gold_go_out_as_they_came_in(project, tea):
    assert (text(project, "esds.csv"), text(project, "gold.csv")) == (ESDS, GOLD)


def test_a_projects_own_exports_add_nothing_to_it(project, tea):
    files = {
        name: export(project, name, tea).content
        for name in ("esds.csv", "esds.xml", "answers.csv", "gold.csv")
    }

    upload = import_files(project, files)

    assert (set(upload.preview["new"].values()), upload.preview["warnings"]) == ({0}, [])


@pytest.mark.parametrize("name", ["esds.csv", "esds.xml"])
def test_formulas_and_other_alphabets_reach_another_project_unchanged(project, name):
    row = {"scenario": "=お茶/..", "esd": "@a", "step": 1, "text": '=HYPERLINK("x") <é> 🍵'}
    import_files(project, {"a.jsonl": json.dumps(row)})
    download = export(project, name)

    other = import_files(
        make_project(), {name: download.content} if name == "esds.csv" else unpacked(download)
    )

    esd = Esd.objects.get(scenario__project=other.project)
    assert (esd.scenario.name, esd.name, esd.steps) == (row["scenario"], "@a", [[1, row["text"]]])
    assert rows(project, "esds.csv")[0]["text"] == "'" + row["text"]


def test_only_counted_answers_are_votes_and_the_log_has_all(project, tea):
    Answer.objects.filter(choice="none").update(state="late")

    assert [row["answer"] for row in rows(project, "answers.csv")] == ["1", "1", "1"]
    assert [row["label"] for row in rows(project, "crowd-kit.csv")] == ["1", "1", "1"]
    assert [row["state"] for row in rows(project, "answer-log.csv")] == ["counted"] * 3 + ["late"]


@pytest.mark.parametrize("name", ["answers.csv", "crowd-kit.csv", "answer-log.csv"])
def test_workers_appear_under_their_pseudonyms(project, tea, name):
    assert {row["worker"] for row in rows(project, name)} == set(
        Worker.objects.values_list("pseudonym", flat=True)
    )


def test_an_excluded_esd_has_its_own_export_and_takes_its_answers_along(project, tea):
    tea.esds.filter(name="b").update(excluded=True)

    assert {row["esd"] for row in rows(project, "esds.csv")} == {"a"}
    assert {row["esd"] for row in rows(project, "excluded-esds.csv")} == {"b"}
    assert rows(project, "answers.csv") == []


def test_an_export_keeps_to_its_scenario_and_project(project, tea):
    import_files(project, {"jam.txt": "Stir"})
    import_files(make_project(), {"soup.txt": "Stir"})

    assert text(project, "esds.csv", tea) == ESDS
    assert {row["scenario"] for row in rows(project, "esds.csv")} == {"jam", "tea"}


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("scripts.json", b'"label": "boil water"'),
        ("scripts.csv", b"tea,1,boil water,a,1"),
        ("script.dot", b"digraph"),
        ("script.svg", b">boil water<"),
        ("script.png", b"\x89PNG"),
    ],
)
def test_a_script_goes_out_in_each_format(project, tea, name, part):
    download = export(project, name, tea)

    assert download.name == f"tea-{name}"
    assert part in download.content


def test_a_script_goes_out_with_the_corrections_made_since_its_run(project, tea):
    rename_event(tea, owner_of(project), StepKey("a", 1), "heat the kettle")

    assert rows(project, "scripts.csv")[0]["label"] == "heat the kettle"


def test_the_archive_has_every_table(project, tea):
    apart = ("questionnaire.csv", "stability.json", "stability.csv")
    tables = [name for name in EXPORTS if name.endswith((".csv", ".json")) and name not in apart]

    assert unpacked(export(project, "tables.zip")) == {name: export(project, name).content for name in tables}


def test_a_picture_needs_a_scenario_with_a_script(scenario):
    with pytest.raises(RefusedError, match="Choose a scenario"):
        export(scenario.project, "script.svg")
    with pytest.raises(RefusedError, match="has no script yet"):
        export(scenario.project, "script.svg", scenario)
