import subprocess
import sys
from functools import partial
from itertools import permutations
from pathlib import Path

import pytest

import scriptloom
from scriptloom import Answer, Esd, GoldStep, InputError, InputWarning, Question, Scenario, Step

STEPS = (Step(1, "boil water"), Step(2, "drink the tea"))
TEA = Scenario("tea", tuple(Esd(esd, STEPS) for esd in "abc"))


def test_values_go_round_the_whole_loop():
    (chosen,) = scriptloom.ask(TEA, count=1)
    answers = (Answer(chosen.question, worker, str(chosen.question.source_step)) for worker in "xyz")
    scripts = scriptloom.induce(TEA, answers=answers)
    gold = [GoldStep("tea", esd, step.number, step.text) for esd in "abc" for step in STEPS]
    assert scriptloom.evaluate(scripts, gold=gold) == [
        scriptloom.Evaluation("tea", scriptloom.Score(1, 1, 1, 6), None, None)
    ]


def test_files_and_values_mix(tmp_path):
    (tmp_path / "soup.txt").write_text("open the can\n")
    assert [script.scenario for script in scriptloom.induce([TEA, tmp_path / "soup.txt"])] == ["soup", "tea"]


def test_a_check_grade_of_nobody_who_answered_gives_a_warning():
    settings = scriptloom.Settings(votes="single", check_grades=[("x", 1, 2), ("Total", 1, 2)])
    with pytest.warns(InputWarning, match="grades of 1 worker with no answer here, such as 'Total'"):
        scriptloom.induce(TEA, answers=Answer(Question("tea", "a", 1, "b"), "x", "1"), settings=settings)


@pytest.mark.parametrize("call", [scriptloom.induce, partial(scriptloom.ask, count=0)])
@pytest.mark.parametrize(
    ("votes", "workers", "warned"), [("agreed", "x", True), ("agreed", "xyz", False), ("single", "x", False)]
)
def test_single_answers_without_their_setting_give_a_warning(call, votes, workers, warned, recwarn):
    questions = [
        Question("tea", one, step, other) for one, other in permutations("abc", 2) for step in (1, 2)
    ]
    answers = [Answer(question, worker, "1") for question in questions for worker in workers]

    call(TEA, answers=answers, settings=scriptloom.Settings(votes=votes))

    assert any("12 of 12 questions have one answer" in str(each.message) for each in recwarn) == warned


def test_an_unusable_answer_gives_a_warning():
    with pytest.warns(InputWarning, match="left out 1 answer"):
        scriptloom.induce(TEA, answers=Answer(Question("tea", "a", 9, "b"), "x", "1"))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: scriptloom.induce([]), InputError, "no ESDs"),
        (lambda: scriptloom.induce([TEA, TEA]), InputError, "'tea' is given 2 times"),
        (lambda: scriptloom.induce([["boil water"]]), TypeError, "a path or Scenario, not list"),
        (lambda: scriptloom.simplify("It rained.", split=True), TypeError, 'such as "all", .* not bool'),
        (
            lambda: scriptloom.induce(TEA, answers=Answer(Question("tea", "a", 1, "b"), "w", 1)),
            TypeError,
            "a choice is text",
        ),
        (lambda: scriptloom.ask(TEA, count=1.5), InputError, "whole number"),
        (lambda: scriptloom.evaluate([]), InputError, "give gold events"),
        (lambda: scriptloom.evaluate([], gold=GoldStep("soup", "a", 1, "x")), InputError, "for 'soup'"),
        (lambda: scriptloom.absent, AttributeError, "absent"),
    ],
)
def test_misuse_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(scriptloom, name).__doc__ for name in scriptloom.__all__)
    assert set(scriptloom.__all__) <= set(dir(scriptloom))


def test_the_package_and_the_command_start_without_heavy_libraries():
    code = "import sys, scriptloom.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"django", "gensim", "numpy", "onnxruntime", "pandas", "sklearn", "spacy"}.isdisjoint(
        loaded.split()
    )


def test_a_round_of_the_default_method_needs_neither_scikit_learn_nor_the_clause_engine():
    code = "import sys, scriptloom, scriptloom.engine.scripts.induction; scriptloom.ask; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"sklearn", "scriptloom.engine.clauses.analysis"}.isdisjoint(loaded.split())


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    names = {}
    for example in page.split("```python")[1:]:
        exec(example.split("```")[0], names)
    assert "boil water" in names["picture"]
