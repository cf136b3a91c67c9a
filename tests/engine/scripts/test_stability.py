"""Stability, mostly on resamples that can be checked by eye. The examples are model-written."""

import csv
import io
import json
from collections import Counter
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import scriptloom
from scriptloom.cli.main import app
from scriptloom.engine.scripts.assembly import assemble_script
from scriptloom.engine.scripts.formats import esds_to_csv, script_from_dict, script_to_dict
from scriptloom.engine.scripts.stability.growth import advise
from scriptloom.engine.scripts.stability.measures import measure_stability
from scriptloom.engine.scripts.stability.resamples import Resample, cluster_sample, draw_samples
from scriptloom.engine.scripts.stability.values import GrowthPoint, grade
from tests.support.scripts import TEA, TEA_ESDS, key, question, scenario_of, votes

SIX = scenario_of(*TEA_ESDS, *TEA_ESDS[:2])
THREE_STEPS = scenario_of(*[["boil", "pour", "drink"]] * 6)
GROUPS = [{key(f"{esd}{step}"): 0.9 for esd in "abcdef"} for step in (1, 2, 3)]
SCRIPT = assemble_script(THREE_STEPS, GROUPS)
SAME = Resample({esd: [7, 8, 9] for esd in "abc"}, [(7, 8), (7, 9), (8, 9)], [])
MERGED = Resample({esd: [1, 1, 2] for esd in "def"}, [(1, 2)], [])


def test_halves_share_no_esd_and_use_each_equally_often():
    samples = draw_samples(SIX, seed=0)

    assert all(sorted(a + b) == list("abcdef") for a, b in zip(samples[:20:2], samples[1:20:2], strict=True))
    assert Counter(map(len, map(set, samples))) == {2: 6, 3: 20, 4: 3, 6: 1}
    assert samples == draw_samples(replace(SIX, esds=SIX.esds[::-1]), seed=0) != draw_samples(SIX, seed=1)


def test_a_merge_lowers_both_events_and_their_order():
    found = measure_stability(SCRIPT, [SAME, MERGED])

    assert [(one.stability, one.merges_with) for one in found.events] == [(0.75, 2), (0.75, 1), (1, None)]
    assert {(one.first, one.second): one.stability for one in found.orders} == {
        (1, 2): 0.5,
        (1, 3): 1,
        (2, 3): 1,
    }
    assert found.growth == (GrowthPoint(3, 2.5, 2.5),)


def test_a_flexible_pair_is_kept_only_by_a_half_that_finds_it_flexible():
    loose = replace(SAME, fixed=[(7, 9), (8, 9)], flexible=[(8, 7)])

    found = measure_stability(replace(SCRIPT, flexible=((1, 2),)), [SAME, loose, loose, loose])

    assert [(one.first, one.second, one.stability) for one in found.orders if one.flexible] == [(1, 2, 0.75)]


def test_one_step_of_an_event_is_no_evidence_and_a_step_outside_is_not_judged():
    groups = [*GROUPS[:2], {key("a3"): 1, key("d3"): 1}, *({key(f"{esd}3"): 1} for esd in "bcef")]
    script = assemble_script(THREE_STEPS, groups, corrections=scriptloom.Corrections(outside=(key("b3"),)))
    ids = {step.key: event.id for event in script.events for step in event.descriptions}

    found = {one.event: one.stability for one in measure_stability(script, [SAME]).events}

    assert (found[ids[key("a3")]], found[ids[key("c3")]], ids[key("b3")] in found) == (None, 0.5, False)


@pytest.mark.parametrize(
    ("half", "whole", "new_steps", "advice"),
    [
        (7, 10, 0.02, "collect more"),
        (9, 10, 0.2, "enough for the main events"),
        (9, 10, 0.1, "enough"),
        (0, 0, 1, "collect more"),
    ],
)
def test_advice(half, whole, new_steps, advice):
    assert advise([GrowthPoint(10, half, 12), GrowthPoint(21, whole, 14)], 10, new_steps)[0] == advice


def test_a_grade_goes_by_the_figure_that_is_shown():
    assert list(map(grade, (0.796, 0.79, 0.59, None))) == ["stable", "doubtful", "unstable", "not judged"]


def test_a_sample_uses_the_answers_and_verdicts_among_its_esds():
    odd = scenario_of(*TEA_ESDS[:3], ["boil water", "phone the plumber", *TEA_ESDS[3][2:]])
    beyond = (question("a1", "c"), "1")

    def joined(answers, verdicts):
        events = cluster_sample(odd, "abd", answers, [beyond, *verdicts], scriptloom.Settings()).events
        return events["d"][1] == events["a"][1]

    assert joined(votes("d2", "c", *["none"] * 3), [])
    assert not joined([], [(question("d2", target), "none") for target in "ab"])
    assert not joined([*votes("d2", "a", *["none"] * 3), *votes("d2", "b", *["none"] * 3)], [])


def test_the_option_adds_the_figures_and_corrections_do_not_flatter_them():
    events = tuple(tuple(key(f"{esd}{step}") for esd in "abcdef") for step in (1, 2))
    merge = {"tea": scriptloom.Corrections(edits=(scriptloom.Edit("merge", events, esds=tuple("abcdef")),))}
    [plain] = scriptloom.induce(SIX, corrections=merge)

    [script] = scriptloom.induce(SIX, corrections=merge, stability=True)

    assert replace(script, stability=None) == plain
    assert "stability" not in script_to_dict(plain)
    assert sorted(grade(one.stability) for one in script.stability.events) == [*["stable"] * 3, "unstable"]
    assert script_from_dict(json.loads(json.dumps(script_to_dict(script)))) == script
    with pytest.raises(scriptloom.InputError, match=r"stability\.events"):
        script_from_dict(script_to_dict(script) | {"stability": {"halves": 20}})


def test_too_few_esds_get_a_script_and_a_warning():
    with pytest.warns(
        scriptloom.InputWarning, match="too few ESDs to judge its stability: 4, and it takes 6"
    ):
        assert scriptloom.induce(TEA, stability=True) == scriptloom.induce(TEA)


def test_the_command_writes_text_and_csv_and_refuses_a_picture(tmp_path):
    (tmp_path / "tea.csv").write_text(esds_to_csv([SIX]), encoding="utf-8")

    def run(name):
        return CliRunner().invoke(app, ["induce", str(tmp_path / "tea.csv"), "--stability", "--format", name])

    text = run("text").stdout
    assert "Events: 5 stable" in text
    assert f"6 ESDs  {'#' * 40}  5.0 + 0.0" in text
    assert "Collect more ESDs: fewer than 20" in text
    assert min(float(row["stability"]) for row in csv.DictReader(io.StringIO(run("csv").stdout))) > 0.8
    assert "a picture does not show stability" in str(run("svg").exception)


def test_a_curve_that_has_levelled_off_late_is_not_said_to_rise():
    curve = [GrowthPoint(3, 7, 7), GrowthPoint(5, 9, 9), GrowthPoint(7, 9, 9)]

    advice, reading = advise(curve, 3, 0.04)

    assert advice == "collect more"
    assert reading.startswith("Collect more ESDs: half of them miss too many main events. On average, 3 of")
