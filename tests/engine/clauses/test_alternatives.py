import json
import subprocess
import sys

import pytest

from scriptloom import Clause, InputError
from scriptloom.engine.clauses.alternatives import alternatives, propose, rough_analysis
from scriptloom.engine.clauses.analysis import analyse
from scriptloom.engine.clauses.rewrite.sentences import rewrite
from scriptloom.engine.clauses.values import Analysis

TEXT = "The letter from Ada, who chairs the board, came late."


def test_an_analysis_and_its_clauses_survive_json():
    (sentence,) = analyse(TEXT)

    analysis, clause = json.loads(json.dumps([sentence.analysis.to_json(), sentence.clauses[0].to_json()]))

    assert (Analysis.from_json(analysis), Clause.from_json(clause)) == (
        sentence.analysis,
        sentence.clauses[0],
    )


def test_the_alternatives_are_the_nouns_before_and_the_breaks_after():
    (sentence,) = analyse(TEXT)

    offered = alternatives(sentence.analysis, sentence.clauses[0].decision)

    assert [TEXT[start:end] for start, end in offered.antecedents] == ["letter", "Ada"]
    assert [TEXT[:end].split()[-1] for end in offered.ends] == ["board", "late"]


@pytest.mark.parametrize(
    ("text", "pronoun", "expected"),
    [
        (
            "The bridge, that opened in May, is closed.",
            "that",
            "The bridge is closed. The bridge opened in May.",
        ),
        ("We drove to York, where we had lunch.", "where", "We drove to York. There we had lunch."),
    ],
)
def test_a_missed_clause_is_rewritten_without_a_parse(text, pronoun, expected):
    analysis = rough_analysis(text)

    assert rewrite(analysis, [propose(analysis, text.index(pronoun))]).text == expected


@pytest.mark.parametrize("offset", [0, 19, 52, 500])
def test_a_pronoun_must_be_an_inner_word(offset):
    with pytest.raises(InputError, match="must be a word with other words before and after it"):
        propose(rough_analysis(TEXT), offset)


def test_correcting_loads_no_language_model():
    code = (
        "import sys; from scriptloom.engine.clauses import alternatives, analysis, refit;"
        "rough = alternatives.rough_analysis('Ada, who sings, left.');"
        "analysis.rewrite_with(rough, [alternatives.propose(rough, 5)], []);"
        "analysis.accurate_is_installed();"
        "print(sorted({'spacy', 'torch', 'sklearn'} & sys.modules.keys()))"
    )

    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
