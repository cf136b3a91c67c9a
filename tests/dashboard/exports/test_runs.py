import io
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import scriptloom
from scriptloom.annotation.models import Answer, Question
from scriptloom.clustering.corrections import mark_outside, rename_event
from scriptloom.clustering.inputs import freeze_inputs
from scriptloom.clustering.runs import compute_run, recluster, store_run
from scriptloom.dashboard.exports import export_run
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import StepKey
from tests.support.factories import TEA, make_asking_study, make_scenario, owner_of, vote


def test_the_exported_command_gives_the_same_script_again(project, tmp_path, monkeypatch):
    scenario = make_scenario(project, "=making thé", TEA | {"-e": ["=boil, then wait", 'pour "it"']})
    vote(make_asking_study(scenario, [("a", 5, "d")]), "4", "4", "1", "4")
    esds = {"source_esd": scenario.esds.get(name="b"), "target_esd": scenario.esds.get(name="c")}
    Question.objects.create(scenario=scenario, source_step=1, verdict="5", state="unsettled", **esds)
    recluster(scenario)
    rename_event(scenario, owner_of(project), StepKey("a", 2), "=chauffer l’eau")
    mark_outside(scenario, owner_of(project), [StepKey("c", 5)])
    run = compute_run(scenario, freeze_inputs(scenario, Settings(seed=7, votes="all", outlier_share=0.25)))
    store_run(run)
    # What happens after a run must not reach its inputs.
    Answer.objects.update(choice="2")
    scenario.esds.filter(name="b").update(excluded=True)

    zipfile.ZipFile(io.BytesIO(export_run(run).content)).extractall(tmp_path)
    readme = (tmp_path / "README.txt").read_text("utf-8")
    command = next(line for line in readme.splitlines() if "scriptloom induce" in line)
    monkeypatch.setenv("PYTHONPATH", str(Path(scriptloom.__file__).parents[1]))
    result = subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=tmp_path, capture_output=True)

    assert result.stdout == (tmp_path / "script.json").read_bytes(), result.stderr
    assert "=chauffer l’eau" in result.stdout.decode()
    assert "--seed 7 --votes all" in command
    assert (run.answer_count, len(run.inputs["corrections"]["verdicts"])) == (4, 1)
