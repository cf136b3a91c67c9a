import json

import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats import (
    corrections_to_json,
    read_corrections,
    read_scripts,
    scripts_to_csv,
    scripts_to_json,
    scripts_to_text,
)
from scriptloom.engine.scripts.values import Corrections, Description, Event, Question, Script, StepKey

SCRIPT = Script(
    "thé",
    (
        Event(
            1,
            "boil",
            (Description("a", 1, "Boil.", 0.9), Description("b", 2, "Heat it", 0.5)),
            1.0,
            0.7,
            False,
        ),
        Event(2, "get cup", (Description("b", 1, "Get cup", 1.0),), 0.5, 1.0, False),
        Event(3, "=sing", (Description("a", 2, "=sing", 1.0),), 0.5, 1.0, True, outside=True),
    ),
    precedes=((1, 3),),
    any_order=((1, 2),),
    warnings=("Few ESDs.",),
    flexible=((1, 2),),
    order_counts=((2, 1, 1),),
)
STEP = {"esd": "a", "step": 1}


def test_json_comes_back_unchanged():
    assert read_scripts(SourceFile("s.json", scripts_to_json([SCRIPT]).encode())) == [SCRIPT]


def test_a_script_without_flexible_pairs_and_counts_gets_them_from_its_events():
    events = [
        {
            "id": n,
            "descriptions": [{"esd": str(esd), "step": (n + esd) % 2, "confidence": 1} for esd in range(9)],
        }
        for n in (1, 2)
    ]
    old = json.dumps({"scripts": [{"scenario": "tea", "events": events, "precedes": [[2, 1]]}]})
    (script,) = read_scripts(SourceFile("s.json", old.encode()))
    assert (script.precedes, script.flexible) == (((2, 1),), ((1, 2),))
    assert script.order_counts == ((1, 2, 4), (2, 1, 5))


def test_csv_has_a_row_for_each_step():
    assert scripts_to_csv([SCRIPT]).splitlines() == [
        "scenario,event,label,esd,step,text,confidence,rare",
        "thé,1,boil,a,1,Boil.,0.9,no",
        "thé,1,boil,b,2,Heat it,0.5,no",
        "thé,2,get cup,b,1,Get cup,1.0,no",
        "thé,3,'=sing,a,2,'=sing,1.0,yes",
    ]


def test_text_shows_the_main_events_and_folds_the_rare_ones():
    assert scripts_to_text([SCRIPT]).splitlines() == [
        "thé: 2 events from 2 ESDs and 4 steps",
        "",
        "  1. boil  (100% of ESDs)",
        "       Heat it",
        "  2. get cup  (50% of ESDs)",
        "",
        "  In any order: 1, 2",
        "",
        "  Rare: =sing",
    ]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({}, "'events' is missing"),
        ({"events": [{"id": "one", "descriptions": []}]}, "'id' must be a whole number"),
        ({"events": [], "precedes": [[1, 2]]}, "names event 1, which does not exist"),
        ({"events": [], "flexible": [[1, 2]]}, "names event 1, which does not exist"),
        ({"events": [], "order_counts": [[1, 2]]}, "each entry of 'order_counts'"),
        ({"events": [{"id": 1, "descriptions": [STEP, STEP]}]}, "step 1 of ESD 'a' is listed twice"),
    ],
)
def test_a_malformed_script_is_refused(script, cause):
    with pytest.raises(InputError, match=f"^s.json: .*{cause}"):
        read_scripts(SourceFile("s.json", json.dumps({"scripts": [{"scenario": "tea", **script}]}).encode()))


def test_corrections_come_back_unchanged():
    a, b, c = StepKey("a", 1), StepKey("b", 2), StepKey("c", 3)
    corrections = Corrections(
        together=((a, b),),
        apart=((a, c),),
        outside=(c,),
        labels=((a, "thé"),),
        precedes=((b, c),),
        verdicts=((Question("tea", "a", 1, "b"), "between_1_2"),),
        moves=((c, a),),
    )

    assert read_corrections(SourceFile("c.json", corrections_to_json({"tea": corrections}).encode())) == {
        "tea": corrections
    }


def test_a_misspelt_kind_of_correction_is_refused():
    with pytest.raises(InputError, match="'togther' is no kind of correction"):
        read_corrections(SourceFile("c.json", b'{"corrections": {"tea": {"togther": []}}}'))
